# Run with `frontdesk test`.
name: A request for a call reaches the team
steps:
  - say: could someone call me please
  - expect: {asks: phone}
  - say: +34 600 000 000
  - expect: {handed_to: support}
