"""What somebody who cannot program probably meant by a condition or template that does not parse."""

import re

_SLIPS = [  # the first that fits is the likely cause
    ("[“”‘’]", "Use straight quotes (\" or '), not curly ones."),
    (r"=>|=<|<>|[≥≤≠]|[<>!] =", "Write >=, <= or !=."),
    ("[\uff01-\uff5e]", "Retype its full-width signs and digits as plain ones."),
    (r"&|\|\||\b(AND|OR|NOT|And|Or|Not)\b", "Write `and`, `or` and `not`, in small letters."),
    (r"[$€£¥]|\d ?[A-Z]{3}\b|\d ?(days?|euros?|dollars?)\b", "Write a bare number, with no currency or unit."),
    (r"[<>=] *\d+[, '\u00a0]\d", "Write a number as 1250.50: no separator for thousands, and a point for decimals."),
    (r'(?<![=!<>])=(?!=)|\bis (not )?["\d]', "Write == to compare, or != for `is not`."),
    (r"([<>=+*/-]|\band|\bor) *$", "Something is missing at the end."),
    (r"^ *\w+ +\w+ *$", "A name has no spaces: write it as order_id is written."),
]
_TEXT = re.compile(r"\"[^\"]*\"|(?<!\d)'[^']*'")
_PLACEHOLDER = re.compile(r"\{[{%](.*?)[%}]\}", re.S)


def likely_slip(source: str) -> str | None:
    """Only code is looked at: never the text in quotes, or around a placeholder."""
    parts = _PLACEHOLDER.findall(source) if "{{" in source or "{%" in source else [source]
    code = [_TEXT.sub('""', part) for part in parts]
    return next((advice for pattern, advice in _SLIPS if any(re.search(pattern, each) for each in code)), None)
