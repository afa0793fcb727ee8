"""Holding an `expect` step against what has happened."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from typing import Any

from bot.printable import one_line, spelled
from bot.scripts.stand_ins import CannedCaller
from engine.messages import Content
from engine.session import Session
from tasks.jsonio import dumps, loads
from tasks.script import Expect


@dataclass
class Answer:
    """What one step brought."""

    to_person: list[Content] = field(default_factory=list)
    to_staff: list[Content] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # the likely cause, if an expectation is not met


def folded(text: str) -> str:
    """Case and spacing do not count: nobody types the no-break space in "49,90 €"."""
    return " ".join(text.casefold().split())


def unmet(expect: Expect, answer: Answer, session: Session, caller: CannedCaller) -> list[str]:
    return [*_in_answer(expect, answer), *_in_session(expect, session), *_in_calls(expect, caller)]


def _in_answer(expect: Expect, answer: Answer) -> Iterator[str]:
    said, seen = (folded("\n".join(map(Content.plain, each))) for each in (answer.to_person, answer.to_staff))
    yield from (f"The answer does not say `{text}`." for text in expect.says if folded(text) not in said)
    yield from (f"The answer says `{text}`, and must not." for text in expect.never_says if folded(text) in said)
    yield from (f"Staff were not shown `{text}`." for text in expect.staff_sees if folded(text) not in seen)
    labels = [button.label for content in answer.to_person for button in content.buttons]
    for label in expect.buttons:
        if folded(label) not in map(folded, labels):
            yield f"The answer has no button `{label}`. It has: {', '.join(labels) or 'none'}."
    if expect.source is not None and expect.source not in answer.sources:
        yield f"The answer does not cite `{expect.source}`. It cites: {', '.join(answer.sources) or 'nothing'}."


def _in_session(expect: Expect, session: Session) -> Iterator[str]:
    form = session.form
    asked, card = (form.asked, form.card) if form else (None, None)
    if expect.asks is not None and expect.asks != asked:
        yield f"The bot should ask for `{expect.asks}`, but asks for {f'`{asked}`' if asked else 'no field'}."
    if expect.card is False and card:
        yield "No card should be open, but one is."
    elif expect.card not in (None, False) and card is None:
        yield "A card should be open, but none is."
    elif card and isinstance(expect.card, dict):
        yield from _differences("The card", expect.card, card.proposal.values)
    team = session.case.chase.team if session.case else None
    if expect.handed_to not in (None, team, team is not None):
        yield f"The case should be with {_team(expect.handed_to)}, but is with {_team(team)}."


def _team(name: str | bool | None) -> str:
    return f"`{name}`" if isinstance(name, str) else "a team" if name else "no team"


def _in_calls(expect: Expect, caller: CannedCaller) -> Iterator[str]:
    if expect.writes not in (None, caller.writes):
        yield f"The number of writes should be {expect.writes}, but is {caller.writes}."
    if expect.called is not None:
        last = next((request for request in reversed(caller.made) if request.call == expect.called), None)
        if last is None:
            yield f"`{expect.called}` has not been called."
        else:
            yield from _differences(f"`{expect.called}`", expect.with_ or {}, loads(dumps(last.arguments)))


def _differences(subject: str, wanted: Mapping[str, Any], found: Mapping[str, Any]) -> Iterator[str]:
    for name, value in wanted.items():
        if name not in found:
            yield f"{subject} has no `{name}`. It has: {', '.join(found) or 'nothing'}."
        elif not _matches(value, found[name]):
            yield f"{subject} should have {name} = {spelled(value)}, but has {one_line(spelled(found[name]))}."


def _matches(wanted: Any, found: Any) -> bool:
    """A map may leave keys out, and 20 is 20.00 whether it is held as a number or as text."""
    if isinstance(wanted, dict) and isinstance(found, dict):
        return all(name in found and _matches(value, found[name]) for name, value in wanted.items())
    if isinstance(wanted, list) and isinstance(found, list):
        return len(wanted) == len(found) and all(map(_matches, wanted, found, strict=True))
    if {type(wanted), type(found)} & {int, Decimal}:
        try:
            return Decimal(str(wanted)) == Decimal(str(found))
        except InvalidOperation:
            return False
    return bool(wanted == found)
