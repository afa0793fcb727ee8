# A task that only reads: it ends in a `reply`, and there is nothing to confirm.
title: {en: Order status, zh: 订单状态, es: Estado del pedido}
description: The customer asks where one of their orders is, or whether it has shipped or arrived.

examples:
  - where is my order
  - has my parcel been sent yet
  - can you track my delivery
  - I'm still waiting for my package
  - what's the status of my purchase
  - my things haven't turned up
  - when will my order get here
  - any update on the shipment
  - where is C-4821 right now
  - has C-7730 shipped
  - 帮我查一下订单状态
  - C-4821 现在到哪里了
  - 我的订单到哪儿了
  - 我的快递发货了吗
  - 包裹怎么还没到
  - 我的订单什么时候发货
  - ¿por dónde va mi paquete?
  - ¿dónde está ahora el C-4821?
  - quiero saber el estado de mi envío
  - todavía no me ha llegado el paquete
  - ¿ha salido ya mi paquete?
  - ¿dónde está el pedido que hice?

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

look_up:
  order:
    call: get_order
    with: {id: "{{ order_id }}", customer: "{{ user.id }}", today: "{{ today | iso }}"}
    owned_if: order.customer == user.id

reply:
  en: >-
    {{ order_id }} {% if order.status == "delivered" %}was delivered on {{ order.delivered_on | date }}
    {%- else %}{{ order.status | pick({"not_shipped": "hasn't shipped yet", "shipped": "is on its way",
    "cancelled": "was cancelled"}) }}{% endif %}.
  zh: >-
    订单 {{ order_id }} {% if order.status == "delivered" %}已于{{ order.delivered_on | date }}送达
    {%- else %}{{ order.status | pick({"not_shipped": "还未发货", "shipped": "正在运送中",
    "cancelled": "已取消"}) }}{% endif %}。
  es: >-
    El pedido {{ order_id }} {% if order.status == "delivered" %}se entregó el {{ order.delivered_on | date }}
    {%- else %}{{ order.status | pick({"not_shipped": "aún no se ha enviado", "shipped": "está en camino",
    "cancelled": "se canceló"}) }}{% endif %}.
