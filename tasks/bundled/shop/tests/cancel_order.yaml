name: An order that has not shipped can be cancelled
calls:
  get_order: {id: A-1002, customer: "terminal:me", status: not_shipped, delivered_on: null, refundable: 80.00, refunded: 0}
  cancel_order: {id: A-1002, refunded: 80.00}
steps:
  - say: I want to cancel my order A-1002
  - expect: {card: {order_id: A-1002}, buttons: [Confirm, Cancel]}
  - press: Confirm
  - expect: {called: cancel_order, writes: 1, says: is cancelled}
