# The rules run again just before the write, so an order that ships while the card is showing is not changed.
title: {en: Change address, zh: 修改地址, es: Cambiar la dirección}
description: The customer wants an order delivered to a different address.

examples:
  - I need to change the delivery address
  - please send my parcel to a different address
  - I typed the wrong street at checkout
  - I've moved, can the parcel go to my new place
  - deliver it to my office instead
  - update the shipping address on my order
  - the postcode on my order is wrong
  - redirect my package to another address
  - send it to 14 Harbour Road, 46002 Valencia
  - ship C-4821 to Avenida del Puerto 3, Sevilla
  - 我要修改收货地址
  - 地址填错了，帮我改一下
  - 能不能寄到另一个地方
  - quiero cambiar la dirección de entrega
  - me he mudado, mandad el pedido a otro sitio
  - puse mal la dirección de envío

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
  address:
    type: text
    label: {en: New address, zh: 新地址, es: Nueva dirección}
    ask: {en: "What is the new address?", zh: 新的收货地址是什么？, es: "¿Cuál es la nueva dirección?"}
    hint:
      en: Please write the street, number, postcode and town in one message.
      zh: 请在一条消息里写明城市、街道、门牌号和邮编。
      es: Escribe la calle, el número, el código postal y la ciudad en un solo mensaje.

look_up:
  order:
    call: get_order
    with: {id: "{{ order_id }}", customer: "{{ user.id }}", today: "{{ today | iso }}"}
    owned_if: order.customer == user.id

rules:
  - if: order.status == "cancelled"
    refuse:
      en: "{{ order_id }} was cancelled, so there is nothing to deliver."
      zh: "{{ order_id }} 已取消，无需配送。"
      es: "El pedido {{ order_id }} se canceló, así que no hay nada que entregar."
  - if: order.status in ["shipped", "delivered"]
    refuse:
      en: "{{ order_id }} has already shipped, so I can't change the address."
      zh: "{{ order_id }} 已经发货，无法修改地址。"
      es: "El pedido {{ order_id }} ya se ha enviado, así que no puedo cambiar la dirección."

action:
  call: change_address
  with: {order: "{{ order_id }}", customer: "{{ user.id }}", address: "{{ address | one_line }}"}
  done:
    en: "{{ order_id }} will now go to {{ result.address }}."
    zh: "{{ order_id }} 将改寄到：{{ result.address }}。"
    es: "El pedido {{ order_id }} se enviará a {{ result.address }}."
