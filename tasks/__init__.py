"""The desk: its format, its loader, field types and expressions."""
