"""The registry: the desk and task format, its loader, field types and expressions."""
