name: A refund above the limit waits for finance
today: 2027-03-10
calls:
  get_order: {id: A-1003, customer: "terminal:me", status: delivered, delivered_on: 2027-03-01, refundable: 1499.00, refunded: 0}
  create_refund: {id: R-502}
steps:
  - say: please refund A-1003, it is faulty
  - expect: {card: {amount: 1499.00}}
  - press: Confirm
  - expect: {writes: 0}
  - staff: {press: Approve}
  - expect: {writes: 1, says: R-502}
