description: The customer reports a fault with a product.
examples: [I need to report a fault, my product is faulty, open a ticket about a fault, report a faulty item]
fields:
  order_id: {type: code, pattern: "[A-Z]-[0-9]{4}", ask: "What is the order number?"}
action:
  call: ticket
  with: {order: "{{ order_id }}"}
  done: "Ticket {{ result.id }} is open."
