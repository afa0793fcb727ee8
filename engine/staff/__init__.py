"""The staff side: hand-off cases, approvals, and writes whose outcome is unknown."""
