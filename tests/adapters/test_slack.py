import asyncio
import json
import time

import pytest

from adapters.channel import Undeliverable
from adapters.errands import Errands
from adapters.slack import Slack
from adapters.slack.api import Api
from adapters.slack.directory import CALLS_AT_ONCE, Directory, Lookups
from engine.events import File, Person, Place
from engine.messages import Button, Content
from tests.fakes.inbox import FakeInbox, running
from tests.fakes.platform import Attachment, Refusal
from tests.fakes.slack import BOT, BOT_TOKEN, FakeSlack, sign

CARD = Content("Sure?", buttons=(Button("c.yes", "Confirm"),))


@pytest.fixture
async def fake():
    async with FakeSlack(rates=False) as fake:
        yield fake


@pytest.fixture
def inbox():
    return FakeInbox()


@pytest.fixture
async def channel(fake, inbox):
    async with running(fake, inbox) as channel:
        yield channel


async def test_both_copies_of_a_mention_are_the_same_arrival(fake, inbox, channel):
    user = fake.user(1, fake.room())
    message = await user.say("help", mention=True, file=Attachment("a.txt", b"text"))
    await fake.acknowledged()
    first, second = inbox.offered
    assert first == second
    assert first.event.ref == first.event.place.thread == message.id

    await user.edit(message, "help me")
    fake.push(message.raw | {"type": "app_mention", "channel": user.chat.id})
    await fake.acknowledged()
    assert [arrival.event.edited for arrival in inbox.stored.values()] == [False, True]


async def test_a_message_that_the_client_sent_twice_is_stored_once(fake, inbox, channel):
    for client_msg_id in ("same", "same", "other"):
        await fake.user(1).say("yes", client_msg_id=client_msg_id)
    await fake.acknowledged()
    assert len(inbox.stored) == 2


async def test_a_dm_is_one_conversation_and_is_answered_where_the_person_wrote(fake, inbox, channel):
    user = fake.user(1)
    first = await user.say("refund please")
    await user.say("order 41")
    await user.say("it broke", under=first)
    arrivals = [await inbox.next() for _ in range(3)]
    assert len({arrival.conversation for arrival in arrivals}) == 1
    for arrival in arrivals:
        await channel.post(arrival.event.place, Content("ok"))
    assert [call.get("thread_ts", "left out") for call in fake.calls["chat.postMessage"]] == [
        "left out",
        "left out",
        first.id,
    ]


async def test_each_thread_in_a_channel_is_a_conversation(fake, inbox, channel):
    user = fake.user(1, fake.room())
    root = await user.say("laptop")
    await user.say("printer")
    await user.say("still broken", under=root, subtype="thread_broadcast")
    laptop, printer, again = [(await inbox.next()).conversation for _ in range(3)]
    assert laptop == again != printer


async def test_previews_bots_and_notices_are_acknowledged_and_ignored(fake, inbox, channel):
    user = fake.user(1)
    message = await user.say("see https://a.example")
    await channel.post(Place("slack", user.chat.id), Content("https://b.example"))
    for unfurled in (message, await user.next_message()):
        before, unfurled.raw = unfurled.raw, unfurled.raw | {"attachments": [{"text": "A page"}]}
        fake.tell_change(unfurled, before)
    await user.say("beep", bot_id="B0OTHER")
    await user.say("joined", subtype="channel_join")
    fake.push({"type": "reaction_added"})
    fake.push({"type": "message", "text": ["not", "text"]})
    fake.offer({"type": "event_callback", "event": 7, "authorizations": 7})
    await fake.acknowledged()
    assert [arrival.event.ref for arrival in inbox.offered] == [message.id]


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"text": "<mailto:a@b.example|a@b.example> or <tel:600123|600 123>"}, "a@b.example or 600 123"),
        ({"text": "<https://a.example/?b=1&amp;copy=2> &amp;lt;"}, "https://a.example/?b=1&copy=2 &lt;"),
        ({"text": "<http://a.example|a.example> <https://b.example|here>"}, "a.example here (https://b.example)"),
        ({"text": f"<@{BOT}|frontdesk>: ask <@U2> in <#C1|it> <!here>"}, "ask @U2 in #it @here"),
        ({"text": " /human"}, "/human"),
        ({"text": "see", "attachments": [{"is_share": True, "text": "VPN is down"}]}, "see\nVPN is down"),
    ],
)
async def test_markup_arrives_as_it_was_typed(fake, inbox, channel, fields, text):
    user = fake.user(1)
    fake.tell(user.chat, {"type": "message", "user": user.id, "ts": fake.new_ts(), **fields})
    assert (await inbox.next_event()).text == text


@pytest.mark.parametrize("forwarded", [True, False])
async def test_a_shared_message_is_known_as_forwarded(fake, inbox, channel, forwarded):
    user = fake.user(1)
    fields = {"text": "", "attachments": [{"is_share": True, "text": "yes"}]} if forwarded else {"text": "yes"}
    fake.tell(user.chat, {"type": "message", "user": user.id, "ts": fake.new_ts(), **fields})
    event = await inbox.next_event()
    assert (event.text, event.forwarded) == ("yes", forwarded)


@pytest.mark.parametrize(
    ("details", "email", "outsider"),
    [({}, "ana@example.com", False), ({"guest": True}, "ana@example.com", True), ({"team": "T0OTHER"}, None, True)],
)
async def test_the_profile_says_who_a_person_is(fake, inbox, channel, details, email, outsider):
    user = fake.user(1, name="Ana", email="ana@example.com", language="es", **details)
    for text in ("hola", "otra vez"):
        await user.say(text)
        assert (await inbox.next_event()).person == Person("slack:U1", "Ana", email, "es", outsider)
    assert len(fake.calls["users.info"]) == 1


@pytest.mark.parametrize("colleagues", [2, 450])
@pytest.mark.parametrize("newcomer", [{"guest": True}, {"team": "T0OTHER"}])
async def test_a_channel_has_outsiders_from_the_moment_one_joins(fake, inbox, channel, colleagues, newcomer):
    room = fake.room()
    user, *_ = [fake.user(number, room) for number in range(colleagues)]
    await user.say("before")
    assert not (await inbox.next_event()).place.outsiders
    fake.user("U0NEW", room, **newcomer)
    await user.say("after")
    assert (await inbox.next_event()).place.outsiders
    assert len(fake.calls["users.info"]) <= 3


async def test_a_shared_channel_has_outsiders_also_for_a_press(fake, inbox, channel):
    user = fake.user(1, fake.room(shared=True))
    await channel.open_thread(user.chat.id, CARD)
    await user.press(await user.next_message(), "Confirm")
    assert (await inbox.next_event()).place.outsiders


async def test_an_employee_who_is_made_a_guest_is_one_at_once(fake, inbox, channel):
    room = fake.room()
    ana, ben = fake.user(1, room), fake.user(2, room)
    await ana.say("before")
    assert not (await inbox.next_event()).place.outsiders
    fake.profiles[ben.id]["is_restricted"] = True
    fake.push({"type": "user_change", "user": fake.profiles[ben.id]})
    await ana.say("after")
    assert (await inbox.next_event()).place.outsiders


@pytest.mark.parametrize("method", ["conversations.info", "conversations.members", "users.info"])
@pytest.mark.parametrize("fault", ["5xx", Refusal("missing_scope")], ids=["passing", "lasting"])
async def test_a_channel_that_cannot_be_checked_is_not_taken_to_be_staff_only(fake, inbox, channel, method, fault):
    fake.fail(method, fault, times=9)
    await fake.user(1, fake.room()).say("hello")
    said = await inbox.next_event()
    assert said.person.unverified if fault == "5xx" else said.place.outsiders


async def test_hanging_look_ups_hold_up_neither_acknowledgements_nor_replies(fake, inbox, channel, monkeypatch):
    monkeypatch.setattr("adapters.slack.directory.PATIENCE_SECONDS", 0.05)
    fake.fail("users.info", "hang", times=1_000)
    users = [fake.user(number, team="T0OTHER" if number % 2 else "T0HOME") for number in range(280)]
    for user in users:
        await user.say("hello")
    await fake.acknowledged(timeout=5)
    people = {arrival.event.person.id: arrival.event.person.outsider for arrival in inbox.offered}
    assert [people[user.address] for user in users] == [False, True] * 140
    await channel.post(Place("slack", users[0].chat.id), Content("Hi"))
    assert len(fake.calls["users.info"]) < len(users) / 2


async def test_profiles_are_read_again_later_and_a_failure_promotes_no_guest(fake):
    now, seen, api = 0, Person("slack:U1"), Api(BOT_TOKEN, f"{fake.url}/api/")
    directory = Directory(api, Errands(), clock=lambda: now)
    fake.user(1, guest=True)
    assert (await directory.person(seen)).outsider

    fake.profiles["U1"]["is_restricted"], now = False, 301
    fake.fail("users.info", "429")
    assert (await directory.person(seen)).unverified
    now += 6
    assert not (await directory.person(seen)).outsider
    await api.pool.close()


@pytest.mark.parametrize("how", ["drop_sockets", "ask_to_reconnect"])
async def test_a_lost_socket_is_replaced(fake, inbox, channel, how):
    await fake.connected()
    fake.fail("apps.connections.open", "5xx")
    await getattr(fake, how)()
    await fake.called("apps.connections.open", times=2)
    assert channel.trouble
    await fake.called("apps.connections.open", times=3)
    await fake.user(1).say("hello")
    assert (await inbox.next_event()).text == "hello"


async def test_a_token_revoked_while_the_socket_is_open_shows_as_trouble(fake, inbox, monkeypatch):
    monkeypatch.setattr("adapters.slack.receiving.RECHECK_SECONDS", 0.01)
    async with running(fake, inbox) as channel:
        await fake.connected()
        fake.bot_token = "another"
        await fake.until(lambda: fake.refusals["invalid_auth"] >= 2)
        assert "SLACK_BOT_TOKEN" in channel.trouble


async def test_an_event_is_not_acknowledged_and_dropped_while_auth_test_fails(fake, inbox):
    fake.fail("auth.test", "5xx", times=3)
    async with running(fake, inbox, http=True):
        await fake.user(1).say("hello")
        await fake.acknowledged()
    assert fake.redeliveries
    assert (await inbox.next_event()).text == "hello"


@pytest.mark.parametrize(
    ("signing", "status"), [({}, 200), ({"secret": "wrong"}, 401), ({"age": 360}, 401), (None, 401)]
)
async def test_only_fresh_signed_requests_are_believed(fake, inbox, signing, status):
    event = {"type": "message", "channel": "D1", "user": "U1", "ts": "1.1", "text": "secret words"}
    body = json.dumps({"type": "event_callback", "event": event})
    headers = {} if signing is None else sign(body, **signing)
    async with running(fake, inbox, http=True), fake.http.post(fake.events_url, data=body, headers=headers) as response:
        assert (response.status, len(inbox.stored)) == (status, status == 200)


@pytest.mark.parametrize(
    ("body", "status", "answer"),
    [
        ('{"type": "url_verification", "challenge": "abc"}', 200, "abc"),
        ("{", 400, "not a Slack"),
        ('{"a":' * 9_999, 400, "not a Slack"),
    ],
    ids=["challenge", "broken", "deep"],
)
async def test_the_endpoint_answers_a_challenge_and_refuses_nonsense(fake, inbox, body, status, answer):
    async with (
        running(fake, inbox, http=True),
        fake.http.post(fake.events_url, data=body, headers=sign(body)) as response,
    ):
        assert response.status == status
        assert answer in await response.text()


async def test_a_whisper_appears_where_the_card_was_pressed(fake, inbox, channel):
    user = fake.user(1, fake.room())
    place, ref = await channel.open_thread(user.chat.id, CARD)
    await channel.post(place, CARD)
    for card in user.chat.messages:
        await user.press(card, "Confirm")
        press = await inbox.next_event()
        await channel.whisper(press.place, press.person.id, press.receipt, "You cannot.")
    assert [call.get("thread_ts") for call in fake.calls["chat.postEphemeral"]] == [None, ref]


async def test_the_working_mark_is_cleared_by_the_reply(fake, inbox, channel):
    message = await fake.user(1).say("hello")
    said = await inbox.next_event()
    await channel.typing(said.place, said.ref)
    await message.until(lambda: message.reactions)
    await channel.post(said.place, Content("Hi"))
    await message.until(lambda: not message.reactions)


async def test_a_login_page_is_not_taken_for_the_file(fake, inbox, channel):
    fake.scopes.remove("files:read")
    await fake.user(1).say("see this", file=Attachment("a.png", b"png", "photo"))
    with pytest.raises(Undeliverable, match="files:read"):
        await channel.download((await inbox.next_event()).files[0])


async def test_a_file_from_another_organisation_is_looked_up(fake, inbox, channel):
    stub = {"id": fake.keep(Attachment("a.pdf", b"pdf"))["id"], "file_access": "check_file_info"}
    await fake.user(1).say(subtype="file_share", files=[stub])
    assert await channel.download((await inbox.next_event()).files[0]) == b"pdf"


async def test_the_token_goes_to_no_other_server(channel):
    async with FakeSlack() as other:
        with pytest.raises(Undeliverable, match="outside Slack"):
            await channel.download(File("slack", f"{other.url}/api/auth.test", "file", "a.txt"))
        assert not other.calls


async def test_diagnosis_finds_scopes_the_app_token_and_guests(fake, channel):
    fake.scopes.remove("users:read.email")
    fake.app_token = "another"
    fake.user(1, fake.room(), guest=True)
    fake.user(1, fake.room("C0HELP"))
    scopes, socket, guests, unknown = await channel.diagnose(["slack:C0SUPPORT"], ["slack:C0HELP", "slack:C0TYPO"])
    assert "users:read.email" in scopes
    assert "SLACK_APP_TOKEN" in socket
    assert "guests" in guests
    assert "C0TYPO" in unknown


def test_a_way_to_receive_is_required(fake):
    with pytest.raises(ValueError, match="SLACK_APP_TOKEN"):
        Slack(BOT_TOKEN, None, None, fake.url)


async def test_in_a_rush_no_acknowledgement_waits_for_a_look_up_that_has_to_queue():
    answering = asyncio.Event()
    lookups = Lookups(lambda key: answering.wait(), 60, Errands(), time.monotonic)
    first = [asyncio.create_task(lookups.soon(str(key))) for key in range(CALLS_AT_ONCE)]
    assert await asyncio.create_task(lookups.soon("queued")) is None
    answering.set()
    assert all(await asyncio.gather(*first))
    assert await lookups.eventually("queued")
