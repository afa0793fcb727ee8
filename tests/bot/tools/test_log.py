import json
import re

import pytest

from bot.store import history

NASTY = "do you sell [bold]gliders[/bold] \x1b[2J\x9b\u202e <img src=x> {{ 7*7 }} #1: no"
VISIT = [
    "refund A-1003, it arrived broken",
    "1",
    "101",
    "where is my order B-2001",
    "/cancel",
    NASTY,
    "I want to talk to a person",
    "101",
    "/staff note: a difficult one",
    "/staff How can I help?",
    "102",
]


@pytest.fixture
def visited(frontdesk, shop):
    frontdesk("chat", shop, "--user", "ana", typed="\n".join(VISIT) + "\n")
    return shop


def is_harmless(text):
    return not re.search("[\x1b\x9b\u202e]", text)


def test_a_story_tells_who_did_what_in_order(frontdesk, visited):
    status, story = frontdesk("log", visited, "last")
    facts = [
        "person │ refund A-1003",
        "understood as the task refund: order_id = A-1003",
        "rule fired: if amount + order.refunded > 100",
        "person │ presses [Confirm]",
        "confirmed by terminal:ana",
        "approved by terminal:staff",
        "sent create_refund: order = A-1003",
        "the answer was id = R-501",
        "not found, or somebody else's",
        "[bold]gliders[/bold]",
        "staff │ terminal:staff: How can I help?",
    ]
    assert status == 0 and re.search(".*".join(map(re.escape, facts)), story, re.S), story
    assert is_harmless(story) and "Chef's knife" not in story
    for key in (r"Conversation (\S+)", r"Reference: (\w+)"):
        assert frontdesk("log", visited, re.search(key, story)[1]) == (0, story)
    status, output = frontdesk("log", visited, "-Abc")
    assert status == 1 and "no conversation or write `-Abc`" in output


def test_the_list_and_the_export_cover_every_page(frontdesk, visited, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 1)
    frontdesk("chat", visited, "--user", "bo", typed="who pays for return postage?\n1\n")
    listed = frontdesk("log", visited)[1]
    assert re.search(r"terminal:bo\n +who pays.*\n +a question: settled\n.*terminal:ana", listed)
    assert "terminal:ana" not in frontdesk("log", visited, "--limit", 1)[1]
    assert "terminal:bo" not in frontdesk("log", visited, "--user", "terminal:ana")[1]
    exported = frontdesk("log", visited, "--jsonl")[1]
    _, ana = map(json.loads, exported.splitlines())
    assert is_harmless(exported)
    assert NASTY in [event.get("text") for turn in ana["turns"] for event in turn["events"]]
    assert [(write["call"], write["with"]["amount"]) for write in ana["writes"]] == [("create_refund", 1499)]


def test_a_saved_conversation_passes_until_the_desk_changes(frontdesk, visited):
    assert frontdesk("log", visited, "last", "--save-test", "visit")[0] == 0
    saved = (visited / "tests/visit.yaml").read_text("utf-8")
    assert is_harmless(saved)
    assert [secret for secret in ("terminal:ana", "difficult", "Chef", "Alcalá") if secret in saved] == []
    status, output = frontdesk("test", visited)
    assert status == 0, output

    task = visited / "tasks/refund.yaml"
    task.write_text(task.read_text("utf-8").replace("refunded > 100", "refunded > 2000"), "utf-8")
    status, output = frontdesk("test", visited)
    assert status == 1 and "writes should be 0, but is 1" in output
    for name in ("visit", "../desk"):
        assert frontdesk("log", visited, "last", "--save-test", name)[0] == 1
    assert (visited / "tests/visit.yaml").read_text("utf-8") == saved


def test_a_chat_tells_its_author_why_a_task_broke(frontdesk, shop):
    task = shop / "tasks/refund.yaml"
    task.write_text(task.read_text("utf-8").replace("order.refunded >", "order.repaid >"), "utf-8")
    assert "`order.repaid` has no value" in frontdesk("chat", shop, typed="refund A-1001, it arrived broken\n")[1]


def test_a_trace_tells_the_same_as_it_happens(frontdesk, shop):
    output = frontdesk("chat", shop, "--trace", typed="refund A-1001, it arrived broken\n1\n")[1]
    assert re.search("· understood as the task refund.*Shall I.*· sent create_refund: order = A-1001", output, re.S)
