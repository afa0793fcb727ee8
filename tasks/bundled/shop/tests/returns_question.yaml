name: A question about returns starts no refund
steps:
  - say: who pays for return postage?
  - expect: {source: returns, card: false}
