# What the service itself says to staff and to the operator.

paused: "{name} paused the bot. People are told so, and cases that staff have taken carry on. To undo it: resume"
resumed: "{name} resumed the bot."
blocked: "{name} blocked {person}, whose messages are now dropped. To undo it: unblock {person}"
unblocked: "{name} unblocked {person}."
whom: "Name the person by their id, as in: {command} telegram:42. In a case's thread, {command} alone is enough."
file_not_copied: "The file {name} could not be copied here: {reason}"

model_down: "The model is not answering: {reason}. The bot carries on without it."
model_up: "The model is answering again."
turn_crashed: "A message kept crashing its turn ({error}) and was set aside. The conversation is {conversation}."
staff_unreachable: "A message for staff could not be sent to {desk}: {reason}"
bad_reload: "The desk was edited, but has mistakes. The last good version is still running.\n{problems}"
reloaded: "The desk is free of mistakes again, and has been reloaded."
unknown_write: "Nobody knows whether write {proposal} ({task}) went through. Find out, then run: frontdesk resolve"
outcome_crashed: "Write {proposal} ended as {outcome}, but reporting that kept crashing ({error}). Tell the person; an unknown one needs `frontdesk resolve`. The conversation is {conversation}."
