"""Commands. No decider is asked about one."""

import re

from engine.acting import cancel
from engine.clarifying import menu
from engine.events import Said
from engine.forms.cards import close
from engine.forms.filling import offer_to_resume
from engine.forms.receipts import report_status
from engine.staff.cases import hand_off
from engine.turn import Turn
from engine.wording import simplify
from tasks import jsonio

COMMANDS = ("start", "help", "cancel", "new", "human", "status", "memory", "forget")

_SLASH = re.compile(r"\s*/([a-z_]+)(\s|$)", re.IGNORECASE)


def command_in(turn: Turn, said: Said) -> str | None:
    """Slack keeps slash commands for itself, so there the plain word is one, unless it answers a question."""
    if said.edited or said.files:
        return None
    if slash := _SLASH.match(said.text):
        return slash[1].lower()
    word = said.text.strip().lower()
    is_an_answer = any(simplify(label) == word for label in turn.session.last_buttons)
    return word if said.place.channel == "slack" and word in COMMANDS and not is_an_answer else None


async def obey(turn: Turn, command: str) -> None:
    session = turn.session
    turn.log("command", name=command if command in COMMANDS else "unknown")
    match command:
        case "start":
            turn.say(turn.greeting())
            if session.form and not session.form.card:
                offer_to_resume(turn, session.form)
        case "cancel" if not session.form and not session.awaiting_approval():
            turn.say(turn.words("nothing_to_cancel"))
        case "cancel":
            await cancel(turn)
        case "new":
            for form in list(session.forms):
                close(turn, form, "cancelled")
            session.history, session.memory, session.record, session.confusions = [], {}, None, 0
            turn.say(turn.words("fresh_start"))
        case "human":
            ask_for_person(turn)
        case "status":
            if not report_status(turn):
                turn.say(turn.words("no_requests"))
        case "memory":
            notes = (
                (key, value if isinstance(value, str) else jsonio.dumps(value)) for key, value in session.memory.items()
            )
            turn.say(turn.words("memory" if session.memory else "no_memory"), rows=tuple(notes))
        case "forget":
            forget = turn.option("forget", value=turn.now.isoformat(), label=turn.words("button_confirm"))
            turn.say(turn.words("forget_question"), [forget, turn.option("dismiss", label=turn.words("button_cancel"))])
        case _:
            show_help(turn)


def ask_for_person(turn: Turn) -> None:
    hand_off(turn, turn.staff_words("reason_asked"), list(turn.session.forms) if turn.desk.profile.teams else [])


def show_help(turn: Turn) -> None:
    slash = "" if turn.place.channel == "slack" else "/"
    unlisted = ("start", "help") if turn.desk.profile.teams else ("start", "help", "human")
    lines = [f"{slash}{name}: {turn.words(f'help_{name}')}" for name in COMMANDS if name not in unlisted]
    turn.say("\n".join([turn.words("help"), *lines]), menu(turn))
