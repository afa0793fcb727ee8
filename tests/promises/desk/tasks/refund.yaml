description: The customer wants money back for an order.
examples: [I want a refund, please refund my order, give me my money back, refund this]
fields:
  order_id: {type: code, pattern: "[A-Z]-[0-9]{4}", ask: "What is the order number?"}
  amount: {type: money, ask: "How much?"}
look_up:
  order: {call: get_order, with: {id: "{{ order_id }}"}, owned_if: order.customer == user.id}
rules:
  - {if: amount > 100, needs_approval: finance}
action:
  call: refund
  with: {order: "{{ order_id }}", amount: "{{ amount }}"}
  done: "Refund {{ result.id }} is on its way."
