# A small made-up shop for kitchenware. It needs no key, token or server.
# Try it with `frontdesk chat`. After any edit, run `frontdesk check` and `frontdesk test` on this folder.
name: Juniper Kitchen

greeting:                        # any text for people is one string, or a map by language like this
  en: |-
    Hello! This is Juniper Kitchen, a made-up shop. Your orders are A-1001 to A-1004. Try:
    • I want a refund, it arrived broken
    • Where is my order A-1002?
    • Who pays for return postage?
    • Refund A-1003 (a large one needs approval)
    • I want to talk to a person
  zh: |-
    您好！这里是虚构的商店 Juniper Kitchen。您的订单是 A-1001 至 A-1004。可以试试：
    • 我要退款，收到时就坏了
    • A-1002 到哪了？
    • 退货运费谁出？
    • A-1003 退款（大额退款需要审批）
    • 转人工
  es: |-
    ¡Hola! Esto es Juniper Kitchen, una tienda inventada. Tus pedidos van del A-1001 al A-1004. Prueba:
    • Quiero un reembolso, llegó roto
    • ¿Dónde está el A-1002?
    • ¿Quién paga el envío de una devolución?
    • Reembolso del A-1003 (uno grande necesita aprobación)
    • Quiero hablar con una persona

languages: [en, zh, es]          # the first is the default
timezone: Europe/Madrid
currency: EUR
hours:                           # when staff answer; the bot answers at any hour
  mon-fri: 09:00-18:00
holidays: []                     # days on which staff do not, such as [2027-12-25, 2028-01-01]

# A team's `desk` is where its cases and approvals go. `terminal:` shows them where Frontdesk runs.
# For real staff, name a Slack channel or a Telegram group, and approvers by their own ids:
#   finance: {desk: "slack:C0123FINANCE", approvers: ["slack:U0123LEAD"]}
#   finance: {desk: "telegram:-1001234567890", approvers: ["telegram:123456789"]}
teams:                           # the first takes whatever names no team
  support:
    desk: terminal:support
    remind_after: 15 minutes     # if nobody has taken a case by then
  finance:
    desk: terminal:finance
    approvers: ["terminal:staff"]
