# Files a Jira Cloud issue. Copy into the desk's calls.yaml. Not tried against the live service.
#
# Set JIRA_URL (https://<site>.atlassian.net, or https://api.atlassian.com/ex/jira/<cloud id> for a scoped
# token), JIRA_EMAIL and JIRA_TOKEN. Change the project's key and the issue type's id.

connections:
  jira:
    url: "${JIRA_URL}"
    auth: {basic: {user: "${JIRA_EMAIL}", password: "${JIRA_TOKEN}"}}
    probe: /rest/api/3/myself

calls:
  create_ticket:                 # done: "Filed as {{ result.reference }}."
    connection: jira
    post: /rest/api/3/issue
    json:
      fields:
        project: {key: IT}
        issuetype: {id: "10001"}
        summary: "{{ request.title | one_line | truncate(255) }}"
        labels: ["req-{{ request.id }}"]
        description:             # text nodes are never read as markup or mentions, and may not be empty
          type: doc
          version: 1
          content:
            - type: paragraph
              content: [{type: text, text: "From {{ user.name }} ({{ user.email | default(user.id, true) }})"}]
            - type: codeBlock
              content: [{type: text, text: "{{ request.summary | truncate(15000) }}\n\n{{ request.transcript | truncate(15000) }}"}]
    success: [201]
    reference: key
    find:
      get: /rest/api/3/search/jql
      query: {jql: 'labels = "req-{{ request.id }}"', fields: labels}
      result: issues
    # link: "https://<site>.atlassian.net/browse/{{ result.key }}"
