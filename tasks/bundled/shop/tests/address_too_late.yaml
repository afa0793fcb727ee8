name: An order that ships while the card is showing keeps its address
calls:
  get_order: {id: A-1002, customer: "terminal:me", status: not_shipped, delivered_on: null, refundable: 80.00, refunded: 0}
  change_address: {id: A-1002, address: "Plaza Nueva 3, 41001 Sevilla"}
steps:
  - say: I need to change the delivery address of A-1002
  - expect: {asks: address}
  - say: Plaza Nueva 3, 41001 Sevilla
  - expect: {card: {order_id: A-1002}}
  - calls:                       # from here on, the shop answers differently
      get_order: {id: A-1002, customer: "terminal:me", status: shipped, delivered_on: null, refundable: 80.00, refunded: 0}
  - press: Confirm
  - expect: {writes: 0, says: already shipped}
