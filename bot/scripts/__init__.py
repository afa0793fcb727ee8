"""Conversation tests: playing a desk's scripts on the real service, and writing new ones from the audit trail."""
