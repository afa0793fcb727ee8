# A test adds the teams, and whatever else it is about.
name: Spoke Cycles
timezone: Europe/Lisbon
currency: EUR
hours: {mon-fri: "08:30-17:00"}
burst_wait: 0 seconds
how_to_link: Open "Chat with us" on your account page.
models: {embeddings: none}
