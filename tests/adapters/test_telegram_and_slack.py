"""What both platforms promise alike."""

import asyncio
import logging
import traceback

import pytest

from adapters.channel import TryLater, Undeliverable
from engine.events import File, Place
from engine.messages import Button, Content, Source
from tests.fakes.inbox import FakeInbox, adapter_for, running
from tests.fakes.platform import Attachment
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram

SEND = {"telegram": "sendMessage", "slack": "chat.postMessage"}
WHO_AM_I = {"telegram": "getMe", "slack": "auth.test"}
CARD = Content(
    heading="Refund 🧾",
    rows=(("Order", "A-1001"), ("Amount", "2*3*4 <b>EUR</b>")),
    buttons=(Button("c.yes", "Confirm", primary=True), Button("c.no", "Cancel")),
)
either_way = pytest.mark.parametrize("http", [False, True], ids=["we_connect", "they_call"])


@pytest.fixture(params=[FakeTelegram, FakeSlack])
async def fake(request):
    async with request.param(rates=False) as fake:
        fake.ack_seconds = 0.5
        yield fake


@pytest.fixture
def inbox():
    return FakeInbox()


@pytest.fixture
async def channel(fake, inbox):
    async with running(fake, inbox) as channel:
        yield channel


def place_of(user):
    return Place(user.fake.name, str(user.chat.id))


@either_way
@pytest.mark.parametrize("only_common", [False, True])
async def test_a_card_is_shown_pressed_and_rewritten(fake, inbox, http, only_common):
    fake.only_common = only_common and not (http and fake.name == "telegram")
    async with running(fake, inbox, http=http) as channel:
        user = fake.user(42)
        await user.say("refund <A-1001> & more")
        asked = await inbox.next()
        said = asked.event
        assert (said.text, said.person.id, said.addressed) == ("refund <A-1001> & more", user.address, True)

        await channel.typing(said.place, said.ref)
        ref = await channel.post(said.place, CARD)
        card = await user.next_message()
        assert (card.text, card.heading) == (CARD.plain(), "Refund 🧾")

        await user.press(card, "Confirm")
        press = await inbox.next()
        assert (press.event.button, press.conversation, press.event.place) == ("c.yes", asked.conversation, said.place)

        for _ in range(2):  # as after a crash
            await channel.rewrite(said.place, ref, Content(heading="Refunded"))
        assert (card.text, card.buttons) == ("Refunded", {})
        await channel.erase(said.place, said.ref)
        await channel.mark_delivered(said.place, said.ref)
        await fake.acknowledged()
        assert (len(inbox.stored), channel.trouble) == (2, None)


@either_way
async def test_nothing_is_acknowledged_until_it_is_stored(fake, inbox, http):
    fake.ack_seconds, inbox.broken = 0.05, True
    async with running(fake, inbox, http=http):
        await fake.user(42).say("where is order 41?")
        await inbox.changed.until(lambda: len(inbox.offered) >= 2)
        assert fake.pending
        inbox.broken = False
        await fake.acknowledged()
    assert [arrival.event.text for arrival in inbox.stored.values()] == ["where is order 41?"]


async def test_messages_sent_while_the_bot_is_down_arrive_in_order(fake, inbox):
    async with running(fake, inbox):
        await fake.connected()
    await fake.until(lambda: fake.name == "telegram" or not fake.sockets)
    texts = [f"message {number}" for number in range(120)]
    for text in texts:
        await fake.user(42).say(text)
    async with running(fake, inbox):
        await fake.acknowledged()
    assert [arrival.event.text for arrival in inbox.stored.values()] == texts


async def test_a_redelivered_event_keeps_its_key_across_a_restart(fake, inbox):
    user = fake.user(42)
    async with running(fake, inbox) as channel:
        await channel.post(place_of(user), CARD)
        await user.edit(await user.say("hi"), "hello")
        await user.press(await user.next_message(), "Confirm")
        await fake.acknowledged()
    fake.redeliver(3)
    async with running(fake, inbox):
        await fake.acknowledged()
    assert len(inbox.offered) >= 6
    assert len(inbox.stored) == 3


async def test_each_edit_and_each_press_is_an_event_of_its_own(fake, inbox, channel):
    user = fake.user(42)
    message = await user.say("order 41")
    await user.edit(message, "order 42")
    await user.edit(message, "order 41")
    events = [await inbox.next_event() for _ in range(3)]
    assert [(event.text, event.edited) for event in events] == [
        ("order 41", False),
        ("order 42", True),
        ("order 41", True),
    ]
    assert {event.ref for event in events} == {message.id}

    await channel.post(place_of(user), CARD)
    card = await user.next_message()
    await user.press(card, "Confirm")
    await user.press(card, "Confirm")
    assert [(await inbox.next_event()).button for _ in range(2)] == ["c.yes", "c.yes"]


async def test_in_a_room_each_person_has_their_own_conversation(fake, inbox, channel):
    room = fake.room()
    ana, ben = fake.user(1, room), fake.user(2, room)
    await ana.say("my laptop broke", mention=True)
    asked = await inbox.next()
    assert (asked.event.text, asked.event.addressed, asked.event.place.private) == ("my laptop broke", True, False)
    await ben.say("lunch?")
    assert not (await inbox.next_event()).addressed

    await channel.post(asked.event.place, CARD)
    card = await ana.next_message()
    await ben.press(card, "Confirm")
    meddled = await inbox.next()
    await ana.press(card, "Confirm")
    assert (await inbox.next()).conversation == asked.conversation != meddled.conversation

    press = meddled.event
    await channel.whisper(press.place, press.person.id, press.receipt, "Only Ana can confirm this.")
    assert await ben.next_whisper() == "Only Ana can confirm this."
    assert (list(ana.whispers), room.unread) == ([], [])


async def test_staff_talk_in_a_thread_of_the_case(fake, inbox, channel):
    room = fake.room()
    place, ref = await channel.open_thread(str(room.id), CARD)
    case = await room.next_message()
    await channel.post(place, Content("The customer wrote more."))
    assert (await room.next_message(under=case)).text == "The customer wrote more."

    staff = fake.user(7, room)
    await staff.press(case, "Confirm")
    answer = await staff.say("On its way", under=case)
    threads = [(await inbox.next_event()).place.thread for _ in range(2)]
    assert (ref, threads) == (case.id, [place.thread, place.thread])

    await channel.mark_delivered(place, answer.id)
    await fake.acknowledged()
    assert answer.reactions
    assert len(inbox.stored) == 2


@pytest.mark.parametrize(
    "text",
    ["a" * 3_001, "word " * 2_600, "😀" * 5_000, "<&>" * 3_000, "退款已处理。" * 1_500],
    ids=["letters", "words", "emoji", "escapes", "chinese"],
)
async def test_long_text_arrives_whole_and_in_order(fake, channel, text):
    user = fake.user(42)
    content = Content(text, "Answer", sources=(Source("Returns", "https://help.example/r"),), buttons=CARD.buttons)
    for part in channel.split(content):
        await channel.post(place_of(user), part)
    *earlier, last = messages = user.chat.messages
    assert "".join(message.text for message in messages).startswith(f"Answer\n{text}\nReturns")
    assert (messages[0].heading, last.links) == ("Answer", ["https://help.example/r"])
    assert list(last.buttons) == ["Confirm", "Cancel"]
    assert not any(message.buttons for message in earlier)


async def test_a_rewrite_that_outgrows_its_message_loses_nothing(fake, channel):
    user = fake.user(42)
    await channel.rewrite(place_of(user), await channel.post(place_of(user), CARD), Content("x" * 5_000))
    assert "".join(message.text for message in user.chat.messages) == "x" * 5_000


@pytest.mark.parametrize("times", [1, 110])
async def test_text_notifies_nobody_on_any_path(fake, channel, times):
    room, loud = fake.room(), "<!channel> <@U1> @everyone "
    content = Content("😀 @admin " * times + loud, loud, ((loud, loud),), (Source(loud, "https://a.example"),))
    place, ref = await channel.open_thread(str(room.id), content)
    await channel.post(place, content)
    await channel.rewrite(place, ref, Content(loud * times))
    assert [message.pings for message in room.messages if loud in message.text] == [[]] * len(room.messages)


async def test_a_source_that_cannot_be_a_link_is_written_out(fake, channel):
    user = fake.user(42)
    await channel.post(place_of(user), Content("Yes.", sources=(Source("Policy", "http://wiki/policy"),)))
    assert (await user.next_message()).text == "Yes.\nPolicy (http://wiki/policy)"


async def test_many_buttons_with_long_labels_and_no_text_can_be_shown(fake, channel):
    user = fake.user(42)
    await channel.post(place_of(user), Content(buttons=tuple(Button(f"c.{n}", f"{n} " * 60) for n in range(30))))
    assert list((await user.next_message()).buttons.values()) == [f"c.{n}" for n in range(30)]


@pytest.mark.parametrize(("fault", "arrives"), [("5xx", 0), ("drop", 0), ("accept_then_drop", 1), ("429", 0)])
async def test_a_send_is_tried_once_and_left_to_the_outbox(fake, channel, fault, arrives):
    user, fake.retry_after = fake.user(42), 7
    fake.fail(SEND[fake.name], fault)
    with pytest.raises(TryLater) as failure:
        await channel.post(place_of(user), Content("hi"))
    assert failure.value.after == (7 if fault == "429" else None)
    assert failure.value.may_have_arrived == ("drop" in fault)
    assert (len(fake.calls[SEND[fake.name]]), len(user.chat.messages)) == (1, arrives)


async def test_a_refused_connection_can_be_tried_later(fake):
    async with type(fake)() as gone:
        channel = adapter_for(gone)
    with pytest.raises(TryLater, match=r"cannot connect to 127\.0\.0\.1") as failure:
        await channel.post(Place(fake.name, "42"), Content("hi"))
    assert not failure.value.may_have_arrived
    await channel.close()


async def test_a_person_who_blocked_the_bot_is_not_tried_again(fake, channel):
    user = fake.user(42)
    user.block_bot()
    with pytest.raises(Undeliverable):
        await channel.post(place_of(user), Content("hi"))


async def test_a_hanging_send_delays_no_other_chat_and_many_at_once_all_arrive(fake, channel):
    fake.fail(SEND[fake.name], "hang")
    stuck = asyncio.create_task(channel.post(place_of(fake.user(1)), Content("slow")))
    await fake.called(SEND[fake.name])
    users = [fake.user(number) for number in range(2, 302)]  # more than the pool has connections
    await asyncio.gather(*(channel.post(place_of(user), Content("hi")) for user in users))
    assert all(user.chat.messages for user in users)
    assert not stuck.done()
    fake.release()
    await stuck


async def test_a_burst_goes_at_once_and_then_only_that_chat_waits(fake, inbox):
    fake.rates, busy, other = True, fake.user(1), fake.user(2)
    async with running(fake, inbox, paced=True) as channel:
        sends = [asyncio.create_task(channel.post(place_of(busy), Content(f"part {n}"))) for n in range(8)]
        await asyncio.gather(*sends[:4])
        await channel.rewrite(place_of(busy), sends[0].result(), Content("edited"))
        await channel.post(place_of(other), Content("hi"))
        assert (len(fake.calls[SEND[fake.name]]), fake.refusals) == (5, {})
        for send in sends:
            send.cancel()


async def test_the_typing_signal_shows(fake, inbox, channel):
    user = fake.user(42)
    await user.say("hi")
    said = await inbox.next_event()
    await channel.typing(said.place, said.ref)
    assert await fake.until(lambda: user.chat.typing) == 1


@pytest.mark.parametrize(("kind", "name"), [("photo", "a.jpg"), ("voice", "a.ogg"), ("file", "发票 1.pdf")])
async def test_a_file_moves_as_bytes(fake, inbox, channel, kind, name):
    await fake.user(42).say("arrived broken", file=Attachment(name, b"\x00bytes", kind))
    said = await inbox.next_event()
    (file,) = said.files
    assert (said.text, file.kind) == ("arrived broken", kind)

    room = fake.room()
    place, _ = await channel.open_thread(str(room.id), Content("Case"))
    case = await room.next_message()
    await channel.upload(place, file, await channel.download(file))
    assert (await room.next_message(under=case)).file == Attachment(file.name, b"\x00bytes", kind)


@pytest.mark.parametrize("size_is_known", [True, False])
async def test_a_file_over_the_limit_is_refused_in_plain_words(fake, inbox, channel, size_is_known):
    await fake.user(42).say(file=Attachment("big.zip", bytes(20 * 2**20 + 1)))
    (file,) = (await inbox.next_event()).files
    with pytest.raises(Undeliverable, match="larger than 20 MB"):
        await channel.download(file if size_is_known else File(file.channel, file.ref, "file", file.name))


async def test_a_server_without_files_makes_an_upload_undeliverable(fake, channel):
    fake.only_common = True
    with pytest.raises(Undeliverable):
        await channel.upload(place_of(fake.user(42)), File("slack", "F1", "photo", "a.jpg"), b"bytes")


async def test_half_a_surrogate_pair_does_not_make_a_message_unstorable(fake, inbox, channel):
    await fake.user(42).say("broken \ud83d emoji")
    assert (await inbox.next_event()).text == "broken ? emoji"


async def test_a_bad_token_shows_as_trouble_until_it_works(fake, inbox):
    attribute = "token" if fake.name == "telegram" else "bot_token"
    right = getattr(fake, attribute)
    setattr(fake, attribute, "another")
    async with running(fake, inbox) as channel:
        await fake.called(WHO_AM_I[fake.name], times=2)
        assert "rejected the token" in channel.trouble
        assert "rejected the token" in (await channel.diagnose([]))[0]
        setattr(fake, attribute, right)
        await fake.user(42).say("hello")
        await fake.acknowledged()
        assert channel.trouble is None


async def test_no_log_or_error_holds_a_token_or_what_people_wrote(fake, inbox, caplog):
    caplog.set_level(logging.DEBUG)
    fake.fail(WHO_AM_I[fake.name], "5xx")
    user, errors = fake.user(42), []
    async with running(fake, inbox) as channel:
        await user.say("my card is 4111", file=Attachment("a.txt", b"text"))
        said = await inbox.next_event()
        await channel.download(said.files[0])
        for fault in ("5xx", "drop", "429"):
            fake.fail(SEND[fake.name], fault)
            with pytest.raises(TryLater) as failure:
                await channel.post(said.place, Content(said.text))
            errors += traceback.format_exception(failure.value)
        shown = f"{caplog.text}{errors}{said.files}{vars(channel)}"
    tokens = [value.rpartition(":")[2] for name, value in fake.environ.items() if name.endswith("TOKEN")]
    assert "cannot receive" in shown
    assert [secret for secret in (*tokens, "my card is") if secret in shown] == []


async def test_diagnosis_names_the_staff_room_that_the_bot_is_not_in(fake, channel):
    room = fake.room()
    assert await channel.diagnose([str(room.id)]) == []
    room.has_bot = False
    (problem,) = await channel.diagnose([str(room.id)])
    assert str(room.id) in problem
