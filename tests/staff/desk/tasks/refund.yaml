title: Refund
description: The customer wants a refund.
examples: [refund my order, I want a refund, please refund, refund it]
fields:
  order_id: {type: code, pattern: "K-[0-9]{3}", label: Order, ask: "Which order?"}
  amount: {type: money, label: Amount, ask: "How much?"}
look_up:
  order: {call: get_order, with: {id: "{{ order_id }}"}, owned_if: order.customer == user.id}
rules:
  - {if: order.status == "lost", hand_to: accounts, say: The carrier lost that one.}
  - {if: order.status == "returned", refuse: That order has been sent back already.}
  - {if: amount + order.refunded > 200, needs_approval: accounts}
  - {if: amount > 800, needs_approval: workshop, say: The workshop checks large refunds.}
action:
  call: refund
  with: {order: "{{ order_id }}", amount: "{{ amount }}"}
  done: "Refund {{ result.id }} has been made."
