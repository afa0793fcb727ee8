"""What must not be kept is looked for everywhere: the files' bytes, logs, prompts, staff's chats and the shop."""

import sqlite3
from contextlib import closing

import pytest

from bot.finished import FinishedWork
from tests.fakes.model import Fault
from tests.fakes.platform import Attachment
from tests.fakes.serving import KEY, frontdesk
from tests.promises.world import OPENINGS

CARD, PASSWORD, API_KEY = "4111 1111 1111 1111", "Tr0ub4dor&3", "sk-proj-Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4z"
TRACKING = "9400111899223197428490"
ZELDA = 987654321


def on_disk(world):
    return "".join(file.read_text("latin-1") for file in world.desk.rglob("*") if file.is_file())


def tokens(world):
    return [world.telegram.token, world.slack.bot_token, world.slack.app_token, world.shop.token, world.model.key, KEY]


def leaks(secrets, **places):
    return [(place, secret) for place, text in places.items() for secret in secrets if secret in str(text)]


async def test_cards_passwords_and_tokens_reach_no_file_log_prompt_staff_post_or_ticket(world):
    server = await world.serve(FRONTDESK_LOG="debug")
    careless = f"my card is {CARD}, my password is {PASSWORD} and the key {API_KEY}, tracking {TRACKING}"
    for user in (world.telegram.user(42), world.slack.user(42)):
        user.fake.fail("sendMessage" if user.fake is world.telegram else "chat.postMessage", "5xx")
        world.model.will(Fault(500, {"error": {"message": f"bad key {world.model.key}"}}))
        message = await user.say(f"{OPENINGS['ticket']}, {careless}", file=Attachment(f"{CARD}.txt", b"a receipt"))
        await user.next_message("order number")
        await user.edit(message, f"{OPENINGS['ticket']} with A-1001, {careless}")
        await user.press(await user.next_message("A-1001"), "Confirm")
        await user.next_message("is open")

        world.shop.fail(401, body={"error": f"bad token {world.shop.token}"})
        await user.press(await world.card_for(user, "A-1002"), "Confirm")
        await user.next_message("did not go through")
        await user.say(careless)
    message = {"user": "api", "message_id": 1, "name": CARD, "text": careless}
    assert (await server.client.post("/v1/conversations/c/messages", json=message)).status == 200
    await world.idle()

    chats = [chat for platform in world.platforms.values() for chat in platform.chats.values()]
    places = {
        "files": on_disk(world),
        "logs": server.log,
        "prompts": world.model.requests,
        "chats": [post.text for chat in chats for post in chat.messages],
        "uploads": world.slack.calls["files.getUploadURLExternal"],
        "tickets": world.shop.tickets,
        "monitoring": [await (await server.client.get(path)).text() for path in ("/healthz", "/metrics")],
    }
    assert leaks([CARD, CARD.replace(" ", ""), PASSWORD, API_KEY, *tokens(world)], **places) == []
    assert [place for place, _ in leaks([TRACKING], **places)] == ["files", "prompts", "chats", "tickets"]
    assert {file.stat().st_mode & 0o077 for file in world.database.parent.glob("*.db*")} == {0}


async def test_tokens_that_are_refused_appear_in_no_output(world):
    wrong = {
        "TELEGRAM_BOT_TOKEN": "7000000001:AAWrongToken_0123456789abcdefghijklmn",
        "SLACK_BOT_TOKEN": "xoxb-wrong-bot-token",
        "OPENAI_API_KEY": "the-wrong-model-key",
    }
    server = await world.serve(FRONTDESK_LOG="debug", **wrong)
    await server.client.post("/v1/conversations/c/messages", json={"user": "a", "message_id": 1, "text": "why?"})
    for complaint in ("Telegram cannot receive", "Slack cannot receive"):
        await server.logged(complaint)
    health = await (await server.client.get("/healthz")).json()
    assert "ok" not in (*health["channels"].values(), health["model"])
    assert await server.stop() == 0
    assert leaks(wrong.values(), logs=server.log, health=health, files=on_disk(world)) == []


async def a_long_history(world, server):
    """Zelda has a linked account, an approved refund, a write in doubt and a case, and has been blocked."""
    zelda = world.telegram.user(ZELDA, name="Zelda")
    link = await (await server.client.post("/v1/links", json={"account": "zelda-account"})).json()
    await zelda.say(f"/start {link['token']}")
    await zelda.next_message("linked")
    await zelda.press(await world.card_for(zelda, "Z-7771", amount=150), "Confirm")
    await world.finance.press(await world.finance.chat.next_message("Approval needed"), "Approve")
    await zelda.next_message("on its way")

    world.shop.fail("drop", after_work=True)
    await zelda.say(f"{OPENINGS['ticket']} with Z-7772")
    await zelda.press(await zelda.next_message("Z-7772"), "Confirm")
    doubt = await world.support.chat.next_message("Did this go through?")

    await zelda.say("/human")
    case = await world.support.chat.next_message("New case")
    await world.support.press(case, "Take")
    await zelda.next_message("with you now")
    await world.support.say("Hello Zelda", under=case)
    await zelda.next_message("Hello Zelda")
    for verb in ("block", "unblock"):
        await world.finance.say(f"/{verb} {zelda.address}")
        await world.finance.chat.next_message(f" {verb}ed ")
    await world.finance.say(f"/block {zelda.address}0")  # somebody else
    await world.telegram.user(42).say("hello from Bob")
    await world.idle()
    return zelda, doubt


@pytest.mark.parametrize("by", ["the person", "the operator"])
async def test_forgetting_waits_for_a_write_in_doubt_and_then_leaves_no_trace(world, by):
    server = await world.serve()
    zelda, doubt = await a_long_history(world, server)

    async def forget():
        if by == "the operator":
            return (await frontdesk("forget", world.desk, zelda.address))[1]
        await zelda.say("/forget")
        await zelda.press(await zelda.next_message("Erase all"), "Confirm")
        return (await zelda.next_message("ettled" if doubt.buttons else "rased")).text

    assert "settled" in await forget()
    await world.support.press(doubt, "It went through")
    await zelda.next_message("did go through")
    await world.idle()
    zelda.chat.unread.clear()
    assert "rased" in await forget()
    if by == "the person":
        await server.logged("was erased")
    await world.idle()

    left = on_disk(world)
    assert f"blocked {zelda.address}0" in left
    assert "hello from Bob" in left
    assert leaks(["Zelda", "zelda", str(ZELDA), "Z-777"], files=left.replace(f"{ZELDA}0", ""), logs=server.log) == []
    assert [await world.rows(table) for table in ("effects", "threads", "people", "links")] == [[]] * 4


async def test_an_idle_conversation_leaves_the_files_once_its_time_is_up(world):
    server, user = await world.serve(), world.telegram.user(ZELDA, name="Zelda")
    await user.press(await world.card_for(user, "Z-7771"), "Confirm")
    await world.telegram.user(42).say("hello from Bob")
    await world.idle()
    await server.kill()
    database = sqlite3.connect(world.database, isolation_level=None)
    database.execute("UPDATE sessions SET active_at = active_at - 91 * 86400 WHERE person = ?", [user.address])
    database.close()
    await server.start()
    await server.logged("were deleted")
    left = on_disk(world)
    assert leaks(["Zelda", str(ZELDA), "Z-777"], files=left) == []
    assert "hello from Bob" in left


async def test_a_failed_pipelines_steps_are_dropped_though_no_other_run_comes(world, monkeypatch):
    with closing(FinishedWork(world.database.with_name("runs.db"), "a run")) as finished:
        finished.put("new", "a step of today's")
        with monkeypatch.context() as past:
            past.setattr("time.time", lambda: 0)
            finished.put("old", "a step about Zelda")
    server = await world.serve()
    assert await server.stop() == 0
    assert ("Zelda" in on_disk(world), "a step of today's" in on_disk(world)) == (False, True)
