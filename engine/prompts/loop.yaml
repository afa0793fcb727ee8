# Said to the model after a step that reads.
result: "result of {action}: {status}"
next_step: Write your next step as one JSON object.
last_step: This is your last step. Read nothing more. Answer with what you have, or say that you could not find it.

# The results of a desk's own calls.
not_found: Not found.
call_failed: The service could not be reached.
bad_value: "`{name}` is not a clear {type} value. Ask the person for it."
untraced: "The person has not given that `{name}`. Ask them for it."
