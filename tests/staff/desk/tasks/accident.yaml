description: Somebody was injured in an accident.
examples: [I had an accident, injured in an accident, the frame snapped and I was injured]
hand_to: workshop
urgent: true
