# Every task runs in the same order: collect the fields, check the rules, confirm, act, report.
title: IT ticket
description: Equipment, software or the network is not working, and the employee wants IT to fix it.
for: [employees]                 # an audience of desk.yaml

examples:                        # how people ask for it; a dozen varied ones are enough
  - please open a ticket
  - my computer doesn't turn on
  - the monitor has gone black
  - Outlook crashes whenever I open it
  - my laptop's display keeps cutting out
  - the charger won't charge my laptop
  - the wifi drops every few minutes
  - half the keys on my keyboard have stopped working
  - the printer on our floor is jammed again
  - my battery is dead after ten minutes
  - nobody can hear me on calls, the headset is broken
  - I get an error when I start Excel
  - the VPN stopped working this morning
  - I'm locked out and the reset didn't help
  - input: the projector in room 2 is dead and we're blocked
    output: {summary: the projector in room 2 is dead, category: hardware, priority: high}

fields:                          # asked for in this order, unless the employee has already said them
  summary:
    type: text
    label: Problem
    ask: What is going wrong?
    hint: One sentence is enough. Say what you tried to do, and what happened.
  category:
    type: choice
    label: Category
    ask: What is it about?
    options: {hardware: Hardware, software: Software, network: Network, account: Sign-in, other: Something else}
    synonyms:                    # other words that mean each option
      hardware: [laptop, computer, screen, monitor, keyboard, mouse, printer, charger, battery, headset, phone, dock]
      software: [app, application, program, Outlook, Excel, Word, Zoom, browser, install]
      network: [wifi, wi-fi, internet, VPN, ethernet, connection]
      account: [password, login, log in, locked out, two-factor, authenticator]
  priority:
    type: choice
    label: Priority
    ask: How urgent is it?
    options: {low: Low, normal: Normal, high: High}
    synonyms:
      low: [no rush, no hurry, not urgent, whenever you can]
      high: [urgent, urgently, asap, blocked, can't work, cannot work]
    default: normal              # so it is not asked for, but the employee may say otherwise

action:                          # runs once, after the employee confirms
  call: create_ticket
  with:
    summary: "{{ summary | one_line | truncate(120) }}"
    category: "{{ category }}"
    priority: "{{ priority }}"
    details: "{{ request.summary }}"                     # everything on the card
    requester: "{{ user.email | default(user.id) }}"     # Slack vouches for the email; the terminal has none
  done: "Filed as {{ result.reference }}, with {{ priority }} priority."
