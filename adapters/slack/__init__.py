"""Slack, by Socket Mode or by HTTP."""

from adapters.slack.channel import Slack

__all__ = ["Slack"]
