# An internal IT helpdesk for Slack, with a made-up ticket system. Try it with `frontdesk chat` on this folder.
# After any edit, run `frontdesk check` and `frontdesk test` on it.
name: IT Helpdesk
greeting: |-
  Hello! I answer IT questions, file tickets and pass on requests for access. Try:
  • How do I connect to the VPN?
  • My screen keeps flickering
  • I need access to the sales dashboard
  • I clicked a link in a suspicious email

languages: [en]                  # with more, write each text as a map: {en: Hello, es: Hola}
timezone: Europe/London
hours:                           # when IT staff answer; the bot answers at any hour
  mon-fri: 08:30-17:30
holidays: []                     # such as [2027-12-25, 2028-01-01]

# In a channel the bot answers only mentions and its own threads, unless the channel is listed here:
# listen_in: ["slack:C0123ITHELP"]

# A team's `desk` is where its cases and approvals go. `terminal:` shows them where Frontdesk runs.
# For real staff, name a Slack channel or a Telegram group, and approvers by their own ids:
#   it: {desk: "slack:C0123ITSTAFF", approvers: ["slack:U0123LEAD", "slack:U0456DEPUTY"]}
#   it: {desk: "telegram:-1001234567890", approvers: ["telegram:123456789"]}
teams:
  it:
    desk: terminal:it
    approvers: ["terminal:staff"]          # nobody can approve their own request, so list at least two
    remind_after: 20 minutes

# Who sees which folders of articles/. A channel that a guest can read gets only what guests may see.
audiences:
  employees: {channels: [slack, terminal, http], articles: [public, internal]}
  guests: {channels: [slack_guests], articles: [public]}
