name: A security incident goes straight to IT
steps:
  - say: I clicked a link in a suspicious email
  - expect: {handed_to: it, writes: 0}
