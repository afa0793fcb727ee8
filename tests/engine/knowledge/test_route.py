import json

import pytest
from typer.testing import CliRunner

from bot.cli import app

AUDIENCES = {
    "customers": {"channels": ["terminal"], "articles": ["public"]},
    "staff": {"channels": ["slack"], "articles": ["public", "public-staff"]},
}


@pytest.fixture
def route(blank):
    blank.lay_out(audiences=AUDIENCES)
    return lambda *options, text="": CliRunner().invoke(
        app, ["route", str(blank.folder), *map(str, options)], input=text
    )


def test_each_line_gets_one_line_of_json(route):
    lines = route(text="\ufeff我要退款\r\n\nthanks!\nhow much is shipping?").stdout.splitlines()
    refund, empty, thanks, shipping = map(json.loads, lines)
    assert list(refund) == ["text", "decision", "tasks", "articles"]
    assert (refund["text"], refund["decision"], refund["tasks"][0]) == ("我要退款", "task", "refund")
    assert empty["decision"] == thanks["decision"] == "none"
    assert (shipping["decision"], shipping["articles"][0]) == ("article", "public/shipping")


def test_the_audience_is_the_terminals_unless_one_is_named(route):
    assert "public-staff" not in route(text="staff discount code").stdout
    assert "public-staff" in route("--audience", "staff", text="staff discount code").stdout
    assert "Did you mean `staff`?" in route("--audience", "staf").stderr


def test_labelled_messages_are_scored_and_confusions_listed(route, blank):
    rows = ["Text;Label", "I want a refund;Refund", "where is my order;refund.yaml", ";", "tell me a joke;", "lol;none"]
    blank.write("labelled.csv", "\ufeff" + "\r\n".join(rows))
    report = [" ".join(line.split()) for line in route("--score", blank.folder / "labelled.csv").stdout.splitlines()]
    assert "something fits 2 50.0% 0.0% 0.0% 50.0%" in report
    assert "nothing fits 2 100.0% 0.0% 0.0% 0.0%" in report
    assert '1 refund -> order_status, such as "where is my order"' in report


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("text,label\nmoney back,refnd", "Did you mean `refund`?"),
        ("a,b\nc,d", "a column named `text`"),
        ("", "no mess"),
    ],
)
def test_a_faulty_file_is_explained(route, blank, content, advice):
    blank.write("labelled.csv", content)
    result = route("--score", blank.folder / "labelled.csv")
    assert result.exit_code == 1
    assert advice in result.stderr
