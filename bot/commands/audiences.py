"""Telling a desk's author why a task seems not to be there."""

from engine.audience import scope_for
from engine.events import Person, Place
from tasks.desk import Desk


def withheld(desk: Desk, user: str) -> str | None:
    """A note, if the channel of this user is in no audience of some task."""
    channel = user.partition(":")[0]
    offered = scope_for(desk, Person(user), Place(channel, user)).tasks
    if len(offered) == len(desk.tasks):
        return None
    advice = "`audiences` in desk.yaml says which channels get which."
    return f"note: `{channel}` gets {len(offered)} of this desk's {len(desk.tasks)} tasks. {advice}"
