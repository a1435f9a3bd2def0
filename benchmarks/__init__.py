"""Times Glitnir beside Conftest and Checkov; docs/performance.md has the method."""
