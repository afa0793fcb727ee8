# Opens a Chatwoot conversation. Copy into the desk's calls.yaml. Not tried against the live service.
#
# Make an API inbox that does not enforce identity checks. Set CHATWOOT_URL, CHATWOOT_TOKEN, CHATWOOT_ACCOUNT
# (its number) and CHATWOOT_INBOX (the inbox's identifier), and change inbox_id to the inbox's number.

connections:
  chatwoot:
    url: "${CHATWOOT_URL}"
    auth: {header: {name: Api-Access-Token, value: "${CHATWOOT_TOKEN}"}}   # nginx drops the form with underscores
    probe: /api/v1/profile

calls:
  create_ticket:                 # done: "Filed as {{ result.reference }}."
    connection: chatwoot
    steps:
      - name: contact
        post: /public/api/v1/inboxes/${CHATWOOT_INBOX}/contacts
        json:
          source_id: "{{ user.id | replace(':', '-') }}"
          identifier: "{{ user.id | replace(':', '-') }}"
          name: "{{ user.name }}"
          email: "{{ user.email | default('', true) }}"   # only if verified: Chatwoot joins contacts by it
        reference: id
        repeatable: true         # it finds or creates
      - post: /api/v1/accounts/${CHATWOOT_ACCOUNT}/conversations
        json:
          source_id: "{{ user.id | replace(':', '-') }}"
          inbox_id: 1
          contact_id: "{{ contact.id }}"
          status: open
          custom_attributes: {request_id: "{{ request.id }}"}
          message:
            message_type: incoming
            # What people wrote is indented into a code block, so that it is not read as Markdown.
            content: |-
              Ref {{ request.id }}

                  {{ request.title | one_line }}

                  {{ request.summary | indent(4) | truncate(30000) }}

                  {{ request.transcript | indent(4) | truncate(30000) }}
        success: [200]
        reference: id
