"""Good input, damaged at random, gives a result or a plain refusal. Raise ROUNDS to search for longer.

Values, consent, language, masking, splitting and a model's JSON have property tests beside their own.
"""

import random
import shutil
from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest

from bot.batches.sources import documents_in
from engine.actions.action import NoResult
from engine.actions.compute import Compute
from engine.knowledge.articles import READERS
from tasks import bundled
from tasks.expressions import ExpressionError, holds, render
from tasks.loader import load_desk
from tasks.problems import DeskError
from tests.fakes.platform import Attachment
from tests.promises.world import OPENINGS

ROUNDS = 100
SCRAPS = [
    *"\0\t\r\n \"'\\`*&|<>[]{}():,.-#%@!?=/;\ufeff\u202e²٣退😀",
    *("{{", "}}", "{%", "**", "- ", ": ", "\n  ", "---\n", "<<: ", "!!", "&a ", "*a", "</", "<!--", "```", "null"),
    *("0", "-1", "9" * 30, "1e999", "NaN", "2027-02-30", "9999-12-31", "24:00", " days", "__class__"),
]


def damaged(text, chance):
    """With a few pieces dropped, repeated, moved or replaced by scraps."""
    for _ in range(chance.randint(1, 3)):
        start, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 3, 20])
        pieces = ["", text[start:end] * 3, text[other : other + 10], *chance.choices(SCRAPS, k=5)]
        text = text[:start] + chance.choice(pieces) + text[end:]
    return text


def misshapen(tree, chance):
    """With one branch gone, damaged, or of another type."""
    if isinstance(tree, dict) and tree and chance.random() < 0.9:
        name = chance.choice(list(tree))
        rest = {key: value for key, value in tree.items() if key != name}
        return rest if chance.random() < 0.15 else rest | {name: misshapen(tree[name], chance)}
    if isinstance(tree, list) and tree and chance.random() < 0.8:
        return [misshapen(each, chance) for each in tree]
    if isinstance(tree, str) and "://" not in tree and chance.random() < 0.6:  # an address might be fetched
        return damaged(tree, chance)
    return chance.choice([None, True, -1, 0, 2**70, 1.5, "", "\ud800", "x" * 5000, [], [tree], {}, {"text": tree}])


@pytest.fixture
def chance():
    return random.Random(0)


def test_a_damaged_desk_loads_or_names_its_mistakes(tmp_path, chance):
    desk = shutil.copytree(bundled.folder("shop"), tmp_path / "desk", ignore=shutil.ignore_patterns("tests", ".*"))
    refused = 0
    for file in chance.choices(sorted(desk.rglob("*.yaml")), k=ROUNDS // 2):
        good = file.read_text("utf-8")
        file.write_text(damaged(good, chance), "utf-8")
        try:
            load_desk(desk)
        except DeskError as error:
            refused += 1
            assert ".yaml:" in str(error)
        file.write_text(good, "utf-8")
    assert 0 < refused < ROUNDS // 2


def test_a_damaged_condition_or_template_gives_a_value_or_an_expression_error(chance):
    order = {"total": Decimal("49.90"), "on": "2027-03-05", "items": ["a", "b"]}
    scope = {"order": order, "amount": Decimal(20), "today": date(2027, 3, 10), "_currency": "EUR", "_language": "en"}
    samples = [
        (holds, "amount * 2 > order.total / 3 and days_since(order.on) <= 30 or 'a' in order['items']"),
        (
            render,
            "{{ amount | money }} of {{ (order.total - 1) | cents }}, {{ order['items'][0] }} {{ today }}",
        ),
    ]
    for read, source in samples:
        assert read(source, scope)
        for _ in range(3 * ROUNDS):
            with suppress(ExpressionError):
                assert isinstance(read(damaged(source, chance), scope), bool | str)


async def test_damaged_arithmetic_gives_a_result_or_a_reason(chance):
    compute = Compute(date(2027, 3, 10))
    for source in ("round((49.90 - 20) * 1.21 / 3 ** 2, 2)", "2027-03-05 + 30 days > today", "max(7 // 2, 9 % 4)"):
        assert await compute.execute({"expression": source})
        for _ in range(3 * ROUNDS):
            with suppress(NoResult):
                assert await compute.execute({"expression": damaged(source, chance)})


@pytest.mark.parametrize("suffix", [".md", ".txt", ".html"])
def test_a_damaged_article_is_read_or_refused(suffix, chance):
    source = (
        "---\ntitle: Returns\nurl: https://shop.example/r\n---\n# Returns\n\n1. *Pack* it\n   - [label](/l)\n\n"
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "<h2>Cost</h2><ol start='3'><li><a href='/x'>Free</a><br></li></ol><pre>x</pre>"
    )
    for _ in range(2 * ROUNDS):
        with suppress(ValueError):
            assert all(isinstance(each.text, str) for each in READERS[suffix](damaged(source, chance)).sections)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.csv", 'Export\n\nid,text,amount\n1,"Hello, ""you""\nthere",2.50\n2,Bye,3\n'),
        ("a.jsonl", '{"text": "Hello", "n": [1.5]}\n"Bye"\n'),
        ("a.eml", "From: =?utf-8?q?Zo=C3=AB?= <z@example.com>\nSubject: Hi\nContent-Type: text/html\n\n<p>Hello</p>\n"),
    ],
)
def test_a_damaged_file_gives_documents_or_their_problems(tmp_path, name, source, chance):
    for _ in range(2 * ROUNDS):
        (tmp_path / name).write_text(damaged(source, chance), "utf-8")
        for document in documents_in(tmp_path / name, chance.choice([None, "text"])):
            assert not (document.text and document.problem)


async def test_damaged_events_and_messages_are_acknowledged_and_crash_nothing(world, chance):
    world.configure("limits: {messages_a_minute: 100000}")
    server = await world.serve(FRONTDESK_MODEL="", FRONTDESK_LOG="debug")
    for number, platform in enumerate(world.platforms.values()):
        card = await world.card_for(user := platform.user(42), f"A-100{number}")
        await user.press(card, "Change")
        await user.edit(await user.say("a photo", file=Attachment("a.png", b"x", "photo")), "a picture")
    for member in (world.support, world.finance):
        await member.say("/unblock slack:U1", mention=True)
    await world.idle()

    for update in chance.choices(world.telegram.history, k=ROUNDS):
        [kind] = update.keys() - {"update_id"}
        world.telegram.push(**{kind: misshapen(update[kind], chance)})
    for payload in chance.choices(world.slack.history, k=ROUNDS):
        part = "event" if "event" in payload else chance.choice(list(payload))
        world.slack.offer(payload | {part: misshapen(payload[part], chance)})
    for number in range(ROUNDS):
        text = damaged(chance.choice([*OPENINGS.values(), "A-1001", "20.50 USD", "yes", "/status"]), chance)
        message = {"user": number // 5, "message_id": number, "text": f"{text} ?"}
        assert (await server.client.post("/v1/conversations/c/messages", json=message)).status == 200

    for platform in world.platforms.values():
        await platform.user(43).say("when do you open?")
        await platform.user(43).next_message("nine")
    await world.idle()
    assert [line for line in server.log if '"level": "error"' in line or "could not be stored" in line] == []
    assert world.shop.writes == []
