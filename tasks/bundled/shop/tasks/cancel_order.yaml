title: {en: Cancel an order, zh: 取消订单, es: Cancelar un pedido}
description: The customer wants to call off an order before it ships.

examples:
  - I want to cancel my order
  - please cancel the order I placed, don't send it
  - call off my purchase
  - stop the order before it ships
  - I ordered twice by accident, cancel one of the orders
  - can you withdraw the order I made this morning
  - scrap that order, I found it elsewhere
  - I need my order cancelled
  - 帮我取消订单
  - 下错单了，请取消，别发货了
  - 这个订单我想撤销
  - quiero anular mi pedido
  - anulad el pedido, por favor
  - cancelad la compra antes de enviarla
  - deseo cancelar el pedido que hice ayer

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

rules:
  - if: order.status == "cancelled"
    refuse:
      en: "{{ order_id }} is already cancelled."
      zh: "{{ order_id }} 已经取消了。"
      es: "El pedido {{ order_id }} ya está cancelado."
  - if: order.status in ["shipped", "delivered"]
    refuse:
      en: "{{ order_id }} has already shipped, so I can't cancel it. You can return it within 30 days of delivery."
      zh: "{{ order_id }} 已经发货，无法取消。您可以在送达后 30 天内退货。"
      es: "El pedido {{ order_id }} ya se ha enviado y no puedo cancelarlo. Puedes devolverlo en 30 días desde la entrega."

action:
  call: cancel_order
  with: {order: "{{ order_id }}", customer: "{{ user.id }}"}
  done:
    en: "{{ order_id }} is cancelled. {{ result.refunded | money }} goes back to your original payment method."
    zh: "{{ order_id }} 已取消，{{ result.refunded | money }} 将原路退回。"
    es: "El pedido {{ order_id }} está cancelado. Devolvemos {{ result.refunded | money }} a tu método de pago original."
