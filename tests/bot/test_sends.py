import asyncio

import pytest

from adapters.channel import Moved, TryLater, Undeliverable
from bot.store.database import Unavailable
from bot.workers.courier import PAUSES
from engine.events import File, Said, StaffSaid, Undelivered
from engine.messages import Content, Post, Rewrite, StaffPost, StaffThread, new_id
from tests.bot.bench import STAFF_CHAT, Puppet

CASE = StaffThread(STAFF_CHAT.address, "case")
PHOTO = (File("slack", "1", "photo", "label.jpg"),)


class Sender(Puppet):
    """Answers each message with the next list of messages. `to` is the person's place."""

    def __init__(self, *scripts):
        super().__init__()
        self.scripts = list(scripts)

    async def do(self, result, events):
        if isinstance(events[0], Said):
            result.messages += self.scripts.pop(0)(result.session.place)


def post(to, text, **details):
    return (StaffPost if to is CASE else Post)(details.pop("id", new_id()), to, Content(text), **details)


async def test_a_failed_part_is_retried_in_order_and_earlier_parts_are_not_resent(bench):
    bench.channel.faults = {"b": [TryLater("busy"), TryLater("busy")], "c": [asyncio.Event()]}
    async with bench.running(Sender(lambda to: [post(to, "a|b|c"), post(to, "d")])):
        await bench.send(bench.said("go"))
        await bench.channel.changed.until(lambda: len(bench.channel.sent) == 2)
        await bench.service.db.write()
    async with bench.running(Puppet()):
        await bench.settle()
    assert bench.channel.texts() == ["a", "b", "c", "d"]


async def test_a_blocked_chat_delays_no_other(bench):
    bench.channel.faults = {"stuck": [asyncio.Event()]}
    async with bench.running(Sender(lambda to: [post(CASE, "stuck"), post(to, "free")])):
        await bench.send(bench.said("go"))
        await bench.channel.changed.until(lambda: bench.channel.texts() == ["free"])


async def test_what_cannot_be_delivered_is_parked_and_reported_and_the_rest_goes_on(bench):
    bench.channel.faults = {"refused": [Undeliverable("blocked")], "never": [TryLater("down")] * 9}
    script = Sender(lambda to: [post(to, "refused", id="1"), post(to, "never", id="2"), post(to, "fine")])
    async with bench.running(script):
        await bench.say("go")
    assert bench.channel.texts() == ["fine"]
    assert script.events[1:] == [Undelivered("1", "blocked"), Undelivered("2", "down")]
    assert len(bench.channel.faults["never"]) == 5


@pytest.mark.parametrize(
    ("failure", "attempts"), [(TryLater("slow down", after=1), 127), (TryLater("no answer", may_have_arrived=True), 15)]
)
async def test_a_send_gets_an_hour_and_few_attempts_if_each_may_arrive(bench, monkeypatch, failure, attempts):
    async def rest(seconds):
        waits.append(seconds)
        return True

    waits, bench.channel.faults = [], {"go": [failure] * 1000}
    async with bench.running(Puppet()) as service:
        service.courier.pauses = PAUSES
        monkeypatch.setattr(service.jobs, "rest", rest)
        await bench.say("go")
    assert (len(waits) + 1, round(sum(waits) / 3600)) == (attempts, 1)
    assert min(waits) >= (failure.after or 0)


async def test_a_file_that_cannot_be_copied_is_reported_and_the_relay_is_not_marked(bench):
    script = Sender(
        lambda to: [
            post(to, "with photo", files=PHOTO, relays=(STAFF_CHAT, "1")),
            post(to, "plain", relays=(STAFF_CHAT, "2")),
            post(CASE, "case", files=PHOTO),
        ]
    )
    async with bench.running(script):
        await bench.say("go")
    assert bench.channel.marked == ["2"]
    assert "label.jpg" in script.events[1].reason
    assert "label.jpg could not be copied" in bench.channel.texts("STAFF")[1]


async def test_a_thread_opens_once_and_a_rewrite_finds_its_message_after_a_restart(bench):
    async with bench.running(Sender(lambda to: [post(CASE, "opening", id="card")])):
        await bench.say("go")
    later = Sender(lambda to: [Rewrite("card", Content("closed")), Rewrite("gone", Content("?")), post(CASE, "more")])
    async with bench.running(later):
        await bench.say("go")
    (_, opening, _), (place, _, _) = bench.channel.sent
    assert place.thread == opening
    assert bench.channel.rewrites == {opening: Content("closed")}


async def test_a_chat_that_moved_is_remembered_for_sending_and_for_staff_replies(bench):
    bench.channel.faults = {"opening": [Moved("NEW")]}
    async with bench.running(Sender(lambda to: [post(CASE, "opening")])):
        await bench.say("go")
    async with bench.running(agent := Sender(lambda to: [post(CASE, "more")])):
        await bench.say("go")
        await bench.say("hi", "sam", bench.channel.sent[-1][0], addressed=False)
    assert bench.channel.texts("NEW") == ["opening", "more"]
    assert isinstance(agent.events[-1], StaffSaid)


async def test_a_message_that_went_out_is_not_sent_again_while_the_disk_is_full(bench, monkeypatch):
    async with bench.running(Sender(lambda to: [post(to, "once")])) as service:
        write, failures = service.db.write, [Unavailable("the disk is full")]

        async def full_after_sending(*changes):
            if bench.channel.sent and failures:
                raise failures.pop()
            await write(*changes)

        monkeypatch.setattr(service.db, "write", full_after_sending)
        await bench.say("go")
    assert (bench.channel.texts(), failures) == (["once"], [])
