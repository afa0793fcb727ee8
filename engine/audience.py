"""Which tasks and articles a chat may be shown: only what everyone who can read it may see."""

from collections.abc import Collection

from engine.events import Person, Place
from engine.knowledge import Scope
from tasks.desk import Desk


def audiences_of(desk: Desk, person: Person, place: Place) -> list[frozenset[str]]:
    """For each kind of reader in the place, the audiences that they belong to."""
    readers = [] if person.outsider and place.private else [place.channel]
    if person.outsider or person.unverified or (place.outsiders and place.channel == "slack"):
        readers.append("slack_guests")
    audiences = desk.profile.audiences.items()
    return [frozenset(name for name, audience in audiences if reader in audience.channels) for reader in readers]


def is_for(named: Collection[str], readers: list[frozenset[str]]) -> bool:
    """Whether something marked `for:` these audiences is for every reader."""
    return not named or all(not reader.isdisjoint(named) for reader in readers)


def scope_for(desk: Desk, person: Person, place: Place) -> Scope:
    return _scope(desk, audiences_of(desk, person, place))


def scope_of(desk: Desk, audience: str) -> Scope:
    return _scope(desk, [frozenset([audience])])


def _scope(desk: Desk, readers: list[frozenset[str]]) -> Scope:
    if not desk.profile.audiences:
        return Scope(frozenset(desk.tasks), None)
    tasks = frozenset(name for name, task in desk.tasks.items() if is_for(task.for_, readers))
    return Scope(tasks, tuple(sorted(_shared([_folders(desk, reader) for reader in readers]))))


def _folders(desk: Desk, reader: frozenset[str]) -> set[str]:
    """A reader in no audience gets what every audience gets, provided that one of them is plainly the public."""
    audiences = desk.profile.audiences
    if reader:
        return {folder for name in reader for folder in audiences[name].articles}
    if not any("telegram" in each.channels and "slack" not in each.channels for each in audiences.values()):
        return set()
    return _shared([set(audience.articles) for audience in audiences.values()])


def _shared(folder_sets: list[set[str]]) -> set[str]:
    """The folders that lie within one of each set's."""
    return {
        folder
        for folder in set().union(*folder_sets)
        if all(any(f"{folder}/".startswith(f"{outer}/") for outer in folders) for folders in folder_sets)
    }
