title: {en: Summary, zh: 摘要, es: Resumen}
description: An article, news story or announcement, to be summarised with keywords.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [title, summary, keywords]
  properties:
    title: {type: [string, "null"], description: Only if the text has one., x-title: {zh: 标题, es: Título}}
    summary:
      type: string
      minLength: 1
      maxLength: 1000
      description: At most four sentences.
      x-title: {zh: 摘要, es: Resumen}
    keywords:
      type: array
      items: {type: string, minLength: 1}
      maxItems: 8
      uniqueItems: true
      x-title: {zh: 关键词, es: Palabras clave}
examples:
  - input: |
      Otters return to the Wendle
      Otters have bred on the river Wendle for the first time in forty years, researchers announced. The study credits
      cleaner water and the removal of two weirs.
    output:
      title: Otters return to the Wendle
      summary: Otters have bred on the Wendle after forty years, thanks to cleaner water and the removal of two weirs.
      keywords: [otters, Wendle, weirs]
  - input: 请总结这篇文章：据报道，栖霞镇的古桥修缮工程已经完工，桥面恢复了青石板，行人可以通行。
    output: {title: null, summary: 栖霞镇古桥修缮完工，恢复青石板桥面，行人可通行。, keywords: [栖霞镇, 古桥修缮]}
  - input: |
      Home | News | Subscribe    Accept cookies?
      tl;dr pls: the Orrin ferry wont run in win- ter, the council says, as the slip- way needs repairs. SHARE  Read more >>
    output:
      title: null
      summary: The Orrin ferry will not run in winter because the slipway needs repairs.
      keywords: [Orrin ferry, slipway]
