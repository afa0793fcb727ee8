# The audit trail in words. A log entry's sentence is found by its kind; where that is a map, `by` names the detail
# that chooses among them. An empty sentence leaves the entry out. What is in [brackets] is dropped if it lacks a detail.
entries:
  decision:
    by: decision
    Request: "understood as the task {task}[: {values}] ({by}[; model: {gave_up}])"
    Reply: "understood as a question ({by}[; model: {gave_up}])"
    SmallTalk: "understood as small talk ({by}[; model: {gave_up}])"
    NoAnswer: "found no answer ({by}[; model: {gave_up}])"
    Choose: "unsure, so it offers choices ({by}[; model: {gave_up}])"
    Cancel: "understood as cancelling ({by}[; model: {gave_up}])"
    HandOff: "understood as a matter for staff ({by}[; model: {gave_up}])"
    Unclear: "not understood ({by}[; model: {gave_up}])"
    Question: "the model asks back"
    FalseClaim: "the model claimed that something was done, and code left that out"
  model: "model: {attempts}[; no answer: {down}]"
  extraction: "read a document as {task}: {attempts}[; {error}]"
  step: "the model's step: {action}"
  result: "{action}: {status}[: {content}]"
  command: "command /{name}"
  press: ""
  state: ""
  task_started: "{task} starts"
  asked: "asks for {field}"
  value: {by: valid, "true": "read as {field}", "false": "not a valid {field}"}
  look_up:
    by: found
    "true": "looked up {call}[: {result}]"
    "false": "looked up {call}: not found, or somebody else's"
  rule: "rule fired: if {condition}[ → {effect}]"
  fault: "fault in [{task}][{call}]: {reason}"
  card: "card {proposal}[: {values}]"
  void: "card {proposal} is void ({why})"
  consent: "confirmed by {by} ({how})"
  review:
    by: question
    approval_asked: "{team} is asked to approve"
    outcome_asked: "{team} is asked whether it went through"
  approval: {by: approved, "true": "approved by {by}", "false": "declined by {by}"}
  resolved: {by: went_through, "true": "{by} found that it went through", "false": "{by} had it sent again"}
  outcome: ""
  task_ended: "{task} ends: {how}"
  answer: "answered[ from {sources}]"
  feedback: {by: helped, "true": "the answer helped", "false": "the answer did not help"}
  unanswered: "noted as unanswered"
  handoff: "handed to {team}: {reason}"
  case:
    by: event
    taken: "the case is taken by {by}"
    handed_back: "the case is handed back by {by}"
    closed: "the case is closed by {by}"
    lapsed: "the case has lapsed"
  reminder: "{team} is reminded"
  press_refused: "a press by {by} is refused ({why})"
  linked: {by: worked, "true": "the account is linked", "false": "the account link did not work"}
  undelivered: "a message could not be delivered: {reason}"
  crashed: "the turn crashed ({error}), and its message was set aside"

events:
  refused: "a message was turned away ({why})"
  sent: "sent {call}[: {arguments}]"
  Done: "it is done[, and the answer was {result}]"
  Failed: "it failed: {reason}"
  Unknown: "its outcome is unknown: {reason}"
  Objection: "not sent, since the recheck objected: {reason}"
  attempts: "{calls} replies, {tokens} tokens[; repaired: {problems}]"
  attempt: "1 reply, {tokens} tokens[; invalid: {problems}]"
  pressed: "presses {label}"
  old_button: "a button that is not this conversation's"
  edited: "(edited) {text}"
  parked: "(never delivered)"
  waiting: "(not delivered yet)"
  held: "(not collected yet)"
  whisper: "(only to {person}) {text}"
  pause: "{length} later"
