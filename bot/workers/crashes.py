"""An event that keeps crashing its turn is set aside without the engine's help, and whoever waits on it is told."""

from datetime import datetime, timedelta

from bot.notices import Operator
from bot.store import inbox, turns
from bot.store.database import Database
from bot.store.turns import Waiting
from engine.events import Pressed, Refused, Said, Settled
from engine.outcomes import Unknown

TIMER_PUT_OFF = timedelta(hours=1)


async def set_aside(db: Database, operator: Operator, waiting: Waiting, error: Exception, now: datetime) -> None:
    conversation, cause, [event] = waiting.conversation, type(error).__name__, waiting.events
    saving, apology, session = turns.keep(waiting, now, now + TIMER_PUT_OFF), None, waiting.session()
    if isinstance(event, Said | Pressed):
        apology = Refused(event.person, event.place, "crashed")
    elif isinstance(event, Settled) and session.person and session.place:
        apology = Refused(session.person, session.place, "unreported")
        if not isinstance(event.outcome, Unknown):  # which `frontdesk resolve` will settle again
            session.confirmed = [form for form in session.confirmed if form is not session.form_about(event.proposal)]
            saving = turns.save(waiting, session, now)
    record = turns.record(waiting, [{"kind": "crashed", "error": cause}], now)
    await db.insist(saving, *record, *([inbox.add(conversation, apology, now)] if apology else []))

    if isinstance(event, Settled):
        write, ended = event.proposal, type(event.outcome).__name__.lower()
        await operator.tell("outcome_crashed", proposal=write, outcome=ended, error=cause, conversation=conversation)
    else:
        await operator.tell("turn_crashed", about=f"crash {cause}", error=cause, conversation=conversation)
