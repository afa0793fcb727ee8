import json

import pytest

from adapters.channel import Moved, TryLater
from adapters.telegram import Webhook
from engine.events import File, Place
from engine.messages import Button, Content
from tests.fakes.inbox import FakeInbox, running
from tests.fakes.platform import Attachment, Refusal
from tests.fakes.telegram import FakeTelegram

CARD = Content("Sure?", "Case 7", buttons=(Button("c.yes", "Confirm"),))


@pytest.fixture
async def fake():
    async with FakeTelegram(rates=False) as fake:
        yield fake


@pytest.fixture
def inbox():
    return FakeInbox()


@pytest.fixture
async def channel(fake, inbox):
    async with running(fake, inbox) as channel:
        yield channel


async def press_a_card(user, channel, inbox):
    await channel.post(Place("telegram", str(user.chat.id)), CARD)
    await user.press(await user.next_message(), "Confirm")
    return await inbox.next_event()


async def test_conflicts_show_as_trouble_and_polling_goes_on(fake, inbox):
    fake.fail("getUpdates", Refusal("Conflict: terminated by other getUpdates request", 409), times=2)
    async with running(fake, inbox) as channel:
        await fake.called("getUpdates", times=2)
        assert "another program" in channel.trouble
        await fake.user(42).say("hello")
        await fake.acknowledged()
        assert (channel.trouble, (await inbox.next_event()).text) == (None, "hello")
    assert all("my_chat_member" in poll["allowed_updates"] for poll in fake.calls["getUpdates"])


async def test_polling_takes_over_from_a_webhook_without_dropping_what_waits(fake, inbox):
    await fake.user(42).say("hello")
    fake.webhook = {"url": f"{fake.url}/gone", "secret": "old"}
    async with running(fake, inbox):
        assert (await inbox.next_event()).text == "hello"


async def test_an_unreadable_update_does_not_hold_up_its_batch(fake, inbox, channel):
    fake.push(message={"message_id": "one", "chat": None})
    fake.push(some_future_kind={})
    await fake.user(2**51).say("hello", some_future_field={"a": 1}, rich_message=json.loads("[" * 600 + "]" * 600))
    await fake.acknowledged()
    assert [arrival.event.person.id for arrival in inbox.offered] == [f"telegram:{2**51}"]


@pytest.mark.parametrize(
    ("secret", "body", "status"), [("wrong", "{}", 401), ("", "{}", 401), ("é", "{}", 401), ("hook-secret", "{", 400)]
)
async def test_the_webhook_refuses_strangers_and_nonsense(fake, inbox, secret, body, status):
    async with running(fake, inbox, http=True):
        await fake.connected()
        headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
        async with fake.http.post(fake.webhook["url"], data=body, headers=headers) as response:
            assert response.status == status


async def test_a_webhook_that_another_program_removed_is_set_again(fake, inbox, monkeypatch):
    monkeypatch.setattr("adapters.telegram.receiving.RECHECK_SECONDS", 0.01)
    async with running(fake, inbox, http=True):
        await fake.connected()
        fake.webhook = None
        await fake.user(42).say("hello")
        assert (await inbox.next_event()).text == "hello"


def test_a_webhook_secret_that_telegram_would_refuse_is_explained():
    with pytest.raises(ValueError, match="A-Z a-z 0-9"):
        Webhook("https://bot.example/telegram", "has spaces")


@pytest.mark.parametrize(
    ("typed", "text", "addressed"),
    [
        ("@FrontDesk_Bot, where is it?", "where is it?", True),
        ("你好@frontdesk_bot退款", "你好退款", True),
        ("@frontdesk_bot /pause", "/pause", True),
        ("/start@frontdesk_bot abc", "/start abc", True),
        ("/human", "/human", True),
        ("/human@other_bot", "/human@other_bot", False),
        ("ask @frontdesk_bot2", "ask @frontdesk_bot2", False),
        ("/etc/hosts is broken", "/etc/hosts is broken", False),
    ],
)
async def test_who_is_meant_in_a_group(fake, inbox, channel, typed, text, addressed):
    await fake.user(42, fake.room()).say(typed)
    said = await inbox.next_event()
    assert (said.text, said.addressed) == (text, addressed)


async def test_a_forwarded_message_is_known_as_one(fake, inbox, channel):
    await fake.user(42).say("yes", forward_origin={"type": "hidden_user", "date": 1, "sender_user_name": "Bo"})
    await fake.user(42).say("yes")
    assert [(await inbox.next_event()).forwarded for _ in range(2)] == [True, False]


async def test_talk_in_a_topic_that_the_bot_opened_is_no_reply_to_it(fake, inbox, channel):
    room = fake.room()
    place, _ = await channel.open_thread(str(room.id), CARD)
    await fake.user(7, room).say("looks dodgy", under=await room.next_message())
    said = await inbox.next_event()
    assert (said.place.thread, said.reply_to, said.addressed) == (place.thread, None, False)
    assert room.topics == {place.thread: "Case 7"}


@pytest.mark.parametrize("why", ["no topics", "no rights", "server error"])
async def test_without_a_topic_a_case_is_a_chain_of_replies(fake, inbox, channel, why):
    room = fake.room(forum=why != "no topics", admin=why != "no rights")
    fake.fail("createForumTopic", "5xx", times=why == "server error")
    place, ref = await channel.open_thread(str(room.id), CARD)
    case = await room.next_message()
    photo_ref = await channel.upload(place, File("slack", "F1", "photo", "a.png"), b"bytes")
    await fake.user(7, room).say("On its way", under=await room.next_message(under=case))
    said = await inbox.next_event()
    assert place.thread == f"reply:{ref}"
    assert (said.place.thread, said.reply_to, said.addressed) == (None, photo_ref, True)

    case.show(deleted=True)
    await channel.post(place, Content("More"))
    assert (await room.next_message()).text == "More"


async def test_a_second_attempt_at_a_case_opens_no_second_topic(fake, channel):
    room = fake.room()
    fake.fail("createForumTopic", "429")
    fake.fail("sendMessage", "5xx")
    for _ in range(2):
        with pytest.raises(TryLater):
            await channel.open_thread(str(room.id), CARD)
    place, _ = await channel.open_thread(str(room.id), CARD)
    assert list(room.topics) == [place.thread]


async def test_a_thread_id_that_is_not_a_topic_is_not_sent_back(fake, inbox, channel):
    user = fake.user(42, fake.room())
    await user.say("hello", mention=True, message_thread_id=77)
    await channel.post((await inbox.next_event()).place, Content("Hi"))
    assert (await user.next_message()).thread is None


async def test_a_group_that_became_a_supergroup_is_followed(fake, inbox, channel):
    fake.migrate(fake.room(-5, forum=False), -1005)
    await fake.acknowledged()
    assert (inbox.moves, inbox.offered) == ([("telegram:-5", "telegram:-1005")], [])
    with pytest.raises(Moved) as moved:
        await channel.open_thread("-5", CARD)
    assert moved.value.chat == "-1005"
    assert "telegram:-1005" in (await channel.diagnose(["-5"]))[0]


async def test_anonymous_senders_bots_and_notices_are_nobody(fake, inbox, channel):
    room = fake.room()
    await fake.user(1087968824, room).say("/pause")
    await fake.user(5, room).say("/pause", sender_chat=room.describe())
    await fake.user(6, room).say("/pause", **{"from": {"id": 6, "is_bot": True}})
    await fake.user(7, room).say(new_chat_members=[{"id": 7}])
    await fake.acknowledged()
    assert inbox.offered == []


RICH = {
    "blocks": [
        {"type": "paragraph", "text": ["Order ", {"type": "bold", "text": "A-1001"}, " broke"]},
        {"type": "list", "items": [{"blocks": [{"type": "paragraph", "text": "the lid"}]}]},
        {"type": "table", "cells": [[{"text": "paid"}, {"text": "20 EUR"}]]},
    ]
}
SPOT = {"latitude": 40.4, "longitude": -3.7}


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"rich_message": RICH}, "Order A-1001 broke\nthe lid\npaid\n20 EUR"),
        ({"rich_message": {"blocks": [{"type": "photo", "photo": [{"file_id": "1"}]}]}}, "[media]"),
        ({"location": SPOT}, "📍 40.4, -3.7"),
        ({"location": SPOT, "venue": {"title": "Shop", "address": "Calle 1"}}, "Shop, Calle 1\n📍 40.4, -3.7"),
        ({"contact": {"first_name": "Ana", "phone_number": "+34 600"}}, "👤 Ana +34 600"),
        ({"poll": {"question": "Which?", "options": [{"text": "Red"}]}}, "[poll] Which?\nRed"),
        ({"dice": {"emoji": "🎲", "value": 3}}, "[dice]"),
    ],
)
async def test_what_is_not_plain_text_still_arrives(fake, inbox, channel, fields, text):
    await fake.user(42).say(**fields)
    assert (await inbox.next_event()).text == text


async def test_an_album_and_a_sticker_arrive_in_one_conversation(fake, inbox, channel):
    user = fake.user(42, language="zh-hans")
    for caption in ("", "arrived broken", ""):
        await user.say(caption, file=Attachment("a.jpg", b"jpg", "photo"), media_group_id="9")
    await user.say(file=Attachment("s.webp", b"webp", "sticker"))
    arrivals = [await inbox.next() for _ in range(4)]
    assert [arrival.event.files[0].kind for arrival in arrivals] == ["photo", "photo", "photo", "sticker"]
    assert {(arrival.conversation, arrival.event.person.language) for arrival in arrivals} == {
        (arrivals[0].conversation, "zh")
    }


async def test_a_recording_that_telegram_cannot_play_goes_as_a_document(fake, channel):
    user = fake.user(42)
    await channel.upload(Place("telegram", "42"), File("slack", "F1", "voice", "clip\n1.webm"), b"sound")
    assert (await user.next_message()).file == Attachment("clip 1.webm", b"sound", "file")


async def test_a_message_with_a_secret_is_deleted(fake, inbox, channel):
    message = await fake.user(42).say("4111 1111 1111 1111")
    await channel.erase((await inbox.next_event()).place, message.id)
    assert message.deleted


async def test_a_prompt_whisper_is_the_one_answer_to_its_press(fake, inbox, channel):
    user = fake.user(42)
    press = await press_a_card(user, channel, inbox)
    await channel.whisper(press.place, press.person.id, press.receipt, "That has expired.")
    assert (list(user.whispers), user.chat.unread, fake.open_presses) == (["That has expired."], [], {})


@pytest.mark.parametrize(("in_group", "messages"), [(False, ["Too late."]), (True, [])])
async def test_the_spinner_stops_and_a_late_whisper_stays_private(
    fake, inbox, channel, monkeypatch, in_group, messages
):
    monkeypatch.setattr("adapters.telegram.presses.WHISPER_SECONDS", 0)
    user = fake.user(42, fake.room() if in_group else None)
    press = await press_a_card(user, channel, inbox)
    await fake.until(lambda: not fake.open_presses)
    await channel.whisper(press.place, press.person.id, press.receipt, "Too late.")
    assert [message.text for message in user.chat.unread] == messages


async def test_a_whisper_too_long_for_an_alert_becomes_a_message(fake, inbox, channel):
    user = fake.user(42)
    press = await press_a_card(user, channel, inbox)
    await channel.whisper(press.place, press.person.id, press.receipt, "x" * 201)
    assert (await user.next_message()).text == "x" * 201


async def test_diagnosis_finds_privacy_mode_and_missing_topic_rights(fake, channel):
    fake.room(-1, forum=False, admin=False)
    fake.room(-2, forum=True, admin=False)
    assert "privacy mode" in (await channel.diagnose(["-1"]))[0]
    fake.privacy_mode = False
    (problem,) = await channel.diagnose(["-1", "-2"])
    assert "Manage Topics" in problem
