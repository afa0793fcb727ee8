# What a model is told when its reply cannot be used.
# The number keeps a repair from being the same request as the last, which would get the same reply.
repair: |-
  Reply {number} cannot be used: {problem}
  Write it again as one complete JSON object, and nothing else.
no_reply: (no reply)
say_json: Reply with one JSON object.

misfit: "{problem}"
empty: it holds no JSON object.
cut_off: it was cut off before its end. Be brief, and close every string and bracket.
still_thinking: the reasoning never ended, so there is no answer.
several: it holds more than one object, and they differ. Give exactly one.
too_long: it is longer than {limit} characters.
too_deep: it is nested more than {limit} levels deep.
duplicate: the key "{key}" appears twice with different values.
number: "{number} is not a usable number."
bare: "{token} is not a JSON value. Write a plain number, true, false, null, or text in quotation marks."
left_out: a comment stands for something that was left out. Write all of it.
surrogate: a \u escape is half of a character. Write the character itself.
syntax: the JSON is broken at `{near}`.
quotes: the quotation marks are unclear at `{near}`. Inside a string, write \".
backslash: the backslashes are unclear before `{near}`. Inside a string, write \\.
brackets: the brackets do not match at `{near}`.

# By JSON Schema keyword. `wanted` is that keyword's value and `got` is the model's.
schema:
  type: must be of type {wanted}, not {got}
  enum: must be one of {wanted}, not {got}
  const: must be {wanted}, not {got}
  format: must be a valid {wanted}, not {got}
  pattern: must match {wanted}, not {got}
  minLength: must have at least {wanted} characters
  maxLength: must have at most {wanted} characters
  minItems: must have at least {wanted} items
  maxItems: must have at most {wanted} items
  minimum: must be at least {wanted}, not {got}
  maximum: must be at most {wanted}, not {got}
  exclusiveMinimum: must be more than {wanted}, not {got}
  exclusiveMaximum: must be less than {wanted}, not {got}
  multipleOf: must be a multiple of {wanted}, not {got}
formats:
  date: date (YYYY-MM-DD)
  time: time (HH:MM:SS with Z or an offset)
  date-time: date-time (YYYY-MM-DDTHH:MM:SS with Z or an offset)
