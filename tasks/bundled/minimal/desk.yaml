# The least that makes a useful desk: one article, one task and one team. Only `name` is required.
# Try it with `frontdesk chat` on this folder. After any edit, run `frontdesk check` and `frontdesk test` on it.
name: My Desk
greeting: Hello! Ask me about our opening hours, or ask for a call back.

languages: [en]                  # with more, write each text as a map: {en: Hello, es: Hola}
timezone: UTC                    # such as Europe/Madrid
# hours: {mon-fri: 09:00-17:00}  # when staff answer; without this, always

# A team's `desk` is where its cases go. `terminal:` shows them where Frontdesk runs.
# For real staff, name a Slack channel or a Telegram group:
#   support: {desk: "slack:C0123SUPPORT"}
#   support: {desk: "telegram:-1001234567890"}
teams:
  support:
    desk: terminal:support
