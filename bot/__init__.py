"""The running service: command line, settings, store and workers."""
