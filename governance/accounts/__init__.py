"""Who may read and who may send: users and tokens."""
