title: {en: Sales follow-up, zh: 销售跟进记录, es: Seguimiento de ventas}
description: A salesperson's notes on a call or visit with a prospect or customer, with their needs, budget and next step.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [company, contact, stage, needs, concerns, budget, currency, next_step, next_date]
  properties:
    company: {type: [string, "null"], x-in-text: true, x-title: {zh: 客户, es: Empresa}}
    contact: {type: [string, "null"], x-in-text: true, x-title: {zh: 联系人, es: Contacto}}
    stage:
      enum: [lead, qualified, proposal, negotiation, won, lost, null]
      description: lead after a first contact; qualified once need and budget are known; proposal once one is sent; negotiation while terms are discussed.
      x-title: {zh: 阶段, es: Fase}
    needs: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 需求, es: Necesidades}}
    concerns: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 顾虑, es: Dudas}}
    budget: {type: [number, "null"], minimum: 0, x-in-text: true, x-title: {zh: 预算, es: Presupuesto}}
    currency:
      type: [string, "null"]
      pattern: "^[A-Z]{3}$"
      description: The ISO 4217 code, only if the text names a currency or its sign.
      x-title: {zh: 币种, es: Moneda}
    next_step: {type: [string, "null"], x-title: {zh: 下一步, es: Siguiente paso}}
    next_date:
      type: [string, "null"]
      format: date
      description: The day of the next step.
      x-when: future
      x-title: {zh: 跟进日期, es: Próxima fecha}
examples:
  - input: >
      Sales call with Henrike Vos of Tarnwick Dairy. They need cold-chain sensors and have a budget of EUR 18,400, but
      worry about battery life. I sent our proposal and will demo the gateway on 6 May 2026.
    output:
      company: Tarnwick Dairy
      contact: Henrike Vos
      stage: proposal
      needs: [Cold-chain sensors]
      concerns: [Battery life]
      budget: 18400
      currency: EUR
      next_step: Demo the gateway
      next_date: "2026-05-06"
  - input: 客户跟进：今天首次拜访了岚禾茶业，对方对自动包装机有兴趣，预算还没谈。
    output:
      company: 岚禾茶业
      contact: null
      stage: lead
      needs: [自动包装机]
      concerns: []
      budget: null
      currency: null
      next_step: null
      next_date: null
  - input: "spoke w/ dov @ pellagro re the deal - wants kiosks, haggling on price. 27k, sorry 23.5k max. ring dov back sometime"
    output:
      company: Pellagro
      contact: Dov
      stage: negotiation
      needs: [Kiosks]
      concerns: [Haggling on price]
      budget: 23500
      currency: null
      next_step: Ring Dov back
      next_date: null
