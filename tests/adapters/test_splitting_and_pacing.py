import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.channel import TryLater
from adapters.pacing import Pace
from adapters.reception import Reception
from adapters.slack.markup import escaped_length
from adapters.splitting import cut, split, utf16_length
from engine.messages import Button, Content, Source

words = st.text("ab <&\n。😀", max_size=150)


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(words, words, words, words, st.sampled_from([utf16_length, escaped_length]))
def test_every_part_fits_and_only_blank_space_is_lost(heading, value, text, source, measure):
    content = Content(text, heading, (("Label", value),), (Source(source),), (Button("c.1", "Yes"),))
    parts = split(content, 60, measure)
    assert all(measure(part.plain()) <= 60 for part in parts)
    assert "".join("".join(part.plain() for part in parts).split()) == "".join(content.plain().split())
    assert [part.buttons for part in parts] == [()] * (len(parts) - 1) + [content.buttons]


def test_text_is_cut_between_paragraphs_rather_than_words():
    assert list(cut("one two three\n\nfour five six", 22)) == ["one two three\n\n", "four five six"]


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_a_burst_needs_no_wait_and_no_minute_holds_more_than_its_share():
    pace = Pace(20, 60, Clock())
    assert [pace.reserve("group") for _ in range(41)] == [0] * 20 + [60] * 20 + [120]
    assert pace.reserve("another group") == 0


def test_a_spare_token_is_never_borrowed_from_the_future():
    clock = Clock()
    pace = Pace(2, 10, clock)
    assert [pace.take_spare() for _ in range(5)] == [True, True, False, False, False]
    clock.now = 10
    assert pace.take_spare()


def test_idle_chats_take_no_memory():
    clock = Clock()
    pace = Pace(4, 4, clock)
    for chat in range(1_000):
        pace.reserve(str(chat))
    clock.now = 5
    pace.reserve("new")
    assert list(pace._returns) == ["new"]


async def test_pauses_grow_with_each_failure_obey_the_platform_and_reset_on_success():
    pauses = []
    outcomes = iter([TryLater("down")] * 9 + [None, TryLater("down"), TryLater("busy", 30), asyncio.CancelledError()])

    async def step():
        if error := next(outcomes):
            raise error

    async def sleep(seconds):
        pauses.append(seconds)

    reception = Reception("Telegram", sleep)
    with pytest.raises(asyncio.CancelledError):
        await reception.keep(step)
    assert pauses == [0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4, 10, 10, 0.1, 30]
    assert reception.trouble == "busy"
