# What `frontdesk check --live` asks the model.
questions:
  en: What are your opening hours on weekdays?
  es: ¿Cuál es vuestro horario entre semana?
  zh: 你们工作日的营业时间是几点？
filler: "I have been reading through the help pages this morning and I would like to understand a little more about how everything works before I decide what to do next, so please bear with me while I get to my question. "
