title: Repair
description: The customer wants to book a repair.
examples: [book a repair, I need a repair, repair my bike, can you repair it]
fields:
  part: {type: choice, label: Part, ask: "Which part?", options: {brakes: Brakes, chain: Chain, wheel: Wheel}}
action: {call: create_ticket, done: "Booked as {{ result.id }}."}
