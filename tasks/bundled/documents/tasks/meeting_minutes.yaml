title: {en: Meeting minutes, zh: 会议纪要, es: Acta de reunión}
description: Notes or a transcript of a meeting, with who attended, what was decided and who does what next.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [topic, date, attendees, decisions, action_items]
  properties:
    topic: {type: [string, "null"], x-title: {zh: 主题, es: Tema}}
    date:
      type: [string, "null"]
      format: date
      description: The day of the meeting.
      x-when: past
      x-title: {zh: 日期, es: Fecha}
    attendees:
      type: array
      items: {type: string, minLength: 1, x-in-text: true}
      description: Only people who were there.
      x-title: {zh: 参会人, es: Asistentes}
    decisions: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 决议, es: Decisiones}}
    action_items:
      type: array
      x-title: {zh: 待办事项, es: Tareas}
      items:
        type: object
        additionalProperties: false
        required: [task, owner, due]
        properties:
          task: {type: string, minLength: 1, x-title: {zh: 事项, es: Tarea}}
          owner: {type: [string, "null"], x-in-text: true, x-title: {zh: 负责人, es: Responsable}}
          due: {type: [string, "null"], format: date, x-when: future, x-title: {zh: 截止日期, es: Plazo}}
examples:
  - input: |
      Minutes of the warehouse move meeting, 9 February 2026
      Attendees: Imogen Pryce, Tobias Lund
      Decided: the racks go to Hall C.
      Action items: Tobias books the forklifts by 20 February 2026.
    output:
      topic: Warehouse move
      date: "2026-02-09"
      attendees: [Imogen Pryce, Tobias Lund]
      decisions: [The racks go to Hall C]
      action_items: [{task: Book the forklifts, owner: Tobias Lund, due: "2026-02-20"}]
  - input: 会议纪要：开会讨论了食堂改造，会上没有形成决议。待办：需要有人去问一下消防要求。
    output:
      topic: 食堂改造
      date: null
      attendees: []
      decisions: []
      action_items: [{task: 询问消防要求, owner: null, due: null}]
  - input: |
      sync notes - ravindra, odile here (bex off sick)
      odile: so green logo? ravindra: yes.. no wait, we agreed on the teal logo
      odile to mail the printer at some point. lunch?? lol
    output:
      topic: null
      date: null
      attendees: [Ravindra, Odile]
      decisions: [Use the teal logo]
      action_items: [{task: Mail the printer, owner: Odile, due: null}]
