# The shortest kind of task: it asks nothing, and goes straight to people.
title: Security incident
description: Phishing that somebody fell for, malware, a stolen device or a compromised account.
for: [employees]

examples:
  - I think I clicked on a phishing link
  - I typed my password into a fake page
  - my work laptop was stolen
  - somebody stole my bag with the laptop in it
  - I left my company phone on the train
  - there's a ransom note on my screen
  - I may have a virus
  - the antivirus says it found malware
  - somebody is sending emails from my account
  - I'm getting sign-in prompts that I didn't start
  - I opened a dodgy attachment
  - I sent customer data to the wrong person
  - I think I've been hacked
  - we have a possible data leak

reply: Thank you for reporting it. If a computer is involved, take it off the network, leave it on and delete nothing.
hand_to: it
urgent: true
