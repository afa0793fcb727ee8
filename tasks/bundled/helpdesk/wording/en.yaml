# Any built-in sentence can be replaced. Here staff read "employee" where they would read "customer".
who_person: Employee
row_person: Employee
case_how: "Press Take to answer. Only the taker's messages go to the employee, except those that start with \"note:\". Everything else stays here."
case_taken: "{name} has this case. Their messages and files now go to the employee. Start with \"note:\" to keep one here. Everyone else's stay here."
case_handed_back: "{name} handed this back. The bot is answering again, and nothing written here reaches the employee."
case_queued_again: The employee needs a person again. Press Take to answer.
case_closed: Closed by {name}. Nothing written here reaches the employee any more.
person_erased: The employee had their data erased, so this is closed.
not_delivered: "Not delivered to the employee: {reason}"
approval_how: Only this team's approvers can decide. Nothing written here reaches the employee.
