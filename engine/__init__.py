"""The agent. It knows no chat platform and no database."""
