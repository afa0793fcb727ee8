name: A refund after 30 days is refused, in the customer's language
today: 2027-03-10
calls:
  get_order: {id: A-1004, customer: "terminal:me", status: delivered, delivered_on: 2027-01-15, refundable: 35.00, refunded: 0}
steps:
  - say: quiero un reembolso del pedido A-1004, llegó roto
  - expect: {says: más de 30 días, card: false, writes: 0}
