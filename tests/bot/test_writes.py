import asyncio

import pytest

from bot.commands import upkeep
from bot.mistake import Mistake
from bot.store import effects, turns
from engine.events import Place
from tests.bot.bench import STAFF_CHAT
from tests.bot.shop_desk import agent_for, write_desk
from tests.fakes.shop import Shop


@pytest.fixture
async def shop():
    async with Shop() as shop:
        shop.add_order("A-1001", "slack:ann")
        yield shop


@pytest.fixture
def run(bench, shop, tmp_path):
    return lambda **profile: bench.running(agent_for(write_desk(tmp_path / "desk", **profile), shop, bench.clock))


async def confirmation(bench, place=None):
    await bench.say("I want a refund for A-1001", place=place)
    return bench.pressed(bench.channel.last(place.chat if place else "ann").buttons[0].id, place=place)


async def test_a_double_press_after_a_restart_writes_once(bench, shop, run):
    async with run():
        press = await confirmation(bench)
    async with run():
        await bench.settle(press, press, bench.pressed(press.event.button))
    assert len(shop.writes) == 1
    assert sum("R-501" in text for text in bench.channel.texts()) == 1


async def test_two_cards_for_one_order_are_rechecked_one_after_the_other(bench, shop, run):
    async with run():
        elsewhere = Place("slack", "second device")
        await bench.settle(await confirmation(bench), await confirmation(bench, elsewhere))
    assert len(shop.writes) == 1


async def test_an_outcome_that_cannot_be_reported_leaves_nobody_waiting(bench, shop, run, monkeypatch):
    monkeypatch.setattr("engine.agent.settle", None)
    async with run(teams={"support": {"desk": STAFF_CHAT.address}}) as service:
        await bench.settle(press := await confirmation(bench))
        assert not (await turns.load(service.db, press.conversation, bench.clock())).session().busy
    assert len(shop.writes) == 1
    assert "don't send it again" in bench.channel.texts()[-1]
    assert "ended as done" in bench.channel.texts("STAFF")[-1]


async def cut_off_while_sending(bench, shop, service, after_work):
    shop.fail("hang", after_work=after_work)
    async with service:
        await bench.send(await confirmation(bench))
        await shop.hanging.wait()


@pytest.mark.parametrize(("happened", "answer"), [(True, "It went through"), (False, "Send again")])
async def test_a_write_that_a_crash_cut_off_is_left_to_staff(bench, shop, run, happened, answer):
    teams = {"support": {"desk": STAFF_CHAT.address}}
    await cut_off_while_sending(bench, shop, run(teams=teams), happened)
    async with run(teams=teams) as service:
        await bench.settle()
        assert (len(shop.writes), len(await effects.unknown(service.db))) == (1, 1)
        await bench.press(answer, "sam", "STAFF", STAFF_CHAT)
        await bench.press(answer, "sue", "STAFF", STAFF_CHAT)
        assert await effects.unknown(service.db) == []
    assert (len(shop.writes), len(shop.refunds)) == (1 if happened else 2, 1)


async def test_with_no_team_the_operator_resolves_it_beside_the_server(bench, shop, run, tmp_path, capsys, monkeypatch):
    url = bench.database if isinstance(bench.database, str) else f"sqlite:///{bench.database}"
    monkeypatch.setenv("FRONTDESK_DATABASE_URL", url)
    await cut_off_while_sending(bench, shop, run(), after_work=False)
    async with run():
        await bench.settle()
        await asyncio.to_thread(upkeep.resolve, tmp_path, None, False, False)
        proposal, *listed = capsys.readouterr().out.split()
        assert "slack:ann" in listed
        await asyncio.to_thread(upkeep.resolve, tmp_path, proposal, False, True)
        await bench.settle()
        with pytest.raises(Mistake, match="No write"):
            await asyncio.to_thread(upkeep.resolve, tmp_path, proposal, False, True)
    assert len(shop.refunds) == 1
    assert "R-501" in bench.channel.texts()[-1]
