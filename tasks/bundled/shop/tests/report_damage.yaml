name: A day of the week is the one just gone
today: 2027-03-10
calls:
  get_order: {id: A-1001, customer: "terminal:me", status: delivered, delivered_on: 2027-03-05, refundable: 49.90, refunded: 0}
  report_damage: {id: D-301}
steps:
  - say: I'd like to file a damage claim for A-1001
  - expect: {asks: arrived_on}
  - say: Friday
  - say: The spout is bent
  - expect: {card: {arrived_on: 2027-03-05}}
  - press: Confirm
  - expect: {called: report_damage, says: D-301}
