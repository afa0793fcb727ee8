"""Past a limit comes a quick refusal, from a server that has little memory to spare and then carries on."""

import asyncio
import gzip
import io
import json
import resource
from collections import Counter
from pathlib import Path

from tests.fakes.model import Hold
from tests.fakes.platform import Attachment
from tests.fakes.slack import sign
from tests.promises.world import newest_message, understand

MIB = 2**20
MESSAGES = "/v1/conversations/c/messages"


def limit(server, what, soft):
    resource.prlimit(server.process.pid, what, (soft, resource.getrlimit(what)[1]))


async def with_little_memory(world, **settings):
    """Once warm, the server may take 128 MiB more."""
    server = await world.serve(MALLOC_ARENA_MAX="1", **settings)
    await ask(server, "warm", "when do you open?")
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[5])
    limit(server, resource.RLIMIT_DATA, pages * resource.getpagesize() + 128 * MIB)
    return server


async def ask(server, user, text, number=1):
    response = await server.client.post(MESSAGES, json={"user": user, "message_id": number, "text": text})
    return response.status, await response.text()


async def still_answers(server):
    status, answer = await ask(server, "after", "when do you open?")
    assert (status, "nine" in answer) == (200, True)
    assert not [line for line in server.log if "MemoryError" in line or '"level": "error"' in line]


async def test_every_door_refuses_a_body_that_is_too_large_or_too_deep(world):
    server = await with_little_memory(world, **world.by_webhooks())
    bomb = gzip.compress(b" " * MIB) * 500
    bodies = {
        "large": (b" " * (MIB + 1), {}, 413),
        "packed": (bomb, {"Content-Encoding": "gzip"}, 400),
        "deep": (b'{"text":' + b"[" * 400_000 + b"]" * 400_000 + b"}", {}, 400),
        "a long number": (b'{"text":' + b"9" * 900_000 + b"}", {}, 400),
        "not text": (b'{"text":"\xff\xfe"}', {}, 400),
    }
    for path in (MESSAGES, "/v1/extract", "/v1/links", "/telegram", "/slack/events"):
        for name, (body, headers, status) in bodies.items():
            proofs = sign(body.decode("latin-1")) | {"X-Telegram-Bot-Api-Secret-Token": "the-webhook-secret"}
            headers = headers | proofs | {"Content-Type": "application/json", "Connection": "close"}
            response = await server.client.post(path, data=io.BytesIO(body), headers=headers)
            assert (path, name, response.status) == (path, name, status)
    await still_answers(server)


async def test_long_messages_large_files_and_a_desk_of_aliases_are_refused_in_words(world):
    server, user = await with_little_memory(world), world.slack.user(42)
    assert "too long" in (await ask(server, "long", "x" * 40_001))[1]
    for number, filler in enumerate(("4111 ", "退", "password is ", "\n{{")):
        status, answer = await ask(server, f"longest {number}", (filler * 40_000)[:40_000])
        assert (status, "too long" in answer, "went wrong" in answer) == (200, False, False)

    await user.say("I want to talk to a person", file=Attachment("huge.bin", bytes(20 * MIB + 1)))
    await world.support.chat.next_message("larger than 20 MB")

    aliases = [f"a{n}: &a{n} {json.dumps([f'*a{n - 1}' if n else 'x'] * 10).replace(chr(34), '')}" for n in range(12)]
    for name, text in {"aliases": "\n".join(aliases), "deep": "a: " + "[" * 100_000 + "]" * 100_000}.items():
        (world.desk / "tasks" / f"{name}.yaml").write_text(text)
    refusal = ""
    while not ("aliases.yaml" in refusal and "deep.yaml" in refusal):
        refusal = (await server.logged("last good version"))["message"]
    await still_answers(server)


async def test_a_flood_costs_a_bounded_amount_and_holds_up_nobody_else(world):
    flooders = [world.telegram.user(66), world.slack.user(66)]
    never = Hold()
    world.model.default = lambda request: never if "flood" in newest_message(request) else understand(request)
    server = await with_little_memory(world, paced=True)
    for number in range(500):
        for flooder in flooders:
            await flooder.say(f"flood {number} " + "x " * 2_000)  # counts as three
    by_api = [asyncio.create_task(ask(server, "flooder", "flood", number)) for number in range(90)]
    await never.arrived.wait()

    for platform in world.platforms.values():
        await platform.user(42).say("when do you open?")
        await platform.user(42).next_message("nine")
    await still_answers(server)

    world.model.default = understand
    never.release()
    assert Counter(status for status, _ in await asyncio.gather(*by_api)) == {200: 60, 429: 30}
    for flooder in flooders:
        await flooder.next_message("more messages than I can take")
        stored = [row for row in await world.rows("inbox") if row["person"] == flooder.address]
        assert len(stored) <= 20 + 2  # and a notice for each minute that the flood touched


async def test_a_full_disk_acknowledges_nothing_and_repeats_nothing(world):
    server, users = await world.serve(), [world.telegram.user(42), world.slack.user(42)]
    card = await world.card_for(buyer := world.telegram.user(43), "A-1001")
    world.shop.fail("hang", after_work=True)
    await buyer.press(card, "Confirm")
    await world.shop.hanging.wait()
    await world.telegram.acknowledged()

    limit(server, resource.RLIMIT_FSIZE, 1)
    world.shop.recover()
    for user, complaint in zip(users, ("cannot receive", "not acknowledged"), strict=True):
        await user.say("when do you open?")
        await server.logged(complaint)
    assert (await ask(server, "api", "when do you open?"))[0] == 503
    assert (await server.client.get("/healthz")).status == 503
    assert all(user.fake.pending and not user.chat.messages for user in users)

    limit(server, resource.RLIMIT_FSIZE, resource.getrlimit(resource.RLIMIT_FSIZE)[0])
    await buyer.next_message("R-501")
    await world.idle()
    assert [len(user.chat.messages) for user in users] == [1, 1]
    assert len(world.shop.refunds) == 1
    assert "nine" in (await ask(server, "api", "when do you open?"))[1]
