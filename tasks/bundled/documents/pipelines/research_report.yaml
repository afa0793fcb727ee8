description: Research a question in the desk's articles, and on the web if the desk allows it, then write a report.
steps:
  collect:
    goal: >
      Search for facts that bear on the question in the input. Give each with the id of the search result or page that
      states it. If a search in other words finds nothing either, finish with no facts.
    split: 4
    actions: [search, read_page]
    output_schema:
      type: object
      additionalProperties: false
      required: [facts]
      properties:
        facts:
          type: array
          maxItems: 8
          items:
            type: object
            additionalProperties: false
            required: [fact, source]
            properties:
              fact: {type: string, minLength: 1}
              source: {type: string, format: source}
  analyse:
    goal: >
      As findings, say what the collected facts show about the question and where they conflict. As gaps, say what they
      leave open. Add no facts.
    input: {question: "{{ input }}", collected: "{{ collect }}"}
    actions: [compute]
    output_schema:
      type: object
      additionalProperties: false
      required: [findings, gaps]
      properties:
        findings:
          type: array
          items:
            type: object
            additionalProperties: false
            required: [finding, sources]
            properties:
              finding: {type: string, minLength: 1}
              sources: {type: array, minItems: 1, items: {type: string, format: source}}
        gaps: {type: array, items: {type: string, minLength: 1}}
  write:
    goal: >
      Write a short report that answers the question from the findings alone, in the question's language, and that says
      what is still unknown. `sources` lists the sources of the findings that you used.
    input: {question: "{{ input }}", analysis: "{{ analyse }}"}
    output_schema:
      type: object
      additionalProperties: false
      required: [title, report, sources]
      properties:
        title: {type: string, minLength: 1, maxLength: 120}
        report: {type: string, minLength: 1}
        sources: {type: array, items: {type: string, format: source}}
