"""The whole service, mostly as real `serve` and `chat` processes."""

import asyncio
import logging
import signal
import sys

import pytest

from bot.assembly import utc_now
from bot.logs import Lines
from bot.service import running
from tests.bot.shop_desk import agent_for, write_desk
from tests.fakes.inbox import adapter_for
from tests.fakes.platform import Attachment
from tests.fakes.serving import Serve, frontdesk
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
        async with Serve(desk, **settings) as server:
            cards = {user: await card_for(user, order, shop) for order, user in users.items()}
            # A card that is not yet recorded as sent would be sent again, and only that copy rewritten.
            while (await (await server.client.get("/healthz")).json())["backlog"]["messages"]["count"]:
                pass
        async with Serve(desk, FRONTDESK_LOG="debug", **settings) as server:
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

            assert await server.stop() == 0
    log = "".join(server.log)
    assert len(shop.writes) == 2
    assert not [word for word in ("A-1001", "Traceback", shop.token, settings["TELEGRAM_BOT_TOKEN"]) if word in log]


@pytest.mark.parametrize("staff_on_slack", [True, False])
async def test_staff_on_one_platform_answer_a_customer_on_the_other(tmp_path, shop, telegram, staff_on_slack):
    async with FakeSlack(rates=False) as slack:
        customers, office = (telegram, slack) if staff_on_slack else (slack, telegram)
        user, room = customers.user(42), office.room()
        staff = office.user(7, room)
        agent = agent_for(write_desk(tmp_path, teams={"it": {"desk": room.address}}), shop, utc_now)
        async with running(agent, tmp_path / "db", [adapter_for(telegram), adapter_for(slack)]):
            await slack.connected()
            await user.say("I want to talk to a person")
            case = await room.next_message()
            await staff.press(case, "Take")
            await room.next_message("has this case")
            await staff.say("note: third claim", under=case)
            await staff.say("Here is the label", under=case, file=Attachment("label.pdf", b"%PDF"))
            await user.chat.changed.until(lambda: user.chat.messages[-1].file)
            await user.say("thanks!")
            await room.next_message("thanks!", under=case)
    assert [message.file.data for message in user.chat.messages if message.file] == [b"%PDF"]
    assert [message.text for message in user.chat.messages if "label" in message.text or "claim" in message.text] == [
        "Here is the label"
    ]


async def test_a_second_worker_takes_over_from_a_stalled_one_and_does_not_repeat_its_write(
    tmp_path, shop, telegram, postgres
):
    desk, user = write_desk(tmp_path), telegram.user(42)
    settings = shop.environ | telegram.environ | {"FRONTDESK_DATABASE_URL": postgres, "FRONTDESK_TAKEOVER_SECONDS": "2"}
    async with Serve(desk, **settings) as first:
        card = await card_for(user, "A-1001", shop)
        shop.fail("hang", after_work=True)
        await user.press(card, "Confirm")
        await shop.hanging.wait()
        async with Serve(desk, **settings) as second:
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
