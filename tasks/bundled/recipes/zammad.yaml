# Files a Zammad ticket. Copy into the desk's calls.yaml. Not tried against the live service.
#
# Set ZAMMAD_URL, and ZAMMAD_TOKEN with the ticket.agent permission. Change the group, and change
# support@example.com to a mailbox of yours: it stands in for people who have no verified email.

connections:
  zammad:
    url: "${ZAMMAD_URL}"
    auth: {header: {name: Authorization, value: "Token token=${ZAMMAD_TOKEN}"}}
    probe: /api/v1/users/me

calls:
  create_ticket:                 # done: "Filed as {{ result.reference }}."
    connection: zammad
    post: /api/v1/tickets
    json:
      title: "{{ request.title | one_line | truncate(170) }} [{{ request.id }}]"   # `find` looks for the id
      group: Support
      customer_id: "guess:{{ user.email | default('support@example.com', true) }}"  # finds or creates them
      article:
        type: note               # an `email` article would send real mail
        content_type: text/plain
        internal: false
        body: |-
          {{ request.summary }}

          From {{ user.name }} ({{ user.id }})

          {{ request.transcript }}
    success: [201]
    reference: number            # what people know a ticket by; `id` is another number
    find:
      get: /api/v1/tickets/search
      query: {query: '"{{ request.id }}"', expand: true}
    # link: "https://<host>/#ticket/zoom/{{ result.id }}"
