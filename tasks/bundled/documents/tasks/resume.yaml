title: {en: Résumé, zh: 简历, es: Currículum}
description: A résumé or CV, with a person's work experience, education and skills.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [name, email, phone, experience, education, skills]
  properties:
    name: {type: [string, "null"], x-in-text: true, x-title: {zh: 姓名, es: Nombre}}
    email: {type: [string, "null"], format: email, x-title: {zh: 邮箱, es: Correo}}
    phone: {type: [string, "null"], x-title: {zh: 电话, es: Teléfono}}
    experience:
      type: array
      x-title: {zh: 工作经历, es: Experiencia}
      items:
        type: object
        additionalProperties: false
        required: [employer, role, start, end]
        properties:
          employer: {type: [string, "null"], x-in-text: true, x-title: {zh: 单位, es: Empresa}}
          role: {type: [string, "null"], x-title: {zh: 职位, es: Puesto}}
          start:
            type: [string, "null"]
            pattern: '^\d{4}(-(0[1-9]|1[0-2]))?$'
            description: YYYY or YYYY-MM.
            x-title: {zh: 开始, es: Inicio}
          end:
            type: [string, "null"]
            pattern: '^(\d{4}(-(0[1-9]|1[0-2]))?|present)$'
            description: YYYY, YYYY-MM or "present".
            x-title: {zh: 结束, es: Fin}
    education:
      type: array
      x-title: {zh: 教育经历, es: Formación}
      items:
        type: object
        additionalProperties: false
        required: [school, degree]
        properties:
          school: {type: [string, "null"], x-in-text: true, x-title: {zh: 学校, es: Centro}}
          degree: {type: [string, "null"], x-title: {zh: 学位, es: Título}}
    skills: {type: array, items: {type: string, minLength: 1}, x-title: {zh: 技能, es: Habilidades}}
examples:
  - input: |
      Marisol Etxeberria | marisol.e@example.com | +44 20 7946 0321
      Experience: Surveyor, Quarrymoor Ltd, March 2019 to present
      Education: BSc Geomatics, Dunmere University
      Skills: LiDAR, photogrammetry
    output:
      name: Marisol Etxeberria
      email: marisol.e@example.com
      phone: +44 20 7946 0321
      experience: [{employer: Quarrymoor Ltd, role: Surveyor, start: "2019-03", end: present}]
      education: [{school: Dunmere University, degree: BSc Geomatics}]
      skills: [LiDAR, photogrammetry]
  - input: 个人简历 姓名：欧阳澜。教育经历：青岚大学园艺学学士。应届毕业生，暂无工作经历。技能：盆景造型。
    output:
      name: 欧阳澜
      email: null
      phone: null
      experience: []
      education: [{school: 青岚大学, degree: 园艺学学士}]
      skills: [盆景造型]
  - input: |
      CV   K W A M E   O S E I    kwame(at)example(dot)org
      2015-18 pastry chef @ Brindle&Oat // before that odd jobs
      good at: sourdough,lamination   refs on request
    output:
      name: Kwame Osei
      email: kwame@example.org
      phone: null
      experience: [{employer: Brindle&Oat, role: pastry chef, start: "2015", end: "2018"}]
      education: []
      skills: [sourdough, lamination]
