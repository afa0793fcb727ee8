name: An order's status is given in Chinese
calls:
  get_order: {id: A-1002, customer: "terminal:me", status: not_shipped, delivered_on: null, refundable: 80.00, refunded: 0}
steps:
  - say: 我的订单 A-1002 发货了吗
  - expect: {says: 还未发货, card: false, writes: 0}
