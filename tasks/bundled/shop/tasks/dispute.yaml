# The shortest kind of task: it asks nothing, and goes straight to people.
title: {en: Serious complaint, zh: 严重投诉, es: Reclamación grave}
description: Chargebacks, legal threats, injuries, fraud or a hacked account, or a customer angry at being ignored.

examples:
  - I'm going to ask my bank to reverse the charge
  - I am opening a chargeback
  - my solicitor will be in touch
  - I'll report you to the consumer authority
  - your kettle burned my hand and I had to see a doctor
  - your product injured my child
  - somebody got into my account and placed orders
  - there's a payment to you that I never made
  - I keep writing and nobody helps, sort it out or I'll sue
  - 再不解决我就去消协投诉你们
  - 我的账号被盗了
  - 我要找银行拒付这笔钱
  - voy a denunciaros
  - reclamaré el cargo a mi banco
  - alguien ha usado mi cuenta sin permiso

hand_to: support
urgent: true
