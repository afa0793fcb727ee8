"""A task in a chat: collect, look up, check the rules, and show the card."""
