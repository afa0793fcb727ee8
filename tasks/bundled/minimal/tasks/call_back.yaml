# One file is one task. This one asks a question, then passes the answer to a team.
title: Call back
description: The person wants somebody to phone them.

examples:                        # how people ask for it; more, and more varied, is better
  - please call me back
  - can somebody phone me
  - I'd rather discuss this on the phone
  - give me a ring when you can
  - I'd like to request a callback
  - could you arrange a call

fields:
  phone:
    type: text
    label: Phone
    ask: Which number should we call?
    hint: Please include the country code, such as +34.

hand_to: support                 # a task may end in a `reply` or an `action` instead
