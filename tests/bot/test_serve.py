"""`serve` and `chat` as real processes."""

import asyncio
import logging
import signal
import sys

import pytest

from bot.logs import Lines
from tests.bot.shop_desk import frontdesk, serving, write_desk
from tests.fakes.shop import Shop
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@pytest.fixture
async def shop():
    async with Shop() as shop:
        yield shop


@pytest.fixture
async def telegram():
    async with FakeTelegram(rates=False) as fake:
        yield fake


async def card_for(user, order, shop):
    shop.add_order(order, user.address)
    await user.say("I want a refund")
    await user.next_message("order number")
    await user.say(order)
    return await user.next_message(order)


async def test_a_refund_on_both_platforms_survives_a_kill_at_the_card(tmp_path, shop, telegram):
    async with FakeSlack(rates=False) as slack:
        desk, settings = write_desk(tmp_path), shop.environ | telegram.environ | slack.environ
        users = {"A-1001": telegram.user(42), "A-1002": slack.user(42)}
        async with serving(desk, **settings):
            cards = {user: await card_for(user, order, shop) for order, user in users.items()}
        async with serving(desk, FRONTDESK_LOG="debug", **settings) as server:
            await slack.connected()
            for user, card in cards.items():
                await user.press(card, "Confirm")
                await user.next_message("on its way")
                await card.until(lambda card=card: not card.buttons)
            assert (await server.client.get("/healthz")).status == 200

            (desk / "desk.yaml").write_text("nmae: Shop")
            assert "nmae" in (await server.logged("last good version"))["message"]
            write_desk(desk, greeting="Edited greeting")
            await server.logged("was reloaded")
            await users["A-1001"].say("/start")
            await users["A-1001"].next_message("Edited greeting")

            server.process.terminate()
            log = "".join(server.log) + (await server.process.communicate())[1].decode()
    assert (server.process.returncode, len(shop.writes)) == (0, 2)
    assert not [word for word in ("A-1001", "Traceback", shop.token, settings["TELEGRAM_BOT_TOKEN"]) if word in log]


async def test_a_second_worker_takes_over_from_a_stalled_one_and_does_not_repeat_its_write(
    tmp_path, shop, telegram, postgres
):
    desk, user = write_desk(tmp_path), telegram.user(42)
    settings = shop.environ | telegram.environ | {"FRONTDESK_DATABASE_URL": postgres, "FRONTDESK_TAKEOVER_SECONDS": "2"}
    async with serving(desk, **settings) as first:
        card = await card_for(user, "A-1001", shop)
        shop.fail("hang", after_work=True)
        await user.press(card, "Confirm")
        await shop.hanging.wait()
        async with serving(desk, **settings) as second:
            assert (await (await second.client.get("/healthz")).json())["channels"] == {"telegram": "standing by"}
            first.process.send_signal(signal.SIGSTOP)
            assert (await second.logged("A write ended"))["outcome"] == "unknown"
            await user.say("/start")
            await telegram.acknowledged()
            shop.recover()
            first.process.send_signal(signal.SIGCONT)
            await first.logged("database")
            health = await (await first.client.get("/healthz")).json()
    assert (health["channels"], health["backlog"]["unknown_writes"]["count"]) == ({"telegram": "standing by"}, 1)
    assert len(shop.writes) == 1


async def test_a_chat_carries_on_at_the_card_and_staff_can_be_played(tmp_path, shop):
    shop.add_order("A-1001", "terminal:ann")
    chat = ("chat", write_desk(tmp_path, greeting="Welcome", teams={"it": {"desk": "slack:C1"}}), "--user", "ann")
    status, first = await frontdesk(*chat, "--trace", stdin="I want a refund\nA-1001\n", **shop.environ)
    assert (status, shop.writes) == (0, [])
    assert all(words in first for words in ("Welcome", "[1] Confirm", "  · "))
    _, second = await frontdesk(*chat, stdin="1\n/human\n101\n/staff Hi, \x1b[2Jthis is Sam\n", **shop.environ)
    assert all(words in second for words in ("[1] Confirm", "R-501", "it │ [101] Take", "\nHi, \ufffd[2Jthis is Sam"))
    assert len(shop.writes) == 1


async def test_mistakes_are_explained_without_a_traceback(tmp_path):
    desk = write_desk(tmp_path, teams={"it": {"desk": "slack:C1"}})
    (team_status, team), (folder_status, folder) = await asyncio.gather(
        frontdesk("serve", desk), frontdesk("chat", tmp_path / "missing")
    )
    assert (team_status, folder_status) == (1, 1)
    assert "SLACK_BOT_TOKEN is not set" in team
    assert "Traceback" not in team + folder


def test_a_log_line_holds_neither_a_secret_nor_an_errors_text():
    try:
        raise ValueError("what a person wrote")
    except ValueError:
        record = logging.makeLogRecord({"msg": "GET /bot123:SECRET/getMe", "exc_info": sys.exc_info()})
    line = Lines(["123:SECRET"], structured=True, error_text=False).format(record)
    assert "ValueError" in line
    assert "SECRET" not in line
    assert "a person wrote" not in line
