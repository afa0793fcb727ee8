name: A chargeback goes straight to people
steps:
  - say: I'm going to get my bank to do a chargeback
  - expect: {handed_to: support}
