import asyncio
from datetime import timedelta

from bot.store import history
from bot.workers.turns import MAX_RERUNS
from engine.events import File, Woke
from engine.messages import Content
from engine.session import Case, Chase
from tests.bot.bench import Bench, Puppet


class Slow(Puppet):
    def __init__(self, **profile):
        super().__init__(**profile)
        self.go = asyncio.Event()

    async def do(self, result, events):
        await self.go.wait()
        await super().do(result, events)

    async def began(self, turns):
        await self.changed.until(lambda: len(self.turns) >= turns)


async def test_a_redelivered_message_is_answered_once_even_after_a_restart(bench):
    for _ in range(2):
        async with bench.running(Puppet()):
            await bench.say("hello", key="update 500")
            await bench.say("hello", key="update 500")
    assert bench.channel.texts() == ["hello"]


async def test_a_message_whose_turn_was_cut_off_is_answered_after_a_restart(bench):
    async with bench.running(agent := Slow()):
        await bench.send(bench.said("hello"))
        await agent.began(1)
    async with bench.running(Puppet()):
        await bench.channel.changed.until(lambda: bench.channel.sent)
    assert bench.channel.texts() == ["hello"]


async def test_stopping_lets_a_running_turn_finish_and_send(bench):
    async with bench.running(agent := Slow(), drain=5) as service:
        await bench.send(bench.said("hello"))
        await agent.began(1)
        stopping = asyncio.create_task(service.jobs.stopping.wait())
        stopping.add_done_callback(lambda _: agent.go.set())
    assert bench.channel.texts() == ["hello"]


async def test_a_new_message_drops_the_turn_and_both_are_answered_in_the_order_sent(bench):
    async with bench.running(agent := Slow()):
        await bench.send(bench.said("second"))
        await agent.began(1)
        await bench.send(bench.said("first", at=bench.clock() - timedelta(seconds=1)))
        await agent.began(2)
        agent.go.set()
        await bench.settle()
    assert bench.channel.texts() == ["first second"]


async def test_a_press_or_a_redelivery_waits_for_the_running_turn(bench):
    async with bench.running(agent := Slow()):
        await bench.send(hello := bench.said("hello"))
        await agent.began(1)
        await bench.send(hello, bench.pressed("x"))
        await bench.send(hello)
        agent.go.set()
        await bench.settle()
    assert [len(turn) for turn in agent.turns] == [1, 1]


async def test_a_flood_cannot_put_its_answer_off_for_ever(bench):
    async with bench.running(agent := Slow()):
        for number in range(MAX_RERUNS + 1):
            await bench.send(bench.said("a"))
            await agent.began(number + 1)
        await bench.send(bench.said("b"))
        agent.go.set()
        await bench.settle()
    assert bench.channel.texts() == [" ".join("a" * (MAX_RERUNS + 1)), "b"]


async def test_a_burst_is_thought_about_at_once_and_answered_when_it_ends(bench):
    async with bench.running(agent := Puppet(burst_wait="1 hour")):
        await bench.send(bench.said("my order"))
        await agent.changed.until(lambda: agent.turns)
        await bench.say("/human")
    assert bench.channel.texts() == ["my order /human"]


async def test_an_album_is_one_turn_even_with_no_burst_wait(bench):
    photo = (File("slack", "1", "photo", "photo.jpg"),)
    async with bench.running(agent := Puppet()):
        await bench.send(bench.said("broken", files=photo))
        await agent.changed.until(lambda: agent.turns)
        await bench.say("see", files=photo, received=bench.clock() - timedelta(seconds=1))
    assert bench.channel.texts() == ["broken see"]


async def test_only_the_message_that_crashes_is_set_aside_and_the_operator_is_told_once(bench, caplog):
    class Fragile(Puppet):
        async def do(self, result, events):
            if any(getattr(event, "text", "") == "poison" for event in events):
                raise ValueError("poison")
            await super().do(result, events)

    async with bench.running(Fragile()):
        await bench.settle(bench.said("before"), bench.said("poison"), bench.said("after"))
        await bench.say("poison", who="bob")
    assert bench.channel.texts() == ["before", "after crashed"]
    assert bench.channel.texts("bob") == ["crashed"]
    [told] = bench.channel.texts("STAFF")
    assert "ValueError" in told


async def test_a_timer_survives_a_restart_and_is_in_the_record(bench):
    class Timed(Puppet):
        async def do(self, result, events):
            case = Case("c", "p", Content(), Chase("support", None), bench.clock() + timedelta(hours=1))
            result.session.case = None if events == [Woke()] else case

    async with bench.running(Timed()):
        await bench.settle(hello := bench.said("hello"))
    async with bench.running(agent := Timed()) as service:
        bench.clock.advance(minutes=59)
        await bench.settle()
        assert agent.turns == []
        bench.clock.advance(minutes=1)
        await bench.settle()
        assert agent.turns == [[Woke()]]
        assert (await history.conversation(service.db, hello.conversation)).turns[-1].events == [Woke()]


async def test_the_record_holds_what_was_said_and_sent_and_nothing_stays_in_memory(bench):
    async with bench.running(Puppet()) as service:
        await asyncio.gather(*(bench.say("one", who=f"p{number}") for number in range(30)))
        bench.clock.advance(seconds=1)
        await bench.say("two", who="p7")
        latest, *others = [conversation async for conversation in history.conversations(service.db)]
        assert service.jobs.tasks() == []
    assert (latest.session.person.id, len(others)) == ("slack:p7", 29)
    told = [(turn.events[0].text, turn.letters[0].message.content.text, turn.letters[0].state) for turn in latest.turns]
    assert told == [("one", "one", "sent"), ("two", "two", "sent")]


async def test_two_workers_answer_each_message_once_and_in_order(postgres):
    one, two = Bench(postgres), Bench(postgres)
    two.channel = one.channel

    async def talk(who):
        for number, worker in enumerate((one, two, two, one)):
            await worker.send(one.said(str(number), who))

    async with one.running(Puppet()), two.running(Puppet()):
        await asyncio.gather(*(talk(f"p{number}") for number in range(60)))
        await asyncio.gather(one.settle(), two.settle())
    assert {" ".join(one.channel.texts(f"p{number}")) for number in range(60)} == {"0 1 2 3"}
