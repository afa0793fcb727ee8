import asyncio
import re
import shutil
from xml.etree import ElementTree

import pytest

from engine.agent import Agent
from tasks import bundled
from tests.fakes.model import FakeModel

HEAD = """\
today: 2027-03-10
calls:
  get_order: {customer: "terminal:me", status: delivered, delivered_on: 2027-03-05, refundable: 49.90, refunded: 0}
  create_refund: {id: R-501}
"""
REFUND = "say: refund A-1001, it arrived broken"


def write(shop, *steps, name="one", head=HEAD):
    (shop / f"tests/{name}.yaml").write_text(head + "steps:\n" + "".join(f"  - {step}\n" for step in steps), "utf-8")


@pytest.mark.parametrize("template", bundled.TEMPLATES)
def test_a_new_desk_passes_its_own_tests(frontdesk, tmp_path, template):
    frontdesk("init", tmp_path, "--template", template)
    status, output = frontdesk("test", tmp_path)
    assert status == 0, output
    assert output.count("\nok ") == len(list((tmp_path / "tests").iterdir()))
    assert not (tmp_path / ".frontdesk/frontdesk.db").exists()


def test_every_kind_of_expectation_can_fail(frontdesk, shop):
    wrong = {
        "says: on its way": "does not say `on its way`",
        "never_says: a-1001": "says `a-1001`, and must not",
        "buttons: Approve": "no button `Approve`. It has: Confirm, Change, Cancel",
        "source: returns": "does not cite `returns`",
        "staff_sees: A-1001": "Staff were not shown",
        "asks: reason": "should ask for `reason`",
        "card: false": "No card should be open",
        "card: {amount: 49}": "amount = 49, but has 49.90",
        "card: {address: x}": "has no `address`",
        "handed_to: true": "with a team, but is with no team",
        "writes: 1": "should be 1, but is 0",
        "called: create_refund": "has not been called",
        "called: get_order, with: {id: A-1002}": "id = A-1002, but has A-1001",
    }
    for number, expect in enumerate(wrong):
        write(shop, REFUND, f"expect: {{{expect}}}", name=f"case{number}")
    status, output = frontdesk("test", shop)
    assert status == 1 and f"0 of {len(wrong)} passed" in output
    assert [reason for reason in wrong.values() if reason not in output] == []
    assert "case0.yaml:7: " in output and "person │ refund A-1001" in output and "· looked up get_order" in output


def test_what_cannot_be_played_is_an_error_and_no_real_call_is_made(frontdesk, shop, tmp_path):
    with (shop / "backend.py").open("a") as backend:
        backend.write(f"open({str(tmp_path / 'called')!r}, 'w').close()")
    write(shop, REFUND, "press: Confirn", "expect: {writes: 0}", name="button")
    write(shop, REFUND, "press: Cancel", "press: Confirm", "expect: {writes: 0}", name="gone")
    write(shop, REFUND, "expect: {writes: 0}", name="call", head="")
    write(shop, REFUND, "staff: {say: hello}", "expect: {writes: 0}", name="case")
    status, output = frontdesk("test", shop)
    assert (status, output.count("ERROR")) == (1, 4)
    assert "Did you mean `Confirm`" in output and "`get_order`, and this test gives it no answer" in output
    assert not (tmp_path / "called").exists()


def test_a_crash_never_passes(frontdesk, shop, monkeypatch):
    monkeypatch.setattr(Agent, "_take_in_order", None)
    write(shop, REFUND, "expect: {writes: 0}")
    status, output = frontdesk("test", shop)
    assert status == 1 and "crashed on this step" in output


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([REFUND], "checks nothing"),
        (["expect: {writes: 0}", REFUND], "Nothing has happened yet"),
        ([REFUND, "expect: {says: ' '}"], "checks nothing"),
        ([], "There is no test in"),
    ],
)
def test_what_cannot_fail_does_not_pass(frontdesk, shop, steps, reason):
    if steps:
        write(shop, *steps)
    status, output = frontdesk("test", shop)
    assert status == 1 and reason in output


def test_time_passes_and_staff_act(frontdesk, shop):
    write(shop, REFUND, "wait: 31 minutes", "press: Confirm", "expect: {writes: 0, says: expired}", name="expiry")
    write(
        shop,
        "calls: {create_refund: {unknown: timed out}}",
        REFUND,
        "press: Confirm",
        "expect: {staff_sees: timed out, never_says: timed out}",
        "calls: {create_refund: {id: R-7}}",
        "staff: {press: Send again}",
        "expect: {writes: 2, says: R-7}",
        name="unknown",
    )
    write(
        shop,
        "say: refund A-1001, it arrived broken",
        "press: Confirm",
        "staff: {press: Approve, as: 'terminal:intern'}",
        "expect: {writes: 0}",
        "wait: 8 days",
        "expect: {writes: 0, says: approv}",
        name="approver",
        head=HEAD.replace("49.90", "500"),
    )
    for channel in ("http", "slack", "telegram"):
        head = f"user: '{channel}:7'\n" + HEAD.replace("terminal:me", f"{channel}:7").replace(
            " delivered,", " not_shipped,"
        )
        head += "  cancel_order: {refunded: 5}\n"
        write(shop, "say: cancel my order A-1001", "say: 'yes'", "expect: {writes: 1}", name=channel, head=head)
    status, output = frontdesk("test", shop)
    assert status == 0, output


async def test_repeats_under_a_model_give_its_rates(frontdesk, shop):
    def step(**fields):
        return {"action_type": "run_task", "action_param": {"task": "refund", "fields": fields}}

    write(shop, REFUND, "expect: {card: {reason: damaged}}")
    good = step(order_id="A-1001", reason="damaged")
    handoff = {"action_type": "handoff", "action_param": {"reason": "no idea"}}
    async with FakeModel(good, "not JSON", good, handoff, good) as model:
        arguments = ("test", shop, "--repeat", 4, "--junit", shop / "out/results.xml")
        status, output = await asyncio.to_thread(frontdesk, *arguments, **model.environ)
        assert (await asyncio.to_thread(frontdesk, "test", shop, "--no-model", **model.environ))[0] == 0
        assert len(model.requests) == 5
        model.down = True
        down = await asyncio.to_thread(frontdesk, "test", shop, **model.environ)
    assert status == 1 and "0 of 1 passed every time" in output and "3 of 4 runs passed (75%)" in output
    assert "Model calls: 5" in output and "first try: 75% (3 of 4" in output and "after repair: 100% (4 of 4" in output
    suite = ElementTree.parse(shop / "out/results.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("1", "1", "0")
    assert "no idea" in suite.find("testcase/failure").text
    assert down[0] == 1 and "The model did not answer" in down[1]


async def test_a_pass_that_the_embedded_decider_earned_is_not_the_models(frontdesk, shop):
    write(shop, REFUND, "expect: {card: true}")
    async with FakeModel(default="not JSON") as model:
        _, output = await asyncio.to_thread(frontdesk, "test", shop, **model.environ)
    assert "1 of 1 passed." in output and "0 of 1 passed on the model alone" in output


def test_a_failure_names_the_fault_behind_it(frontdesk, shop):
    write(shop, REFUND, "expect: {card: true}", head=HEAD.replace("refundable", "left"))
    assert re.search(r"yaml:\d+: The task had stopped on a fault.*order.refundable", frontdesk("test", shop)[1])


def test_a_task_that_is_for_another_channel_is_not_a_mystery(frontdesk, shop):
    for name, line in (
        ("desk.yaml", "audiences: {buyers: {channels: [telegram]}}"),
        ("tasks/refund.yaml", "for: [buyers]"),
    ):
        (shop / name).write_text(f"{(shop / name).read_text('utf-8')}{line}\n", "utf-8")
    write(shop, REFUND, "expect: {card: {reason: damaged}}")
    for command in "test", "chat":
        assert "`terminal` gets 5 of this desk's 6 tasks" in frontdesk(command, shop)[1]


def test_nothing_is_written_in_a_read_only_desk(frontdesk, shop, tmp_path):
    write(shop, REFUND, "expect: {card: true}")
    shutil.rmtree(shop / ".frontdesk")
    (shop / "desk.yaml").write_text((shop / "desk.yaml").read_text("utf-8") + "models: {embeddings: none}", "utf-8")
    before = set(shop.rglob("*"))
    shop.chmod(0o555)
    for command in ("check", "test", "log", "report"):
        assert frontdesk(command, shop, XDG_CACHE_HOME=str(tmp_path / "cache"))[0] == 0
    assert set(shop.rglob("*")) == before and list(tmp_path.glob("cache/frontdesk/desks/*/*.npz"))
