title: End membership
description: The customer wants to end their club membership.
examples: [end my membership, end the club membership, terminate membership]
action: {call: end_membership, done: "Membership ended: {{ result.id }}."}
