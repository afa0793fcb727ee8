import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp
import pytest
from sqlalchemy import text

from adapters.http import Http
from bot.server import serving
from bot.settings import Settings
from engine.events import StaffSaid
from engine.messages import Content, Post, Rewrite, StaffPost, StaffThread, Whisper, new_id
from tests.bot.bench import STAFF_CHAT, Bench, Puppet

MESSAGES = "/v1/conversations/c/messages"


@asynccontextmanager
async def api(bench, agent, key="key", **options):
    settings = Settings(None, {"FRONTDESK_LISTEN": "127.0.0.1:0", "FRONTDESK_API_KEY": key})
    async with (
        bench.running(agent, [Http()], **options) as service,
        serving(service, settings, []) as address,
        aiohttp.ClientSession(f"http://{address}", headers={"Authorization": "Bearer key"}) as client,
    ):
        yield client


@pytest.fixture
def sqlite(tmp_path):
    return Bench(tmp_path / "frontdesk.db")


async def texts(request):
    response = await request
    assert response.status == 200, await response.text()
    return [reply["text"] for reply in (await response.json())["replies"]]


def post(client, number, words, user="ann"):
    return client.post(MESSAGES, json={"user": user, "message_id": str(number), "text": words})


async def test_each_request_gets_its_own_replies_and_a_repeat_gets_the_same(bench):
    async with api(bench, agent := Puppet()) as client:
        asked = [(1, "one"), (2, "two"), (1, "one"), (1, "bob's", "bob")]
        assert await asyncio.gather(*(texts(post(client, *each)) for each in asked)) == [[each[1]] for each in asked]
    async with api(bench, agent) as client:
        assert await texts(post(client, 2, "changed")) == ["two"]
    assert len(agent.turns) == 3


class Relay(Puppet):
    async def do(self, result, events):
        place = result.session.place
        if isinstance(events[0], StaffSaid):
            result.messages.append(Post(new_id(), place, Content(events[0].said.text)))
        elif events[0].text == "human":
            case = StaffPost(new_id(), StaffThread(STAFF_CHAT.address, "case"), Content("for staff only"))
            card = Post("card", place, Content("queued"))
            result.messages += [card, case, Rewrite("card", Content("stamped")), Whisper(place, "http:ann", "psst")]


async def test_later_messages_are_handed_over_once_by_a_get_or_the_next_post(bench):
    async def staff_say(words):
        await bench.say(words, "sam", STAFF_CHAT, addressed=False, reply_to=bench.channel.sent[0][1])

    async with api(bench, Relay()) as client:
        assert await texts(post(client, 1, "human")) == ["queued", "psst"]
        assert await texts(post(client, 2, "silence")) == []
        await bench.settle()
        await staff_say("first")
        assert await texts(post(client, 2, "silence")) == []
        assert await texts(post(client, 1, "human")) == ["queued", "psst"]
        assert await texts(client.get(MESSAGES, params={"user": "bob"})) == []
        for _ in range(2):
            assert await texts(client.get(MESSAGES, params={"user": "ann", "request_id": "r"})) == ["first"]
        await staff_say("second")
        assert await texts(post(client, 3, "silence")) == ["second"]
        assert await texts(client.get(MESSAGES, params={"user": "ann"})) == []


async def test_a_request_is_answered_when_another_worker_runs_the_turn(postgres):
    front, back = Bench(postgres), Bench(postgres)

    async with api(front, Puppet()) as client, back.running(agent := Puppet(), [Http()]):
        front.service.jobs.handlers["turn"] = lambda job, woken: asyncio.sleep(0)
        assert await texts(post(client, 1, "hello")) == ["hello"]
    assert len(agent.turns) == 1


async def test_bad_requests_are_refused_with_their_cause(sqlite):
    cases = [
        (b"{", 400, "truncated"),
        (b"\xff", 400, "malformed"),
        (b'{"user": "a", "text": "x"}', 400, "message_id"),
        (b'{"user": "a", "message_id": "1"}', 400, "either"),
        (b'{"user": "a", "message_id": "1", "text": "x", "press": "y"}', 400, "either"),
        (b'{"user": "a", "message_id": "1", "txt": "x"}', 400, "txt"),
        (b'{"user": "a\\u0000", "message_id": "1", "text": "x"}', 400, "user"),
        (b'{"user": "a", "message_id": "1", "text": "\xff"}', 400, ""),
        (b'{"user": "a", "message_id": "1", "text": ' + b"[" * 500_000, 400, "text"),
        (b" " * (2**20 + 1), 413, "size"),
    ]
    async with api(sqlite, agent := Puppet()) as client:
        for body, status, cause in cases:
            response = await client.post(MESSAGES, data=body)
            assert (response.status, cause in (await response.json())["error"]) == (status, True), body[:80]
        assert (await client.get(MESSAGES)).status == 400
        for wrong in ("", "Bearer ke", "Basic key", "Bearer ké"):
            assert (
                await client.post("/v1/links", json={"account": "a"}, headers={"Authorization": wrong})
            ).status == 401
    assert agent.turns == []


async def test_the_api_is_off_without_a_key_and_health_is_not(sqlite):
    async with api(sqlite, Puppet(), key="") as client:
        assert (await post(client, 1, "hello")).status == 404
        assert (await client.get("/healthz")).status == 200


async def test_a_flood_is_refused_unstored_and_can_be_sent_again(sqlite):
    async with api(sqlite, Puppet(limits={"messages_a_minute": 1})) as client:
        assert [(await post(client, number, "hi")).status for number in (1, 1, 2)] == [200, 200, 429]
        sqlite.clock.advance(minutes=1)
        assert await texts(post(client, 2, "hi")) == ["hi"]


async def test_a_link_from_the_api_gives_the_person_their_account(sqlite):
    async with api(sqlite, agent := Puppet()) as client:
        link = await (await client.post("/v1/links", json={"account": "C-7"})).json()
        await texts(post(client, 1, f"link {link['token']}"))
    assert agent.standing.account == "C-7"
    assert link["token"].encode() not in sqlite.database.read_bytes()


async def test_health_and_metrics_tell_of_each_kind_of_trouble(sqlite):
    async def health():
        response = await client.get("/healthz")
        return response.status, (await response.json())["status"]

    agent = Puppet()
    agent.model = SimpleNamespace(trouble=None)
    async with api(sqlite, agent) as client:
        await texts(post(client, 1, "hello"))
        assert await health() == (200, "ok")
        assert "frontdesk_turn_seconds_count 1.0" in await (await client.get("/metrics")).text()

        for agent.model.trouble in ("timed out", "timed out", "refused", None):
            await sqlite.service.sweep()
            assert await health() == (200, "degraded" if agent.model.trouble else "ok")
        await sqlite.settle()
        assert ["again" in told for told in sqlite.channel.texts("STAFF")] == [False, True]

        sqlite.channel.faults["held up"] = [gate := asyncio.Event()]
        await sqlite.send(sqlite.said("held up"))
        await sqlite.service.jobs.settled(matters=lambda job: job.kind == "turn")
        sqlite.clock.advance(minutes=3)
        assert await health() == (200, "degraded")
        gate.set()

        sqlite.channel.trouble = "409"
        assert await health() == (503, "failing")
        assert 'frontdesk_up{part="slack"} 0.0' in await (await client.get("/metrics")).text()
        sqlite.channel.trouble = None

        await sqlite.service.db.read(text("PRAGMA max_page_count = 1"))
        assert (await post(client, 2, "x" * 30_000)).status == 503
        assert await health() == (503, "failing")
