# Paste this at https://api.slack.com/apps, under "Create New App", "From a manifest".
display_information:
  name: Frontdesk
  description: Answers questions, files requests and fetches a person when one is needed.
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false  # or nobody can write to the bot
  bot_user:
    display_name: Frontdesk
    always_online: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - mpim:history
      - mpim:read
      - reactions:write
      - users:read
      - users:read.email
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - channel_shared
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - user_change
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
