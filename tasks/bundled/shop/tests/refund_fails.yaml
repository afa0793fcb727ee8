name: A refund that fails goes to staff, and the customer sees no raw error
today: 2027-03-10
calls:
  get_order: {id: A-1001, customer: "terminal:me", status: delivered, delivered_on: 2027-03-05, refundable: 49.90, refunded: 0}
  create_refund: {fails: the payment provider said no}
steps:
  - say: refund A-1001 please, it came cracked
  - press: Confirm
  - expect: {handed_to: support, never_says: [on its way, payment provider]}
