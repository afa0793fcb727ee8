import asyncio
import random

import pytest
from sqlalchemy import select

from adapters.http import Api, Fetch, Http, Incoming
from bot.commands import upkeep
from bot.mistake import Mistake
from bot.store import erasure, history, people
from bot.store.tables import answers, metadata
from engine.messages import Content
from engine.session import Case, Chase
from tests.bot.bench import Bench, Puppet


class Forgetful(Puppet):
    async def do(self, result, events):
        await super().do(result, events)
        result.forget = events[0].text == "forget"
        if events[0].text == "case":
            result.session.case = Case("c", "p", Content(), Chase("support", None), events[0].at.replace(year=2099))


async def everything(service):
    """Every row, and for SQLite every byte on disk."""
    rows = repr([list(map(tuple, await service.db.read(select(table)))) for table in metadata.sorted_tables])
    files = [] if service.db.driver.shared else service.db.driver.path.parent.glob("frontdesk.db*")
    return rows + "".join(file.read_text("latin-1") for file in files)


async def test_a_person_who_asks_is_told_and_then_gone_from_every_conversation(bench):
    async with bench.running(Forgetful(), [Http()]) as service:
        api = Api(service.counter, bench.clock)
        await service.db.write(people.link("http:zelda", "account-zelda"))
        await api.exchange("one", Incoming("zelda", 1, "zelda's secret"))
        await api.exchange("one", Incoming("bob", 1, "words of bob"))
        assert await api.exchange("two", Incoming("zelda", 1, "forget")) == [Content("forget")]
        left = await everything(service)
    assert "zelda" not in left
    assert "words of bob" in left


async def test_the_operator_erases_a_person_from_a_live_files_bytes(tmp_path, monkeypatch):
    bench, chance = Bench(tmp_path / "frontdesk.db"), random.Random(0)
    monkeypatch.setenv("FRONTDESK_DATABASE_URL", f"sqlite:///{bench.database}")
    names = [f"person-{number}-" for number in range(300)]
    async with bench.running(Puppet()) as service:
        for _ in range(3):
            await bench.settle(*(bench.said(name * chance.randrange(1, 90), name) for name in names))
        # With this many, some have left copies in pages that deleting does not touch.
        await asyncio.gather(*(erasure.erase(service.db, f"slack:{name}") for name in names[2::2]))
        await asyncio.to_thread(upkeep.forget, tmp_path, f"slack:{names[0]}")
        left = await everything(service)
        with pytest.raises(Mistake, match="Nothing is stored"):
            await asyncio.to_thread(upkeep.forget, tmp_path, "slack:nobody")
    assert [name for name in names if name not in left] == names[::2]


async def test_idle_conversations_expire_unless_something_is_open(bench):
    async with bench.running(Forgetful(keep_conversations="30 days")) as service:
        await bench.settle(bench.said("stale words", "old"), bench.said("case", "waiting"))
        bench.clock.advance(days=2)
        await bench.say("fresh", "new")
        bench.clock.advance(days=29)
        await service.expire()
        kept = [conversation.session.person.name async for conversation in history.conversations(service.db)]
        rows = [await service.db.read(select(table)) for table in metadata.sorted_tables]
    assert kept == ["new", "waiting"]
    assert "stale words" not in repr(rows)


async def test_a_conversation_that_stays_in_use_loses_its_old_turns_and_carries_on(bench):
    async with bench.running(Forgetful(keep_conversations="30 days")) as service:
        for text in ("in March", "in April", "today"):
            bench.clock.advance(days=20)
            await bench.settle(ann := bench.said(text), waiting := bench.said("case", "waiting"))
        await service.expire()
        await bench.say("and on")
        kept, spared = [await history.conversation(service.db, each.conversation) for each in (ann, waiting)]
        rows = [await service.db.read(select(table)) for table in metadata.sorted_tables if table.name != "sessions"]
    assert [turn.letters[0].message.content.text for turn in kept.turns] == ["in April", "today", "and on"]
    assert len(spared.turns) == 3
    assert "in March" not in repr([list(map(tuple, each)) for each in rows])


async def test_old_polls_expire_though_their_conversation_goes_on_or_never_began(bench):
    async with bench.running(Puppet(keep_conversations="30 days"), [Http()]) as service:
        api = Api(service.counter, bench.clock)
        await api.exchange("one", Incoming("ann", 1, "hello"))
        for user in ("ann", "silent visitor"):
            await api.fetch("one", Fetch(user, "poll-1"))
        bench.clock.advance(days=20)
        await api.exchange("one", Incoming("ann", 2, "still here"))
        bench.clock.advance(days=11)
        await service.expire()
        assert len(await service.db.read(select(answers))) == 1
        assert await api.exchange("one", Incoming("ann", 2, "still here")) == [Content("still here")]


async def test_a_live_backup_is_whole_and_private(tmp_path, monkeypatch):
    bench, copy = Bench(tmp_path / "frontdesk.db"), tmp_path / "copy.db"
    monkeypatch.setenv("FRONTDESK_DATABASE_URL", f"sqlite:///{bench.database}")
    async with bench.running(Puppet()):
        await bench.say("one", key="1")
        await asyncio.to_thread(upkeep.backup, tmp_path, copy)
        with pytest.raises(Mistake, match="exists already"):
            await asyncio.to_thread(upkeep.backup, tmp_path, copy)
        await asyncio.to_thread(upkeep.backup, tmp_path, tmp_path)
    assert [dated.stat().st_size for dated in tmp_path.glob("frontdesk-2*.db")] == [copy.stat().st_size]
    assert copy.stat().st_mode & 0o777 == 0o600
    await carries_on(bench, copy)


async def test_a_database_moves_to_postgres_and_carries_on(tmp_path, postgres, monkeypatch):
    bench = Bench(tmp_path / "frontdesk.db")
    monkeypatch.setenv("FRONTDESK_DATABASE_URL", f"sqlite:///{bench.database}")
    async with bench.running(Puppet()):
        await bench.say("one", key="1")
        with pytest.raises(Mistake, match="already using"):
            await asyncio.to_thread(upkeep.move_to_postgres, tmp_path, postgres)
    await asyncio.to_thread(upkeep.move_to_postgres, tmp_path, postgres)
    with pytest.raises(Mistake, match="not empty"):
        await asyncio.to_thread(upkeep.move_to_postgres, tmp_path, postgres)
    await carries_on(bench, postgres)


async def carries_on(bench, database):
    bench.database = database
    async with bench.running(Puppet()) as service:
        await bench.say("one", key="1")
        await bench.settle(two := bench.said("two", key="2"))
        assert len((await history.conversation(service.db, two.conversation)).turns) == 2
    assert bench.channel.texts() == ["one", "two"]
