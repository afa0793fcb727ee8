"""When staff are reminded of something that waits for them, and when the person can expect them."""

from datetime import datetime, timedelta

from babel.dates import format_date, get_timezone_location
from msgspec.structs import replace

from engine.messages import Content
from engine.session import Case, Chase, Review
from engine.turn import Turn
from tasks.hours import next_opening
from tasks.values import show_date

MAX_DOUBLINGS = 6  # the gap between reminders doubles this many times
CASE_LIFE = timedelta(days=14)  # without a word from staff, so that a forgotten case cannot mute the bot for ever


def start_chase(turn: Turn, team: str) -> Chase:
    return Chase(team, next_opening(turn.desk.profile, turn.now) or _next_reminder(turn, team, 0))


def lapse_time(turn: Turn) -> datetime:
    return (next_opening(turn.desk.profile, turn.now) or turn.now) + CASE_LIFE


def remind(turn: Turn, waiting: Case | Review, thread: str) -> None:
    """Send a reminder if one is due; or the question itself, if it never reached the team."""
    chase = waiting.chase
    if chase.due is None or chase.due > turn.now:
        return
    if opening := next_opening(turn.desk.profile, turn.now):
        chase.due = opening
        return
    if waiting.post:
        reminder = Content(waiting.content.heading or "", turn.staff_words("reminder"), loud=True)
        turn.tell_staff(chase.team, thread, reminder)
    else:
        answers = [intent for intent in turn.session.buttons.values() if intent.about == thread]
        buttons = turn.buttons([(turn.staff_words(f"button_{intent.do}"), intent) for intent in answers])
        waiting.post = turn.tell_staff(chase.team, thread, replace(waiting.content, buttons=buttons)).id
    turn.log("reminder", team=chase.team)
    chase.sent += 1
    chase.due = _next_reminder(turn, chase.team, chase.sent)


def when_back(turn: Turn) -> str:
    """When the team is back, or nothing during opening hours."""
    if (local := next_opening(turn.desk.profile, turn.now)) is None:
        return ""
    days = (local.date() - turn.today).days
    day = format_date(local, "EEEE", locale=turn.language) if days < 7 else show_date(local.date(), turn.language)
    zone = get_timezone_location(local, locale=turn.language, return_city=True)
    return turn.words("back_on" if days else "back_today", day=day, time=f"{local:%H:%M}", zone=zone)


def _next_reminder(turn: Turn, team: str, sent: int) -> datetime | None:
    profile = turn.desk.profile
    if team not in profile.teams:
        return None
    due: datetime = turn.now + profile.teams[team].remind_after * 2 ** min(sent, MAX_DOUBLINGS)
    return next_opening(profile, due) or due
