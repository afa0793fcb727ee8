# What tasks may ask of other systems. Here the ticket system is a function in backend.py.
# For Zendesk, Jira, Zammad, GitHub Issues or Chatwoot, replace this with one of the recipes in the manual:
# the tasks work with any of them.
calls:
  create_ticket:
    python: backend:create_ticket
    reference: id                                        # what a task's `done` calls result.reference
    idempotency: {argument: key, valid_for: 24 hours}    # the same key twice makes one ticket, so a retry is safe
