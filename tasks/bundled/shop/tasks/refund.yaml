# The fullest task of the shop: read this one first.
# Every task runs in the same order: collect the fields, look up, check the rules, confirm, act, report.
title: {en: Refund, zh: 退款, es: Reembolso}
description: The customer wants money back for an order. Not for questions about the returns policy.

examples:                        # how people ask for it; a dozen varied ones are enough
  - I'd like my money back
  - please refund this order
  - can I get a refund
  - how do I ask for a refund
  - the bowl was cracked, can you reimburse me
  - you sent the wrong colour and I want a refund
  - I don't need it any more, pay me back please
  - can I get part of the price returned to my card
  - I want to send this back and be repaid
  - give me a refund, it doesn't work
  - I'd like to return my order
  - 我想申请退款
  - 这个我要退货
  - 东西不合适，把钱退给我
  - 这单能帮我退钱吗
  - quiero que me devuelvan el dinero
  - necesito el reembolso de una compra
  - quisiera devolver un artículo
  - me llegó otro modelo, reembolsadme el importe
  - input: I'd like 15 euros back on C-4821, it was scratched     # an example may show the fields too
    output: {order_id: C-4821, reason: damaged, amount: 15}

fields:                          # asked for in this order, unless the customer has already said them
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
  reason:
    type: choice
    label: {en: Reason, zh: 原因, es: Motivo}
    ask: {en: "What went wrong?", zh: 出了什么问题？, es: "¿Qué ha pasado?"}
    options:                     # shown as buttons
      damaged: {en: Arrived damaged, zh: 商品损坏, es: Llegó dañado}
      wrong_item: {en: Wrong item or size, zh: 商品或尺码不对, es: Artículo o talla incorrectos}
      unwanted: {en: Changed my mind, zh: 不想要了, es: Ya no lo quiero}
    synonyms:                    # other words that mean each option, in any language
      damaged: [broken, broke, cracked, chipped, dented, scratched, smashed, crushed, faulty, defective,
                shattered, in pieces, leaks, 坏了, 坏的, 碎了, 破损, 裂了, roto, rota, dañada, defectuoso, abollado]
      wrong_item: [wrong size, wrong colour, wrong color, wrong model, too small, too big, not what I ordered,
                   发错, 尺码不对, 颜色不对, equivocado, equivocada, otra talla, otro modelo]
      unwanted: [no longer need, don't need it, don't like it, ordered by mistake,
                 不需要了, 不喜欢, 买错了, no me gusta, no lo necesito, cambié de opinión]
  amount:
    type: money
    label: {en: Amount, zh: 金额, es: Importe}
    ask: {en: "How much should I refund?", zh: 需要退多少钱？, es: "¿Qué importe quieres que te devuelva?"}
    default: "{{ order.refundable }}"      # so it is not asked for, but the customer may name less

# An order that fails `owned_if` reads exactly like one that does not exist.
look_up:
  order:
    call: get_order
    with: {id: "{{ order_id }}", customer: "{{ user.id }}", today: "{{ today | iso }}"}
    owned_if: order.customer == user.id

rules:                           # all are checked; refuse beats ask_again, then hand_to, then needs_approval
  - if: order.status in ["not_shipped", "shipped"]
    hand_to: support
    say:
      en: "{{ order_id }} hasn't been delivered yet, so a person needs to look at this refund."
      zh: "{{ order_id }} 还未送达，这笔退款需要人工处理。"
      es: "El pedido {{ order_id }} aún no se ha entregado, así que una persona debe revisar este reembolso."
  - if: order.status == "delivered" and days_since(order.delivered_on) > 30
    refuse:
      en: "{{ order_id }} arrived more than 30 days ago, so I can't refund it myself."
      zh: "{{ order_id }} 送达已超过 30 天，我无法直接为您退款。"
      es: "El pedido {{ order_id }} llegó hace más de 30 días, así que no puedo reembolsarlo yo."
  - if: order.refundable == 0
    refuse:
      en: "{{ order_id }} has already been refunded in full."
      zh: "{{ order_id }} 已经全额退款。"
      es: "El pedido {{ order_id }} ya se ha reembolsado por completo."
  - if: amount > order.refundable
    ask_again: amount
    say:
      en: "The most I can refund is {{ order.refundable | money }}."
      zh: "最多可以退 {{ order.refundable | money }}。"
      es: "Lo máximo que puedo reembolsar es {{ order.refundable | money }}."
  - if: amount + order.refunded > 100      # the refund limit; it counts earlier refunds on the order
    needs_approval: finance

action:                          # runs once, after the customer presses Confirm
  call: create_refund
  with: {order: "{{ order_id }}", customer: "{{ user.id }}", amount: "{{ amount }}", reason: "{{ reason }}"}
  done:                          # `result` is what the call answered
    en: "Refund {{ result.id }} is on its way: {{ amount | money }} to your original payment method."
    zh: "退款 {{ result.id }} 已提交：{{ amount | money }} 将原路退回。"
    es: "El reembolso {{ result.id }} está en camino: {{ amount | money }} a tu método de pago original."
