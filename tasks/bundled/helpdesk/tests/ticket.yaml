# Run with `frontdesk test`. Calls give the canned answers below, so nothing is really filed.
name: A ticket carries its category, priority and summary
email: sam@example.com
calls:
  create_ticket: {id: IT-7}
steps:
  - say: please open a ticket
  - expect: {asks: summary}
  - say: The left half of the picture is missing
  - expect: {asks: category}
  - press: Hardware
  - expect: {card: {category: hardware, priority: normal}, writes: 0}
  - press: Confirm
  - expect:
      called: create_ticket
      with: {summary: The left half of the picture is missing, category: hardware, priority: normal, requester: sam@example.com}
      writes: 1
      says: IT-7
