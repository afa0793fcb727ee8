# Run with `frontdesk test`. Calls give the canned answers below, so nothing is really refunded.
name: A refund is made once, and only after Confirm
today: 2027-03-10
calls:
  get_order: {id: A-1001, customer: "terminal:me", status: delivered, delivered_on: 2027-03-05, refundable: 49.90, refunded: 0}
  create_refund: {id: R-501}
steps:
  - say: I want a refund, it arrived broken
  - expect: {asks: order_id}
  - say: A-1001
  - expect: {card: {order_id: A-1001, reason: damaged, amount: 49.90}, writes: 0}
  - press: Confirm
  - expect: {called: create_refund, with: {amount: 49.90}, writes: 1, says: R-501}
