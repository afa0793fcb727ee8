# Files a Jira Service Management request. Copy into the desk's calls.yaml. Not tried against the live service.
#
# Set JIRA_URL, JIRA_EMAIL and JIRA_TOKEN as for Jira. Change the two ids, and add any field that the request
# type requires. The token's account is the reporter; the person is named in the description.

connections:
  jira:
    url: "${JIRA_URL}"
    auth: {basic: {user: "${JIRA_EMAIL}", password: "${JIRA_TOKEN}"}}
    probe: /rest/api/3/myself

calls:
  create_ticket:                 # done: "Filed as {{ result.reference }}."
    connection: jira
    post: /rest/servicedeskapi/request
    json:
      serviceDeskId: "5"
      requestTypeId: "20"
      requestFieldValues:
        summary: "{{ request.title | one_line | truncate(255) }}"
        # Inside {noformat} nothing is markup or a mention. Parting braces keeps a person from closing it.
        description: |-
          {noformat}
          From {{ user.name | replace('{', '{ ') }} ({{ user.email | default(user.id, true) }})

          {{ request.summary | replace('{', '{ ') | truncate(15000) }}

          {{ request.transcript | replace('{', '{ ') | truncate(15000) }}
          {noformat}
          Ref {{ request.id }}
    reference: issueKey
