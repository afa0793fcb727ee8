"""Faults that other chat bots have shipped, tried against a real `serve`."""

import itertools
import signal

import pytest

from adapters.telegram import receiving
from tests.fakes.inbox import FakeInbox, running
from tests.fakes.model import Hold
from tests.fakes.platform import Attachment, Refusal
from tests.promises.world import OPENINGS, World, newest_message, step

QUESTION, ANSWER = "when do you open?", step("finish", answer="At nine.", sources=["opening-hours"])


def texts(user):
    return [message.text for message in user.chat.messages]


@pytest.mark.parametrize("settings", [lambda world: {}, World.by_webhooks], ids=["polling and socket", "webhooks"])
async def test_a_refund_killed_at_its_card_costs_one_model_call_and_one_write(world, settings):
    server, users = await world.serve(**settings(world)), [world.telegram.user(42), world.slack.user(42)]
    cards = [await world.card_for(user, f"A-100{number}") for number, user in enumerate(users)]
    await world.idle()
    await server.restart()
    for user, card in zip(users, cards, strict=True):
        await user.press(card, "Confirm")
        await user.press(card, "Confirm")
        await user.next_message("on its way")
        await card.until(lambda card=card: "Done" in card.text and not card.buttons)
    await world.idle()
    assert [(refund["order"], refund["amount_cents"]) for refund in world.shop.refunds] == [
        ("A-1000", 2000),
        ("A-1001", 2000),
    ]
    assert len(world.shop.writes) == len(world.model.requests) == len(users)


async def test_a_message_is_acknowledged_while_the_model_stalls_and_answered_once_after_a_kill(world):
    server, users = await world.serve(), [world.telegram.user(42), world.slack.user(42)]
    for user in users:
        world.model.will(stalled := Hold())
        await user.say(QUESTION)
        await stalled.arrived.wait()
        await user.fake.acknowledged()
        user.fake.redeliver()
        await user.fake.acknowledged()
    await server.restart()
    for user in users:
        await user.next_message("nine")
        await user.say("hello")
    await world.idle()
    assert [len(texts(user)) for user in users] == [2, 2]


async def test_a_mention_that_comes_as_two_events_is_answered_once_and_only_its_author_confirms(world):
    await world.serve()
    room = world.slack.room("C0HELP")
    author, colleague = world.slack.user(42, room), world.slack.user(43, room)
    await author.say(f"{OPENINGS['ticket']} with A-1001", mention=True)
    card = await author.next_message("A-1001")
    await colleague.press(card, "Confirm")
    assert "Only the person who asked" in await colleague.next_whisper()
    await world.idle()
    assert (room.messages, world.shop.writes) == ([card], [])
    await author.press(card, "Confirm")
    await author.next_message("T-701")


async def test_a_receipt_whose_answer_is_lost_comes_again_and_its_write_does_not(world):
    await world.serve()
    card = await world.card_for(user := world.telegram.user(42), "A-1001")
    world.telegram.fail("sendMessage", "accept_then_drop")
    world.telegram.fail("editMessageText", "accept_then_drop")  # the second try is refused as "not modified"
    await user.press(card, "Confirm")
    assert (await user.next_message("R-501")).text == (await user.next_message("R-501")).text
    assert (card.buttons, len(world.shop.writes)) == ({}, 1)
    assert world.telegram.refusals["message is not modified"] == 1


async def test_a_second_poller_shows_in_health_and_the_bot_answers_once_it_has_gone(world):
    world.telegram.fail("getUpdates", Refusal("Conflict: terminated by other getUpdates request", 409), times=50)
    server = await world.serve()
    await server.logged("Conflict")
    health = await server.client.get("/healthz")
    assert (health.status, "Conflict" in (await health.json())["channels"]["telegram"]) == (503, True)
    world.telegram.heal()
    await world.telegram.user(42).say(QUESTION)
    await world.telegram.user(42).next_message("nine")


async def test_a_login_page_is_not_passed_on_as_the_photo_and_the_words_still_count(world):
    await world.serve()
    world.slack.scopes.remove("files:read")
    await world.slack.user(42).say("I want to talk to a person", file=Attachment("box.png", b"\x89PNG", "photo"))
    await world.slack.user(42).next_message("passed this to the team")
    await world.support.chat.next_message("box.png could not be copied")
    assert not [post for post in world.support.chat.messages if post.file]


async def test_reasoning_is_never_shown_and_never_silences_the_bot(world):
    await world.serve()
    user = world.telegram.user(42)
    closed = 'maybe deny?</think>{"action_type": "finish", "action_param": {"answer": "Sure.", "small_talk": true}}'
    world.model.will("<think>maybe deny this", ANSWER, closed)
    for _ in range(2):
        await user.say(QUESTION)
        await user.next_message()
    await world.idle()
    assert [text.partition("\n")[0] for text in texts(user)] == ["At nine.", "Sure."]


async def test_a_trimmed_prompt_keeps_each_result_with_its_step_and_the_newest_message(world):
    world.configure("limits: {prompt_tokens: 2000}")
    (world.desk / "articles" / "long.md").write_text("# Long\n\n" + "Our doors open early on most days. " * 400)
    await world.serve()
    world.model.will(*(step("read_page", url="long", page=page) for page in range(1, 5)), ANSWER)
    await world.telegram.user(42).say(QUESTION)
    await world.telegram.user(42).next_message("At nine.")
    last = world.model.requests[-1]
    assert 2 < len(last["messages"]) < 2 + 2 * 4
    assert QUESTION in newest_message(last)
    assert world.model.refusals == []


async def test_a_burst_that_telegram_cut_in_two_is_one_turn(world):
    profile = world.desk / "desk.yaml"
    profile.write_text(profile.read_text().replace("burst_wait: 0 seconds", ""))
    user = world.telegram.user(2**52 - 1)
    await user.say("x " * 2048)
    await user.say(QUESTION)
    await world.serve()
    await world.idle()
    assert len(texts(user)) == 1
    assert "nine" in texts(user)[0]


async def test_update_ids_may_start_again_lower_after_a_quiet_spell(world, monkeypatch):
    monkeypatch.setattr(receiving, "POLL_SECONDS", 0)
    monkeypatch.setattr(receiving, "QUIET_SECONDS", 0)
    telegram, inbox = world.telegram, FakeInbox()
    async with running(telegram, inbox):
        for first_id, text in ((500, "before"), (3, "after")):
            telegram.ids = itertools.count(first_id)
            await telegram.user(42).say(text)
            assert (await inbox.next_event()).text == text
            await telegram.acknowledged()
            await telegram.until(lambda: "offset" not in telegram.calls["getUpdates"][-1])
    asked_for = {kind for poll in telegram.calls["getUpdates"] for kind in poll["allowed_updates"]}
    assert not [kind for kind in asked_for if kind.startswith(("business", "guest", "channel"))]


async def test_sigterm_finishes_a_write_under_way_and_sends_its_receipt(world):
    server = await world.serve()
    card = await world.card_for(user := world.slack.user(42), "A-1001")
    world.shop.fail("hang", after_work=True)
    await user.press(card, "Confirm")
    await world.shop.hanging.wait()
    server.process.terminate()
    await server.logged("Stopping")
    await world.slack.until(lambda: not world.slack.sockets)
    await world.telegram.user(43).say(QUESTION)
    world.shop.recover()
    assert await server.ended() == 0
    assert ("R-501" in texts(user)[-1], card.buttons, len(world.shop.refunds)) == (True, {}, 1)
    await server.start()
    await world.telegram.user(43).next_message("nine")


async def test_a_frozen_worker_is_replaced_as_poller_and_commits_nothing_when_it_wakes(tmp_path, postgres):
    async with World(tmp_path, postgres) as world:
        first, user = await world.serve(FRONTDESK_TAKEOVER_SECONDS="3"), world.telegram.user(42)
        world.model.will(stalled := Hold(step("finish", answer="A stale answer.", small_talk=True)))
        await user.say(QUESTION)
        await stalled.arrived.wait()
        first.process.send_signal(signal.SIGSTOP)
        second = await world.serve()
        await user.next_message("nine")
        card = await world.card_for(user, "A-1001")  # so the second is polling
        stalled.release()
        first.process.send_signal(signal.SIGCONT)
        await first.logged("database")
        await world.idle()

        await second.kill()
        await user.press(card, "Confirm")
        await user.next_message("R-501")
        await world.idle()
    assert (len(texts(user)), len(world.shop.writes)) == (5, 1)
    assert "stale" not in "".join(texts(user))
