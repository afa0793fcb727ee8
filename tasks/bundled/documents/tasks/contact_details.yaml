title: {en: Contact details, zh: 联系方式, es: Datos de contacto}
description: One person's contact details, as on a business card, in an email signature or in an introduction.
schema_version: 1
output_schema:
  type: object
  additionalProperties: false
  required: [name, company, role, email, phone, website, address]
  properties:
    name: {type: [string, "null"], x-in-text: true, x-title: {zh: 姓名, es: Nombre}}
    company: {type: [string, "null"], x-in-text: true, x-title: {zh: 公司, es: Empresa}}
    role: {type: [string, "null"], x-title: {zh: 职位, es: Puesto}}
    email: {type: [string, "null"], format: email, x-title: {zh: 邮箱, es: Correo}}
    phone: {type: [string, "null"], x-title: {zh: 电话, es: Teléfono}}
    website: {type: [string, "null"], x-in-text: true, x-title: {zh: 网站, es: Web}}
    address: {type: [string, "null"], x-in-text: true, x-title: {zh: 地址, es: Dirección}}
examples:
  - input: |
      Annika Thorvald, Harbour Pilot, Skerry Marine
      Email: annika@skerry.example | Phone: +1 202 555 0147 | www.skerry.example
      14 Capstan Row, Portwenn
    output:
      name: Annika Thorvald
      company: Skerry Marine
      role: Harbour Pilot
      email: annika@skerry.example
      phone: +1 202 555 0147
      website: www.skerry.example
      address: 14 Capstan Row, Portwenn
  - input: 你好，我是司徒岚，这是我的联系方式，电话 139 0571 2846。
    output: {name: 司徒岚, company: null, role: null, email: null, phone: 139 0571 2846, website: null, address: null}
  - input: "nice 2 meet u!! its fenn oyelaran from mossgate, reach me at fenn at mossgate dot example, call 555-0112 (old, dont) -> 555-0188"
    output:
      name: Fenn Oyelaran
      company: Mossgate
      role: null
      email: fenn@mossgate.example
      phone: 555-0188
      website: null
      address: null
