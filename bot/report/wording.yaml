# The report's tables: a title, the columns, a note beneath, what is said in place of an empty one, and an alert for
# the top of the report.
outcomes:
  title: How requests ended
  columns: [Outcome, Requests, Share, Meaning]
  empty: Nobody has asked for anything in this period.
  rows:
    settled: The task was carried out, or the person said that the answer helped
    handed off: It went to staff
    went quiet: The person stopped writing. Silence is not counted as success
    unanswered: No answer was found, or the person said that it did not help
    stopped: Refused by a rule, declined, cancelled, or not found
    still open: Less than an hour old, or waiting for approval or an outcome
tasks:
  title: By task
  columns: [Task, Requests]
channels:
  title: By channel
  columns: [Channel, Requests]
waits:
  title: Waiting times
  columns: [Waiting for, Times, Half within, 9 in 10 within, Longest, "Never, or not yet"]
  note: By the clock, nights and weekends included.
  alert: "Cases that nobody has taken: {count:,}"
  rows:
    reply: The bot's reply
    case: Staff to take a case
    approval_asked: An approval
    outcome_asked: Staff to check a write
writes:
  title: Writes
  columns: [Task, Done, Failed, Unknown, Stopped by the recheck]
  empty: No write was attempted.
  note: A write changes another system, as a refund does. One that was unknown is counted again when it is settled.
unknown:
  title: Writes that are still unknown
  columns: [Confirmed, Task, Person, Reference]
  note: "In all: {unknown:,}, from any period. Each may or may not have happened: staff or the operator must say."
  alert: "Writes that may or may not have happened: {count:,}"
troubles:
  title: The latest failed and unknown writes
  columns: [When, Task, Outcome, Reference, Reason]
  note: "For the story of one, run: frontdesk log DESK REFERENCE"
  alert: "Writes that failed: {count:,}"
faults:
  title: Tasks that met a fault
  columns: [Task or call, Times, Latest, Its reason]
  note: A look-up failed, or a rule or a reply could not be worked out.
  alert: "Times that a task met a fault: {count:,}"
model:
  title: The model
  columns: [Figure, Value]
  empty: No model was used in this period.
articles:
  title: Articles to write
  columns: [Asked, Question, Also asked as, To do]
  write: Write one
  improve: Improve {article}
  empty: No question went unanswered.
  note: "Questions that found no answer, or whose answer did not help. Shown here: {shown:,} of {total:,}."
