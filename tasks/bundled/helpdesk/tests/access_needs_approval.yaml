name: Access is filed only once it is approved
calls:
  create_ticket: {id: IT-8}
steps:
  - say: I need access to a system
  - say: the billing console
  - press: Admin
  - say: closing the quarter
  - expect: {card: {level: admin}}
  - press: Confirm
  - expect: {writes: 0}
  - staff: {press: Approve}
  - expect: {called: create_ticket, with: {category: access}, writes: 1, says: IT-8}
