description: Take the contact details from a note, then draft a follow-up email to that person.
steps:
  contact:
    task: contact_details
  email:
    goal: >
      Draft a short, friendly follow-up email from the note's author to the contact, in the note's language. Mention
      only what the note says, and promise nothing else. Leave out the author's private remarks, and leave the email
      unsigned. `to` is the contact's email address, or null if there is none.
    input: {contact: "{{ contact }}", note: "{{ input }}"}
    output_schema:
      type: object
      additionalProperties: false
      required: [to, subject, body]
      properties:
        to: {type: [string, "null"], format: email}
        subject: {type: string, minLength: 1, maxLength: 120}
        body: {type: string, minLength: 1}
