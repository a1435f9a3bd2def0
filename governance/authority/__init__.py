"""Who may say yes, and what a yes is worth: votes, exceptions, decisions and the gate."""
