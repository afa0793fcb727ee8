# Todas las frases y botones. Un escritorio puede cambiar cualquiera en su propio `wording/es.yaml`.

welcome: "¡Hola! Soy el asistente de {desk}. Hazme una pregunta o dime qué necesitas."
greeting: ¡Hola! Aquí estoy.
thanks: De nada.
bye: ¡Hasta pronto!
glad: Me alegro de haberte ayudado.
anything_else: De acuerdo. Dime si necesitas algo más.
take_your_time: Tómate tu tiempo.
i_am_a_bot: Soy un asistente automático, no una persona.
source: "Fuente: {title}"
no_answer: No tengo respuesta para eso.
no_answer_again: Tampoco puedo responder a eso. ¿Puedes decirlo de otra forma?
no_answer_to: "No tengo respuesta para: {question}"
try_again: Lo siento. Dímelo con otras palabras o elige una opción.
did_you_mean: ¿A cuál de estas opciones te refieres?
did_you_mean_this: ¿Te refieres a esto?
trouble: Ahora mismo me cuesta entenderte. Aun así, puedes elegir una opción.
not_understanding: Lo siento, parece que no consigo entenderte.
need_more: "Para continuar necesito saber:"
nothing_done: ⚠️ No se ha enviado ni trasladado nada.
language_changed: Claro, seguimos en español.
other_language: "Lo siento, solo puedo ayudarte en estos idiomas: {languages}."
tell_me_more: ¿Qué quieres que haga? Escríbemelo, por favor.
got_photo: Tengo tu foto. No puedo verla, pero la he guardado con esta conversación.
got_photos: Tengo tus {count} fotos. No puedo verlas, pero las he guardado con esta conversación.
got_file: Tengo tu archivo.
got_files: Tengo tus {count} archivos.
got_video: Tengo tu vídeo. No puedo verlo, pero lo he guardado con esta conversación.
got_videos: Tengo tus {count} vídeos. No puedo verlos, pero los he guardado con esta conversación.
got_voice: No puedo escuchar mensajes de voz, pero he guardado el tuyo con esta conversación.
got_voices: No puedo escuchar mensajes de voz, pero he guardado los {count} con esta conversación.
masked_card: Por favor, no envíes datos de tarjetas. No los he guardado.
masked_secret: Por favor, cambia esa contraseña o clave y no vuelvas a enviarla. No la he guardado.
refused_too_long: Ese mensaje es demasiado largo. Envía uno más corto, por favor.
refused_too_fast: Son más mensajes de los que puedo atender. Espera un minuto y vuelve a enviar los últimos.
refused_crashed: Lo siento, algo ha fallado por mi parte y no he podido atender tu último mensaje.
refused_unreported: Algo ha fallado por mi parte y no puedo decirte cómo terminó tu solicitud. Puede que se haya tramitado, así que no la repitas.
refused_paused: El asistente está en pausa. Vuelve a intentarlo más tarde.

help: "Hazme una pregunta o dime qué necesitas. También puedes enviar:"
help_cancel: descartar la solicitud abierta
help_new: empezar de nuevo
help_human: hablar con una persona
help_status: ver cómo van tus solicitudes
help_memory: ver lo que he anotado
help_forget: borrar tus datos
fresh_start: Empecemos de nuevo. ¿Qué necesitas?
memory: Esto es lo que he anotado en esta conversación.
no_memory: No he anotado nada en esta conversación.
status: Tus solicitudes
no_requests: No tienes solicitudes en esta conversación.
forget_question: ¿Borro todas tus conversaciones conmigo? No se puede deshacer. Lo que ya llegó al equipo o a otros sistemas seguirá allí.
forget_later: Una de tus solicitudes sigue en curso. Vuelve a pedirlo cuando haya terminado.
forgotten: He borrado tus conversaciones.

ask_field: "Indícame, por favor: {label}"
ask_twice: Lo necesito para continuar.
hint_date: Dime un día concreto, como el viernes o el 5 de marzo.
hint_number: Escríbelo en cifras, por favor.
is_that_your_answer: "¿Lo anoto como tu respuesta ({label})?"
still_need: "Todavía necesito este dato: {label}."
still_need_again: "Cuando puedas, aún falta un dato: {label}."
which_value: "{label}: ¿a cuál te refieres?"
invalid_unreadable: No lo he entendido.
invalid_foreign_currency: Solo puedo aceptar importes en {currency}.
invalid_not_positive: El importe tiene que ser mayor que cero.
invalid_too_low: Tiene que ser al menos {min}.
invalid_too_high: Puede ser como máximo {max}.
invalid_too_precise: Tiene demasiados decimales.
invalid_by_rule: Ese valor no puedo aceptarlo.
invalid_too_long: Es demasiado largo. Acórtalo, por favor.
invalid_not_past: Esa fecha no puede ser futura.
invalid_not_future: Esa fecha ya ha pasado.
not_found: No encuentro {what}.
not_found_on_account: No encuentro {what} en tu cuenta.
nothing_found: No he encontrado nada tuyo.
check_it: ¿Puedes comprobarlo y enviarlo de nuevo?
check_it_again: ¿Hay otro que pueda probar?
cannot_go_on: Sin ese dato no puedo continuar, así que no se ha enviado nada.
look_up_failed: No he podido conectar con nuestro sistema. No se ha enviado nada.
task_broken: No puedo completar esta solicitud. No se ha enviado nada.
task_gone: "«{title}» ha cambiado o ya no está disponible, así que lo he descartado. No se ha enviado nada."
needs_a_person: Esto tiene que verlo una persona.
private_only: Eso incluye datos personales, así que escríbeme por mensaje privado.
link_first: Primero vincula tu cuenta, por favor.
linked: Tu cuenta está vinculada.
link_failed: Ese enlace ha caducado o ya se usó. Pide uno nuevo, por favor.
one_at_a_time: "Vamos por partes. Primero: {title}."
next_form: "Siguiente: {title}."
back_to_form: "Volvamos a tu solicitud ({title})."
resume_form: "No terminamos tu solicitud ({title}). ¿Seguimos?"
form_dropped: "He descartado tu solicitud anterior ({title})."
what_to_change: No se ha enviado nada. ¿Qué quieres cambiar?
which_cancel: ¿A qué te refieres?
cancelled: "He descartado esa solicitud ({title}). No se ha enviado nada."
nothing_to_cancel: No hay ninguna solicitud abierta que cancelar.
cannot_undo: Yo no puedo deshacerlo.
already_waiting: "Ya hay una solicitud ({title}) pendiente de aprobación. ¿Quieres cambiarla o hacer otra?"
send_document: "Pega el texto o envía el archivo ({title})."
document_done: Dime si hay que añadir o cambiar algo.
amendment_failed: No he podido hacer ese cambio, así que el registro sigue igual.
document_needs_model: Para leer documentos hace falta un modelo de lenguaje, y aquí no hay ninguno. Quien administra el servicio puede configurarlo con FRONTDESK_MODEL.
document_failed: No he podido convertirlo en un registro.
file_unreadable: "No he podido leer ese archivo: {reason}"

card_question: ¿Sigo adelante?
card_needs_approval: Cuando confirmes, tendrá que aprobarlo una persona. ¿Sigo adelante?
not_sent_yet: Todavía no se ha enviado nada. Pulsa Cambiar si algo no es correcto.
press_confirm: Para seguir adelante, pulsa Confirmar.
card_moved: Mira más abajo.
card_replaced: Sustituida. No se ha enviado nada.
card_changing: En modificación. No se ha enviado nada.
card_cancelled: Cancelada. No se ha enviado nada.
card_expired: Esa solicitud ha caducado. No se ha enviado nada.
card_outdated: Esa solicitud ya no está vigente. No se ha enviado nada.
card_handed_off: Trasladada al equipo. No se ha enviado nada.
card_declined: ❌ Rechazada.
card_waiting: ⏳ Pendiente de aprobación.
card_unknown: ⏳ En comprobación.
card_done: ✅ Hecho.
card_sent: ⏳ Enviada, sin referencia.
card_failed: ❌ No se ha completado.
card_stopped: ❌ Detenida. No se ha enviado nada.
card_not_resent: ⚠️ No se ha reenviado.
button_stale: Ese botón ya no está activo, así que no ha hecho nada.
button_spent: Ya lo has confirmado, así que ese botón ya no está activo.
button_replaced: Esa se ha sustituido. Revisa la nueva, por favor.
not_yours: Solo quien hizo la solicitud puede usar este botón.
with_staff: Ahora te atiende una persona del equipo.

done: ✅ Hecho
approved_and_done: ✅ Aprobado y hecho
plain_receipt: Tu solicitud se ha completado.
went_through: Se ha comprobado, y tu solicitud sí se completó.
no_receipt: ⚠️ Tu solicitud se envió, pero no recibí ninguna referencia, así que no puedo asegurar el resultado.
failed: "❌ Lo siento, tu solicitud ({title}) no se ha completado."
stopped: Lo he vuelto a comprobar justo antes de enviarlo y he tenido que parar. No se ha enviado nada.
not_resent: "⚠️ Antes de reenviar tu solicitud ({title}) lo he comprobado y he tenido que parar. No se ha enviado por segunda vez."
unknown: ⚠️ Todavía no sé si se ha completado.
unknown_team: No hace falta que lo envíes otra vez. He pedido al equipo que lo compruebe.
unknown_no_team: No lo envíes otra vez, por favor. Te avisaré aquí cuando se haya comprobado.
still_unknown: "Tu solicitud anterior ({title}) aún se está comprobando, así que todavía no puedo abrir otra."
too_many_waiting: Tienes demasiadas solicitudes pendientes, así que no he enviado esta. Inténtalo de nuevo cuando se resuelva alguna.
needs_approval: ⏳ Esto necesita la aprobación de una persona. Todavía no se ha hecho nada.
needs_another_approval: ⏳ Hace falta una aprobación más. Todavía no se ha hecho nada.
will_tell: Te avisaré aquí cuando se decida.
declined: "❌ El equipo ha rechazado tu solicitud ({title}). No se ha hecho nada."
approval_expired: "❌ Tu solicitud ({title}) no se aprobó a tiempo. No se ha hecho nada."

no_team: Desde este chat no puedo pasarte con una persona.
handed_off: 👤 Lo he trasladado al equipo, con lo que me has contado.
handed_off_urgent: 👤 Lo siento. Lo he trasladado al equipo como urgente.
already_queued: 👤 Estás en la cola y el equipo tiene tus mensajes.
meanwhile: Mientras tanto, puedo seguir respondiendo preguntas.
back_today: El equipo vuelve hoy a las {time} (hora de {zone}).
back_on: El equipo vuelve el {day} a las {time} (hora de {zone}).
taken: 👤 Ahora te atiende {name}, del equipo.
taken_unnamed: 👤 Ahora te atiende una persona del equipo.
handed_back: 👤 Vuelves a hablar con el asistente.
case_over: 👤 El equipo ha cerrado este caso. Aquí estoy si necesitas algo más.
case_unanswered: 👤 Lo siento, nadie del equipo ha podido responder. Dime si todavía necesitas a una persona.

case_opened: "Caso nuevo: {name}"
case_urgent: "Caso URGENTE: {name}"
case_more: Más sobre este caso
case_now_urgent: Este caso es ahora URGENTE
case_elsewhere: Esta persona ya tiene un caso con {team}. Atiéndelo allí.
case_how: "Pulsa Atender para responder. Solo llegan al cliente los mensajes de quien atiende, salvo los que empiezan por «nota:». Lo demás se queda aquí."
case_taken: "{name} atiende este caso. Sus mensajes y archivos llegan ahora al cliente. Empieza por «nota:» para que uno se quede aquí. Los de los demás se quedan aquí."
note_words: [nota, notas, nota interna]
case_handed_back: "{name} lo ha devuelto. El bot vuelve a responder, y nada de lo que se escriba aquí llega al cliente."
case_closed: "Cerrado por {name}. Nada de lo que se escriba aquí llega ya al cliente."
case_lapsed: Cerrado tras dos semanas sin respuesta del equipo.
person_erased: El cliente ha borrado sus datos, así que esto queda cerrado.
case_queued_again: El cliente vuelve a necesitar a una persona. Pulsa Atender para responder.
reminder: Esto sigue esperando respuesta.
transcript: Conversación
who_person: Cliente
who_bot: Bot
who_staff: Equipo
row_reason: Por qué
row_request: Solicitud
row_urgency: Urgencia
row_person: Cliente
row_email: Correo
row_account: Cuenta vinculada
row_language: Idioma
row_summary: Resumen
row_last_answer: Última respuesta del bot
row_earlier: Solicitudes hasta ahora
row_reference: Referencia
row_place: Lugar
not_private: "Un chat de grupo: otras personas leerán tus respuestas"
urgent: urgente
not_urgent: normal
reason_asked: Ha pedido hablar con una persona
reason_confused: El bot no le ha entendido varias veces
reason_stuck: No ha podido indicar {field}
reason_misses: Ha pedido varias veces algo que no está en su cuenta
reason_rule: "Se aplica una regla: {rule}"
reason_undo: Quiere deshacer una solicitud completada
reason_broken: "No se ha podido evaluar la tarea: {error}"
reason_failed: "La operación ha fallado: {error}"
reason_no_receipt: "La operación se aceptó, pero su resultado no da un comprobante: {error}"
reason_not_resent: "Una operación dudosa no se ha reenviado, porque la nueva comprobación lo impide: {error}"
files_for: "Archivos enviados con una solicitud: {title}"
files_in_thread: "Adjuntos: {count}, en el hilo del equipo con la referencia {request}"
edit_not_relayed: Las ediciones no se reenvían. Envía un mensaje nuevo.
relayed_masked: "Parecía contener una contraseña o datos de una tarjeta, así que se envió así: {text}"
not_delivered: "No entregado al cliente: {reason}"
approval_asked: "Aprobación necesaria: {title}"
approval_how: Solo pueden decidir quienes aprueban en este equipo. Nada de lo que se escriba aquí llega al cliente.
outcome_asked: "¿Se completó? {title}"
outcome_how: Búscalo primero en el otro sistema. Si está todo, se completó, y enviarlo de nuevo lo haría dos veces.
approved_by: Aprobado por {name}.
declined_by: Rechazado por {name}.
went_through_by: "{name} ha comprobado que se completó."
sent_again_by: "{name} ha pedido enviarlo de nuevo."
review_settled: Esto ya está resuelto.
review_withdrawn: "Ya no hace falta. {why}"
approved_but_stopped: "La nueva comprobación lo ha detenido y no se ha enviado nada: {reason}"
not_an_approver: No estás entre quienes pueden aprobar en este equipo.
not_your_own: Sobre tu propia solicitud tiene que decidir otra persona.
not_staff: Solo el equipo puede usar este botón.
already_taken: Alguien atiende ya este caso.

button_confirm: Confirmar
button_change: Cambiar
button_cancel: Cancelar
button_resume: Seguir
button_retry: Reintentar
button_skip: Omitir
button_as_above: Lo que escribí arriba
button_my_answer: Sí, es mi respuesta
button_not_my_answer: "No"
button_stop: "Descartar esta solicitud: {title}"
button_replace: Cambiarla
button_another: Hacer otra
button_human: Preguntar al equipo
button_dismiss: No, gracias
button_other: Otra cosa
button_helped: Me ha servido
button_unhelpful: No me ha servido
button_take: Atender
button_hand_back: Devolver
button_close: Cerrar
button_approve: Aprobar
button_decline: Rechazar
button_went_through: Se completó
button_send_again: Enviar de nuevo

phrases:
  filler: ['\b(por favor|porfa|vale|pues|bueno|perdon|ahora mismo|ahora|ya|mejor|genial|perfecto)\b']
  greeting: ['(hola+|buenas|buenos dias|buenas (tardes|noches)|saludos|buen dia)( (buenas|buenos dias|buenas (tardes|noches)|de nuevo))?( (que tal|como estas))?', 'que tal', 'hay alguien( ahi)?']
  thanks: ['((muchas|mil|muchisimas) )?gracias( (por (la|tu|su) ayuda|por todo|de nuevo))?( adios)?', 'muy amable']
  bye: ['adios', 'hasta (luego|pronto|manana)', 'chao', '(eso es todo|nada mas)( gracias)?']
  acknowledgement: ['(vale|de acuerdo|entendido|bien|ya veo)( gracias)?', '((ja){2,}|ah|genial|perfecto|muy bien)']
  human:
    - '((un|una) )?(agente|humano|persona|operadora?|asesora?|atencion al cliente)( (real|humano|de verdad))?'
    - '((hola|no|y|pero) )?((quiero|quisiera|necesito|puedo|podria|prefiero|me gustaria|deseo|como puedo|dejame|exijo) )?(hablar|contactar|chatear|comunicarme) con ((un|una|el|la|algun|vuestro|su) )?(agente|humano|ser humano|persona|operadora?|asesora?|alguien|equipo|responsable|encargad[oa]|supervisora?|representante|soporte|atencion al cliente)( .*)?'
    - '(quiero|necesito|dame|quisiera)( a| que me atienda)? (un|una) (agente|humano|persona|operadora?|asesora?)( (real|de verdad))?'
    - '(pasame|paseme|ponme|pongame|comunicame|conectame|me (pasas|pones)|(me )?puedes? (pasar|poner)(me)?) con ((un|una|el) )?(agente|humano|persona|operadora?|asesora?|alguien|equipo|responsable)( .*)?'
  robot: ['(eres|es usted|hablo con|estoy hablando con) (un |una )?(humano|humana|persona|real|bot|robot|maquina|ia)( real)?( o (un |una )?(bot|robot|maquina|persona|humano))?', 'quien eres', 'con quien (hablo|estoy hablando)', 'como te llamas']
  help: ['ayuda(me)?', 'necesito ayuda', 'que (puedes|sabes) hacer', 'en que (me )?puedes ayudar(me)?']
  stop: ['(no )?(cancelar|cancela|parar|dejalo|dejalo estar|olvidalo|da igual|no importa|cancela(r)? (la|esta|mi) solicitud)( gracias)?']
  cancel_it: ['(no )?(cancelalo|cancelala|anulalo|anulala|cancela (eso|esto)|quiero cancelarlo)']
  undo: ['((no|espera|puedes|quiero) )*(deshazlo|deshacer(lo)?|deshaz eso|reviertelo|revertir(lo)?)', '(fue|ha sido) un error']
  news: ['(hola )?(hay )?(alguna )?(novedad|novedades|noticia|noticias)( (de|sobre) mi (caso|solicitud|ticket))?', 'como va mi (caso|solicitud|ticket)']
  no_idea: ['(no tengo )?ni idea', 'no (lo |la )?(se|recuerdo|encuentro|tengo)', 'no me acuerdo', 'no estoy segur[oa]']
  all_of_it: ['todo', '(el )?(total|maximo|importe (total|completo))']
  pause: ['((si|no) )*(espera|espere|(espera |espere |dame )?un (momento|momentito|segundo|minuto))( que lo (miro|busco))?', '(dejame|deja que lo|voy a|tengo que) (ver|mirar|pensar|buscar|comprobar|mire|piense|busque)(lo)?', 'me lo (pienso|pensare|voy a pensar)', '(todavia|aun) no']
  upset: ['(eres|esto es|que) (un |una )?(inutil|ridiculo|desastre|broma|verguenza)', 'no (sirves|sirve)( para nada| de nada)?', 'no (me )?entiendes( nada)?', 'no es (eso|lo que (he preguntado|pregunte))']
  question: ['(cuanto|cuanta|cuantos|cuantas|cuando|donde|cual|quien|por que|puedo|se puede) .+']
  correction: ['\b(perdona?|pero|solo|quise decir|queria decir|en vez|en lugar|mejor|cambia\w*|espera|equivoque)\b', '\b(mal|incorrect[oa])\b']
  addition: ['\b(tambien|ademas)\b', '^y( el| la)?( \w+){1,2}$']
  reluctance: ['\bya no (quiero|necesito)\b']
  giving_up: ['\b(ya no hace falta|olvidalo|me lo quedo)\b']
  refers_back: ['\b(eso|esto|ello)\b']
  cancel_word: ['\b(cancela|anula)']
  condition: ['\b(cuando|una vez|despues de|hasta que|no se ha|no he|si se)\b']
  claim:
    - '\b(he|hemos|acabo de) (reembolsa|cancela|cambia|actualiza|tramita|procesa|emiti|crea|escala|traslada|transferi|aproba|registra)(do|r)\b'
    - '\b(te|le) (paso|transfiero|pongo|conecto|estoy pasando) (con|a)\b'
  happening:
    - '^(reembolso|ticket|solicitud|pedido|direccion)( \w*\d\w*| \w)* (procesad|emitid|aprobad|tramitad|cread|cancelad|actualizad|cambiad|realizad|enviad)[oa]( con exito| correctamente)?$'
    - '\breembolso\b.{0,30}\besta en camino\b'
    - '\b(agente|companer[oa]|equipo)\b.{0,20}\b(se pondra en contacto|(te|le) (contactara|llamara|atendera))\b'
    - '\b(tu|su|el) (reembolso|ticket|solicitud|pedido|direccion|caso)\b.{0,40}\b(ha sido|se ha|fue|ya esta) (procesad|emitid|aprobad|reembolsad|tramitad|cread|cancelad|actualizad|cambiad|realizad)[oa]\b'
  joiner: ['(?i:,? \b(?:y tambien|y también|y además|y|además)\b )']
