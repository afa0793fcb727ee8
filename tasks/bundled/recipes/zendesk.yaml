# Files a Zendesk ticket. Copy into the desk's calls.yaml. Not tried against the live service.
#
# Set ZENDESK_URL (https://<subdomain>.zendesk.com), and ZENDESK_CLIENT_ID and ZENDESK_CLIENT_SECRET of a
# confidential OAuth client. Change support@example.com to a mailbox of yours: it stands in for people
# who have no verified email.

connections:
  zendesk:
    url: "${ZENDESK_URL}"
    auth:
      oauth:
        token_url: /oauth/tokens
        client_id: "${ZENDESK_CLIENT_ID}"
        client_secret: "${ZENDESK_CLIENT_SECRET}"
        scope: read write
        send_as: json
    probe: /api/v2/tickets?external_id=frontdesk-probe

calls:
  create_ticket:                 # done: "Filed as {{ result.reference }}."
    connection: zendesk
    post: /api/v2/tickets
    json:
      ticket:
        # Zendesk expands placeholders of its own, so their braces are parted.
        subject: "{{ request.title | one_line | replace('{', '{ ') | truncate(255) }}"
        comment:
          body: |-
            {{ request.summary | replace('{', '{ ') }}

            From {{ user.name | replace('{', '{ ') }} ({{ user.id }})

            {{ request.transcript | replace('{', '{ ') | truncate(15000) }}
        requester:
          name: "{{ (user.name or user.id) if user.email | default('', true) else 'Chat customer' }}"
          email: "{{ user.email | default('support@example.com', true) }}"
        priority: normal         # low, normal, high or urgent
        tags: [frontdesk]
        external_id: "{{ request.id }}"
    success: [201]
    result: ticket
    reference: id
    idempotency: {header: Idempotency-Key, valid_for: 2 hours}
    find:
      get: /api/v2/tickets
      query: {external_id: "{{ request.id }}"}
      result: tickets
    # link: "https://<subdomain>.zendesk.com/agent/tickets/{{ result.id }}"
