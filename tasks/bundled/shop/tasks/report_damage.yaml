title: {en: Report damage, zh: 报告损坏, es: Informar de un daño}
description: The customer wants to report or claim for a delivery that was damaged. Not when they ask for money back.

examples:
  - I want to report a damaged delivery
  - I'd like to file a damage claim
  - the courier dropped the box and I want that on record
  - please log that my pan came with a scratch
  - the packaging was torn open, I need to report it
  - make a note that one of the glasses is chipped
  - I have a complaint about the state the parcel came in
  - open a report for transit damage
  - 我要报告商品破损
  - 收到的商品有损坏，我要报损
  - 我想提交运输损坏的申报
  - quiero dar parte de los daños de un artículo
  - el artículo tiene daños y quiero dar parte
  - la caja vino aplastada y quiero notificarlo
  - necesito abrir una incidencia por daños en el transporte

fields:
  order_id:
    type: code
    pattern: "[A-Z]-[0-9]{4}"
    label: {en: Order, zh: 订单, es: Pedido}
    ask:
      en: What is the order number?
      zh: 请问订单号是多少？
      es: ¿Cuál es el número de pedido?
    hint:
      en: It is at the top of your order email, and looks like A-1234.
      zh: 订单号在订单确认邮件的顶部，格式类似 A-1234。
      es: Está al principio del correo de confirmación y tiene la forma A-1234.
  arrived_on:
    type: date
    when: past                   # so "Friday" is the one just gone
    label: {en: Arrived on, zh: 送达日期, es: Fecha de llegada}
    ask: {en: "When did it arrive?", zh: 是哪天收到的？, es: "¿Cuándo llegó?"}
    hint:
      en: A rough day will do, such as yesterday or 5 March.
      zh: 大概的日期就可以，比如“昨天”或“3月5日”。
      es: Basta con un día aproximado, como ayer o el 5 de marzo.
  damage:
    type: text
    label: {en: Damage, zh: 损坏情况, es: Daño}
    ask: {en: "What is the damage?", zh: 请描述一下损坏情况。, es: "¿Qué daño tiene?"}
    hint:
      en: A few words are enough, such as which part is broken.
      zh: 简单说明即可，比如哪个部位坏了。
      es: Bastan unas palabras, como qué parte está rota.

look_up:
  order:
    call: get_order
    with: {id: "{{ order_id }}", customer: "{{ user.id }}", today: "{{ today | iso }}"}
    owned_if: order.customer == user.id

rules:
  - if: order.status != "delivered"
    hand_to: support
    say:
      en: "Our records don't show {{ order_id }} as delivered, so a person needs to look at this."
      zh: "系统显示 {{ order_id }} 尚未送达，需要人工核实。"
      es: "El pedido {{ order_id }} no consta como entregado, así que una persona debe revisarlo."

action:
  call: report_damage
  with: {order: "{{ order_id }}", customer: "{{ user.id }}", arrived_on: "{{ arrived_on | iso }}", damage: "{{ damage }}"}
  done:
    en: "Damage report {{ result.id }} is filed. Please keep the item and its packaging."
    zh: "损坏报告 {{ result.id }} 已提交，请保留商品和包装。"
    es: "El parte de daños {{ result.id }} está registrado. Conserva el artículo y su embalaje."
