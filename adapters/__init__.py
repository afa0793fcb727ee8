"""Channels: each turns a platform's payloads into events, and draws the engine's messages."""
