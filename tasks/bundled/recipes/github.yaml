# Files a GitHub issue. Copy into the desk's calls.yaml. Not tried against the live service.
#
# Set GITHUB_API_URL (https://api.github.com), GITHUB_REPOSITORY (owner/name; use a private one) and
# GITHUB_TOKEN with the Issues: write permission.

connections:
  github:
    url: "${GITHUB_API_URL}/repos/${GITHUB_REPOSITORY}"
    auth: {bearer: "${GITHUB_TOKEN}"}
    headers: {Accept: application/vnd.github+json, X-GitHub-Api-Version: "2022-11-28"}
    probe: /issues?per_page=1

calls:
  create_ticket:                 # done: "Filed as #{{ result.reference }}: {{ result.html_url }}"
    connection: github
    post: /issues
    json:
      # An @name would notify that account. In the title a zero-width space parts it. In the body, what
      # people wrote is indented into a code block, where nothing is a mention, a link or markup.
      title: "{{ request.title | one_line | replace('@', '@\u200b') | truncate(255) }}"
      body: |-
        Ref {{ request.id }}

            From {{ user.name | one_line }} ({{ user.email | default(user.id, true) }})

            {{ request.summary | indent(4) | truncate(30000) }}

            {{ request.transcript | indent(4) | truncate(30000) }}
      labels: [frontdesk]
    success: [201]
    reference: number
    find:                        # the newest issues, since search lags behind
      get: /issues
      query: {state: all, per_page: 20}
