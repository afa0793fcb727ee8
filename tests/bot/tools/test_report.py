import asyncio
import re
from datetime import UTC, datetime, timedelta

import lxml.html
import pytest

from adapters.channel import Arrival
from bot.assembly import build_knowledge
from bot.notices import chat_at
from bot.scripts.stand_ins import CannedCaller, Silent
from bot.service import running
from bot.settings import Settings
from bot.store import history
from engine.agent import Agent
from engine.events import Person, Place, Pressed, Said
from engine.messages import Post, StaffPost, new_id
from tasks.loader import load_desk
from tasks.script import Canned
from tests.fakes.model import FakeModel

REFUND = "refund A-1001, it arrived broken"
POSTAGE = "who pays for return postage?"
NASTY = "<script>alert(1)</script> [/bold] :smile: \x1b[2J gliders"


class Past:
    """Visits to a desk, three days ago. A step is words, a [button], minutes that pass, or new answers to calls."""

    def __init__(self, folder):
        self.desk, self.settings = load_desk(folder), Settings(folder, {})
        self.now, self.buttons = datetime.now(UTC) - timedelta(days=3), {}

    async def play(self, *visits, model=None):
        caller = CannedCaller(self.desk, {}, lambda: self.now)
        agent = Agent(self.desk, build_knowledge(self.desk, self.settings), caller, model, lambda: self.now)
        async with running(
            agent, self.settings.database, [Silent("telegram"), Silent("terminal")], agent.clock
        ) as self.service:
            self.service.turns.observers.append(self._watch)
            for steps in visits:
                person = Person(f"telegram:{new_id()}")
                order = {"customer": person.id, "status": "delivered", "delivered_on": str(self.now.date())}
                order |= {"refundable": 50, "refunded": 0}
                caller.answers = {"get_order": Canned(result=order), "create_refund": Canned(result={"id": "R-1"})}
                for step in steps:
                    if isinstance(step, int):
                        self.now += timedelta(minutes=step)
                    elif isinstance(step, Canned):
                        caller.answers["create_refund"] = step
                    elif isinstance(step, dict):
                        order |= step
                    else:
                        await self._send(person, step)

    async def _send(self, person, step):
        conversation, place = person.id, Place("telegram", person.id)
        event = Said(self.now, person, place, new_id(), step)
        if isinstance(step, list):
            post, button = self.buttons[step[0]]
            if isinstance(post, StaffPost):
                conversation, person, place = "staff", Person("terminal:staff"), chat_at(post.to.desk)
            event = Pressed(self.now, person, place, button)
        await self.service.intake.receive([Arrival(new_id(), conversation, event)])
        await self.service.jobs.settled()

    def _watch(self, result, seconds):
        for post in result.messages:
            if isinstance(post, Post | StaffPost):
                self.buttons |= {button.label: (post, button.id) for button in post.content.buttons}


@pytest.fixture
def report(frontdesk, shop):
    """What the terminal shows, the page, and the page's rows by table and first cell."""

    def run(*options):
        status, printed = frontdesk("report", shop, "--html", shop / "report.html", *options)
        assert status == 0, printed
        page = lxml.html.fromstring((shop / "report.html").read_text("utf-8"))
        tables = {}
        for section in page.xpath("//section[@id]"):
            rows = (
                [cell.text_content() for cell in row.xpath("td[@class!='chart']")] for row in section.xpath(".//tr[td]")
            )
            tables[section.get("id")] = {first: rest for first, *rest in rows}
        return printed, page, tables

    return run


def test_each_request_is_counted_once_by_how_it_ended(shop, report, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 1)
    asyncio.run(
        Past(shop).play(
            [REFUND, ["Confirm"], POSTAGE, ["This helped"]],
            [REFUND, {"refundable": 20}, ["Confirm"], ["Confirm"]],  # the recheck stops the first card
            [REFUND],
            [REFUND, ["Cancel"]],
            [{"refundable": 500}, REFUND, ["Confirm"], 30, ["Approve"]],
            [{"refundable": 500}, REFUND, ["Confirm"]],
            [Canned(fails="<b>declined</b>"), REFUND, ["Confirm"], 10, ["Take"]],
            [Canned(unknown="timed out"), REFUND, ["Confirm"]],
            [POSTAGE],
            [POSTAGE, "I want to talk to a person", "I want to talk to a person"],
            ["hello", "I want to talk to a person"],
            ["are you hiring any pilots?"],
        )
    )
    printed, _, tables = report()
    assert tables["tasks"] == {  # in all, settled, handed off, went quiet, unanswered, stopped, still open
        "refund": ["8", "3", "1", "1", "0", "1", "2"],
        "a question": ["4", "1", "1", "1", "1", "0", "0"],
        "asking for staff": ["1", "0", "1", "0", "0", "0", "0"],
    }
    assert tables["channels"]["telegram"][0] == "13" and tables["outcomes"]["settled"][:2] == ["4", "30.8%"]
    assert tables["waits"]["Staff to take a case"] == ["1", "10 min", "10 min", "10 min", "2"]
    assert tables["waits"]["An approval"] == ["1", "30 min", "30 min", "30 min", "1"]
    assert tables["writes"] == {"refund": ["3", "1", "1", "1"]} and len(tables["unknown"]) == 1
    assert re.search(r"refund +8 +3 +1 +1 +0 +1 +2\n", printed) and "<b>declined</b>" in printed
    assert re.findall(r"  ! (\w+).*: (\d)", printed) == [("Writes", "1"), ("Writes", "1"), ("Cases", "2")]

    printed, _, tables = report("--days", 1)
    assert " 0 requests" in printed and "tasks" not in tables and len(tables["unknown"]) == 1


def test_unanswered_questions_are_grouped_and_stay_text(shop, report):
    questions = ["are you hiring any pilots?", "Are you hiring pilots", "are you hiring any pilots?", NASTY]
    asyncio.run(Past(shop).play(*([question] for question in questions)))
    printed, page, tables = report()
    assert tables["articles"]["3"] == ["are you hiring any pilots?", "Are you hiring pilots", "Write one"]
    harmless = NASTY.replace("\x1b", "\ufffd")
    assert tables["articles"]["1"][0] == harmless and harmless in printed
    assert page.xpath("//script | //*[@src] | //*[@href and not(starts-with(@href, '#'))]") == []


def test_an_article_that_did_not_help_and_a_task_that_broke_are_named(shop, report):
    asyncio.run(Past(shop).play([POSTAGE, ["This didn't help"]], [{"delivered_on": "last week"}, REFUND]))
    _, page, tables = report()
    assert tables["articles"] == {"1": [POSTAGE, "", "Improve returns"]}
    times, _, reason = tables["faults"]["refund"]
    assert times == "1" and "days_since(order.delivered_on)" in reason
    assert page.xpath("//a[@href='#faults']")


def test_the_models_tokens_and_validity_are_counted(shop, report):
    async def talk():
        step = {"action_type": "run_task", "action_param": {"task": "refund", "fields": {}}}
        async with FakeModel(step, "oops", step, default="oops") as model:
            await Past(shop).play([REFUND], [REFUND], [REFUND], model=model.client())

    asyncio.run(talk())
    figures = report()[2]["model"]
    assert figures["Model calls"] == ["7"] and figures["Messages left to the embedded decider"] == ["1"]
    assert figures["Valid at the first try"] == ["33.3% (1 of 3 steps)"]
    assert figures["Valid after repair"] == ["66.7% (2 of 3 steps)"]
    assert not figures["Tokens"][0].startswith("0")


def test_a_desk_with_no_history_has_an_empty_report(shop, report):
    printed, page, _ = report()
    assert "Nobody has asked" in printed and "Nobody has asked" in page.text_content()
    assert not (shop / ".frontdesk/frontdesk.db").exists()
