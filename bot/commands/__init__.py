"""The body of each command, imported only when it is run."""
