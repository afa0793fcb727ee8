title: {en: Weekly report, zh: 周报, es: Informe semanal}
description: A weekly status report, with what was done this week, what is planned for next week and what is blocked.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [author, period, done, in_progress, planned, blockers]
  properties:
    author: {type: [string, "null"], x-in-text: true, x-title: {zh: 汇报人, es: Autor}}
    period: {type: [string, "null"], description: As the text names it., x-title: {zh: 周期, es: Periodo}}
    done: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 已完成, es: Hecho}}
    in_progress: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 进行中, es: En curso}}
    planned: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 下周计划, es: Previsto}}
    blockers: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 阻碍, es: Bloqueos}}
examples:
  - input: |
      Weekly report, Corwin Adeyemi, week 14
      Done this week: calibrated the kilns. In progress: glaze trials.
      Next week: train the apprentices. Blockers: the cobalt delivery is late.
    output:
      author: Corwin Adeyemi
      period: week 14
      done: [Calibrated the kilns]
      in_progress: [Glaze trials]
      planned: [Train the apprentices]
      blockers: [The cobalt delivery is late]
  - input: 周报：本周完成了苗圃盘点。下周计划检修灌溉管道。
    output: {author: null, period: null, done: [苗圃盘点], in_progress: [], planned: [检修灌溉管道], blockers: []}
  - input: "status update, my week: atlas reprint shipped!! index finished (well, nearly). nxt wk maybe the gazetteer. no blockers - sunniva"
    output:
      author: Sunniva
      period: null
      done: [Shipped the atlas reprint]
      in_progress: [Index]
      planned: [Gazetteer]
      blockers: []
