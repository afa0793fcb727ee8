title: {en: Purchase request, zh: 采购申请, es: Solicitud de compra}
description: An employee's request to buy goods or services, with items, quantities and a budget.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [requester, department, items, budget, currency, supplier, needed_by, reason]
  properties:
    requester: {type: [string, "null"], x-in-text: true, x-title: {zh: 申请人, es: Solicitante}}
    department: {type: [string, "null"], x-title: {zh: 部门, es: Departamento}}
    items:
      type: array
      x-title: {zh: 物品, es: Artículos}
      items:
        type: object
        additionalProperties: false
        required: [name, quantity, unit_price]
        properties:
          name: {type: string, minLength: 1, x-title: {zh: 名称, es: Nombre}}
          quantity: {type: [number, "null"], exclusiveMinimum: 0, x-title: {zh: 数量, es: Cantidad}}
          unit_price: {type: [number, "null"], minimum: 0, x-in-text: true, x-title: {zh: 单价, es: Precio unitario}}
    budget:
      type: [number, "null"]
      x-in-text: true
      minimum: 0
      description: The total that the text states. Never add one up.
      x-title: {zh: 预算, es: Presupuesto}
    currency:
      type: [string, "null"]
      pattern: "^[A-Z]{3}$"
      description: The ISO 4217 code, only if the text names a currency or its sign.
      x-title: {zh: 币种, es: Moneda}
    supplier: {type: [string, "null"], x-in-text: true, x-title: {zh: 供应商, es: Proveedor}}
    needed_by: {type: [string, "null"], format: date, x-when: future, x-title: {zh: 需要日期, es: Fecha límite}}
    reason: {type: [string, "null"], x-title: {zh: 事由, es: Motivo}}
examples:
  - input: >
      Purchase request from Leocadia Wren, Conservation: please buy 4 dehumidifiers at GBP 315 each from Aldersey Air by
      17 June 2026, because the archive is damp. The budget is GBP 1,370.
    output:
      requester: Leocadia Wren
      department: Conservation
      items: [{name: Dehumidifier, quantity: 4, unit_price: 315}]
      budget: 1370
      currency: GBP
      supplier: Aldersey Air
      needed_by: "2026-06-17"
      reason: The archive is damp
  - input: 采购申请：需要购买两台碎纸机，请审批。
    output:
      requester: null
      department: null
      items: [{name: 碎纸机, quantity: 2, unit_price: null}]
      budget: null
      currency: null
      supplier: null
      needed_by: null
      reason: null
  - input: "hey can we order 6 tripods (make that 8) + some gaffer tape, need em soonish, keep it under 940 - thx, yusra"
    output:
      requester: Yusra
      department: null
      items: [{name: Tripod, quantity: 8, unit_price: null}, {name: Gaffer tape, quantity: null, unit_price: null}]
      budget: 940
      currency: null
      supplier: null
      needed_by: null
      reason: null
