# The ticket is filed only after the employee confirms and somebody else approves.
title: Access request
description: The employee wants access to, or more rights in, a system, folder or tool.
for: [employees]

examples:
  - I need access to a system
  - can you give me permissions for the finance folder
  - please add me to the GitHub organisation
  - I'd like administrator rights in the CRM
  - grant me read access to the data warehouse
  - could I get an account on the analytics tool
  - I'm not allowed into the shared drive and I need to be
  - requesting edit rights for the wiki
  - make me an admin of our Jira project
  - I've changed teams and need their tools
  - can I be let into the production console
  - I want a licence for the design software

fields:
  system:
    type: text
    label: System
    ask: Which system do you need access to?
    hint: Its everyday name will do, such as the CRM or the finance drive.
  level:
    type: choice
    label: Level
    ask: What do you need to be able to do?
    options: {read: Read only, edit: Edit, admin: Admin}
    synonyms:
      read: [view, read-only, look at]
      edit: [write, editor, contribute]
      admin: [administrator, owner, superuser]
  purpose:
    type: text
    label: Needed for
    ask: What is the access for?
    hint: The approver reads this, so name the project or the job.

rules:
  - if: "true"                   # always; `level == "admin"` would let the lesser ones through
    needs_approval: it

action:
  call: create_ticket
  with:
    summary: "Grant {{ level }} access to {{ system | one_line | truncate(80) }}"
    category: access
    priority: normal
    details: "{{ request.summary }}"
    requester: "{{ user.email | default(user.id) }}"
  done: "Filed as {{ result.reference }}. IT will tell you when the access is ready."
