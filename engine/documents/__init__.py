"""Any text to checked JSON."""
