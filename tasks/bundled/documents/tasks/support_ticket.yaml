title: {en: Support ticket, zh: 工单分类, es: Ticket de soporte}
description: A customer's complaint, problem or question, to be classified as a support ticket.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [category, priority, sentiment, summary, product, reference]
  properties:
    category:
      enum: [billing, delivery, returns, account, technical, feature_request, question, other]
      x-title: {zh: 类别, es: Categoría}
    priority:
      enum: [low, normal, high, urgent]
      description: urgent for danger, a breach or an outage for many; high if the customer is blocked or has lost money; low if nothing is wrong; else normal.
      x-title: {zh: 优先级, es: Prioridad}
    sentiment: {enum: [negative, neutral, positive], x-title: {zh: 情绪, es: Tono}}
    summary: {type: string, minLength: 1, maxLength: 300, description: One sentence., x-title: {zh: 摘要, es: Resumen}}
    product: {type: [string, "null"], x-title: {zh: 产品, es: Producto}}
    reference:
      type: [string, "null"]
      x-in-text: true
      description: An order, invoice or ticket number.
      x-title: {zh: 单号, es: Referencia}
examples:
  - input: Hello support, I was charged twice for my Lumora lamp, invoice INV-70318. Please refund one payment.
    output:
      category: billing
      priority: high
      sentiment: neutral
      summary: Charged twice for a Lumora lamp and wants one payment refunded.
      product: Lumora lamp
      reference: INV-70318
  - input: 客服你好，请问以后能不能增加夜间模式？不着急，用得挺满意的。
    output:
      category: feature_request
      priority: low
      sentiment: positive
      summary: 希望增加夜间模式。
      product: null
      reference: null
  - input: "RE: RE: fwd: help!!! STILL cant log in, error every time, reset link is dead. 3rd time asking. sent from my phone"
    output:
      category: account
      priority: high
      sentiment: negative
      summary: Still cannot log in, and the reset link is dead.
      product: null
      reference: null
