name: Somebody else's order reads as not found
calls:
  get_order: {id: B-2001, customer: somebody else, status: shipped, delivered_on: null, refundable: 60.00, refunded: 0}
steps:
  - say: where is my order B-2001?
  - expect: {says: B-2001, never_says: on its way}
