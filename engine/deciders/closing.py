"""From a step in which the model speaks, to the decision that code will carry out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from engine.actions.action import Found
from engine.deciders import decisions
from engine.deciders.decisions import Decision, Heard
from engine.deciders.prose import emails_in, is_drawn_from, tidy, without_claims, without_source_lines
from engine.step import Step
from engine.turn import Turn

MAX_OPTIONS = 8
OPTION_CHARS = 60
REASON_CHARS = 500


@dataclass(frozen=True, slots=True)
class Seen:
    """What the model had to go on in this turn."""

    passages: Sequence[str]
    read: Mapping[str, str]  # by action
    found: Mapping[str, Found]
    looked_up: bool  # whether one of the desk's own calls returned something
    said: Sequence[str]

    def sources(self) -> Iterator[str]:
        """The texts whose links the model may repeat. Of the person's own, that is their email addresses."""
        yield from (*self.passages, *self.read.values(), *(each.url or "" for each in self.found.values()))
        yield from (email for text in self.said for email in emails_in(text))

    def cited(self, names: Sequence[str]) -> tuple[Found, ...]:
        """Those that were really retrieved, whether the model names them by id, link or title."""
        known = {name: each for each in self.found.values() for name in (each.title, each.url)} | dict(self.found)
        meant = (known.get(name) or known.get(name.strip("[] ").removesuffix(".md")) for name in names)
        return tuple(dict.fromkeys(filter(None, meant)))


def closing(turn: Turn, heard: Heard, step: Step, seen: Seen) -> Decision:
    params = step.params
    match step.action:
        case "cancel_task":
            return decisions.Cancel()
        case "handoff":
            reason = tidy(params["reason"], seen.sources())[:REASON_CHARS]
            return decisions.HandOff(reason, params.get("team"), bool(params.get("urgent")))
        case "need_more_input":
            words = turn.words("need_more") + "".join(f"\n• {each}" for each in params["missing"])
        case _:
            words = params["answer" if step.action == "finish" else "question"]

    text = without_source_lines(tidy(words, seen.sources()), turn.words("source", title="").strip())
    if (honest := without_claims(text, turn.wording, seen.passages, seen.looked_up)) != text:
        return decisions.FalseClaim(tidy(honest, seen.sources()))  # what is left may have joined up into a link
    if step.action == "finish":
        return _answer(turn, heard, step, seen, text) if text else decisions.NoAnswer()
    return decisions.Question(text, _options(turn, params.get("options") or (), seen))


def _answer(turn: Turn, heard: Heard, step: Step, seen: Seen, text: str) -> Decision:
    """Words that rest on nothing are shown with the offer of staff, and the question counts as unanswered."""
    if (cited := seen.cited(step.params.get("sources") or ())) or seen.looked_up:
        return decisions.Reply(text, cited)
    if step.params.get("small_talk") or "compute" in seen.read or turn.wording.small_talk(heard.text):
        return decisions.SmallTalk(text)
    if is_drawn_from(text, [*seen.passages, *([seen.read["read_page"]] if "read_page" in seen.read else [])]):
        return decisions.Reply(text)
    if (step.memory or turn.session.form) and not turn.wording.is_question(heard.text):
        return decisions.SmallTalk(text)
    return decisions.NoAnswer(text)


def _options(turn: Turn, options: Sequence[str], seen: Seen) -> tuple[str, ...]:
    """Never Confirm, which would pass a question off as a card."""
    labels = dict.fromkeys(tidy(option, seen.sources())[:OPTION_CHARS] for option in options[: 2 * MAX_OPTIONS])
    taken = ("", turn.words("button_confirm").casefold())
    return tuple(label for label in labels if label.casefold() not in taken)[:MAX_OPTIONS]
