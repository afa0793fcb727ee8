# What a model reads about its actions, and from them.
actions:
  search:
    description: Search the help articles, and the web where the desk allows it.
    parameters:
      type: object
      properties:
        query: {type: string, minLength: 1, maxLength: 500}
        max_results: {type: integer, minimum: 1}
      required: [query]
  read_page:
    description: Read an article by its id, or a link that a search returned. `page` reads on in a long one.
    parameters:
      type: object
      properties:
        url: {type: string, minLength: 1, maxLength: 2000}
        page: {type: integer, minimum: 1}
      required: [url]
  compute:
    description: Exact arithmetic, such as `round(19.99 * 3 * 0.85, 2)`, `2025-03-01 + 30 days` or `today - 2025-03-01`.
    parameters:
      type: object
      properties:
        expression: {type: string, minLength: 1, maxLength: 500}
      required: [expression]

unknown: There is no action "{name}". The actions are {names}.
invalid: "The parameters do not fit: {problem}"
repeated: You already ran exactly this. Use its result, or try something different.
used_up: "{name} may run {limit} times for one request, and has. Answer with what you have, or offer staff."
timeout: "{name} did not finish in {seconds:g} seconds."
failed: "{name} failed."

nothing_found: Nothing was found. Try other words, or say that you do not know.
web_failed: The web search failed, so only articles were searched.

no_article: There is no article "{id}". Use an id that a search returned.
part: "{title} (page {page} of {pages})"
no_such_page: It has only {pages} page(s).
host_refused: That address may not be read. Read an article, or a link that a search returned.
address_refused: That address is on a private network, and may not be read.
redirects: The page redirects too many times.
status: The page answered with HTTP {code}.
unreachable: The page could not be reached.
too_big: The page is larger than {megabytes} MB.
not_text: That is not a web page or plain text.
no_text: The page has no readable text.

not_arithmetic: >-
  That cannot be computed. Use numbers without separators or units, + - * / // % **, comparisons, round, abs, min, max,
  dates as YYYY-MM-DD, today, weekday(date), and spans such as 3 days, 2 weeks, 6 months or 1 year.
percent: Write a percentage as a fraction, such as 80 * 15 / 100.
out_of_range: The result is too large, too small or undefined.
by_zero: That divides by zero.
no_such_date: There is no date {text}.
rounded: "{number} (rounded)"
days: "{days} days"
