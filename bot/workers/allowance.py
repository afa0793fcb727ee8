"""How much one person may send: a limit on each message, and on messages a minute."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cachetools import LRUCache

from adapters.channel import Arrival
from engine.agent import Agent
from engine.events import Said

MAX_TEXT_CHARS = 40_000  # the longest message that Slack carries
CHARS_A_MESSAGE = 2_000  # a longer one counts as several against a person's limit: reading it costs as much
PEOPLE_REMEMBERED = 2_000


@dataclass
class Allowance:
    agent: Callable[[], Agent]
    # For each person, when each message of the last minute was sent, by a hash of its key.
    _recent: LRUCache[str, dict[int, float]] = field(default_factory=lambda: LRUCache(PEOPLE_REMEMBERED))

    def admits(self, arrival: Arrival) -> bool:
        """Count it against the person's limit, by when it was sent: a backlog is no flood, and a repeat counts once."""
        sent, key = arrival.event.at.timestamp(), hash(arrival.key)
        recent = self._recent.setdefault(arrival.event.person.id, {})
        while recent and sent - recent[oldest := next(iter(recent))] >= 60:
            del recent[oldest]
        if key not in recent and len(recent) >= self.agent().desk.profile.limits.messages_a_minute:
            return False
        for part in range(_weight(arrival)):
            recent.setdefault(key + part, sent)
        return True


def _weight(arrival: Arrival) -> int:
    """How many messages it counts as. One that is too long is never read."""
    length = len(arrival.event.text) if isinstance(arrival.event, Said) else 0
    return 1 + length // CHARS_A_MESSAGE if length <= MAX_TEXT_CHARS else 1
