"""What happened at a desk, counted from the audit trail."""
