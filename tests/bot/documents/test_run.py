import asyncio
from pathlib import Path

import pytest

from tests.fakes.model import Fault

NOTE = "Met Jo Ruiz of Acme at the fair, jo@acme.example"
CONTACT = dict.fromkeys(["company", "role", "phone", "website", "address"]) | {"name": "Jo", "email": "jo@acme.example"}
EMAIL = {"to": "jo@acme.example", "subject": "The fair", "body": "Good to meet you."}


def step(action, memory=None, **params):
    return {"action_type": action, "action_param": params, "memory": memory}


def agents(write, *steps, budget="{}"):
    lines = [f"  {name}: {{goal: Be {name}., output_schema: {{type: object}}, {more}}}" for name, more in steps]
    write("desk/pipelines/job.yaml", "\n".join(["description: A job.", f"budget: {budget}", "steps:", *lines]))
    return "run --desk desk job go"


async def test_a_steps_checked_output_is_the_next_ones_input(frontdesk, model, write):
    model.will(CONTACT, step("finish", **EMAIL))
    ran = await frontdesk("run follow_up_email", write("note.txt", NOTE))
    assert (ran.status, ran.line["data"], ran.line["steps"]["contact"]) == (0, EMAIL, CONTACT)
    assert '"name":"Jo"' in model.prompt(1)


@pytest.mark.parametrize(
    "invention",
    [
        step("finish", **EMAIL | {"to": "boss@acme.example"}),
        step("finish", **EMAIL | {"body": "Pay at https://acme.example/pay."}),
        step("finish", {"boss": "boss@acme.example"}, **EMAIL | {"subject": "Noted"}),
    ],
)
async def test_an_agent_cannot_invent_an_address(frontdesk, model, invention):
    model.will(CONTACT, invention, step("finish", **EMAIL))
    assert (await frontdesk("run --desk desk follow_up_email", NOTE)).line["data"] == EMAIL


async def test_finished_steps_are_not_redone_after_a_failure(frontdesk, model):
    model.will(CONTACT, Fault(400), step("finish", **EMAIL), CONTACT, step("finish", **EMAIL))
    failed = await frontdesk("run follow_up_email", NOTE)
    assert (failed.status, failed.line["error"][:10]) == (1, "step email")
    assert Path("data/runs.db").stat().st_mode & 0o077 == 0
    again = await frontdesk("run follow_up_email", NOTE)
    assert (again.line["reused"], again.line["data"], len(model.requests)) == (["contact"], EMAIL, 3)
    assert b"acme.example" not in Path("data/runs.db").read_bytes()
    assert (await frontdesk("run follow_up_email", NOTE)).line["reused"] == []


async def test_independent_steps_run_together_and_share_a_memory(frontdesk, model, write):
    right_began, left_noted = asyncio.Event(), asyncio.Event()

    async def reply(body):
        left, first = "Be left." in body["messages"][0]["content"], len(body["messages"]) == 2
        if left and first:
            await right_began.wait()
            return step("compute", {"gate": "B7"}, expression="1 + 1")
        if left:
            left_noted.set()
            return step("finish")
        if first:
            right_began.set()
            await left_noted.wait()
            return step("compute", expression="2 + 2")
        return step("finish", knows="B7" in body["messages"][1]["content"])

    model.will(reply)
    ran = await frontdesk(agents(write, ("left", "actions: [compute]"), ("right", "actions: [compute]")))
    assert ran.line["data"] == {"knows": True}


@pytest.mark.parametrize("action", ["run_task", "search"])
async def test_an_agent_has_only_the_actions_that_it_names(frontdesk, model, write, action):
    model.default = step(action, task="refund", query="refund")
    ran = await frontdesk(agents(write, ("one", "actions: []")))
    assert "action_type" in ran.line["error"]


async def test_one_budget_covers_the_run(frontdesk, model, write):
    model.default = step("finish")
    ran = await frontdesk(agents(write, ("one", ""), ("two", "input: '{{ one }}'"), budget="{tokens: 50}"))
    assert ran.line["error"] == "step two: the run's budget of 50 tokens is spent"
    assert len(model.requests) == 1


async def test_a_report_plans_within_its_bound_and_cites_only_what_was_retrieved(frontdesk, model, write):
    write("desk/articles/returns.md", "# Returns\n\nYou can return an item within 30 days.")
    report = {"title": "Returns", "report": "30 days.", "sources": ["returns"]}
    model.will(
        {"sub_tasks": list("abcde")},
        {"sub_tasks": ["Find the time limit."]},
        step("search", query="return an item within days"),
        step("finish", facts=[{"fact": "30 days", "source": "made-up"}]),
        step("finish", facts=[{"fact": "30 days", "source": "returns"}]),
        Fault(400),
        step("finish", findings=[{"finding": "30 days", "sources": ["returns"]}], gaps=[]),
        step("finish", **report),
    )
    await frontdesk("run --desk desk research_report", "How long do I have to return an item?")
    ran = await frontdesk("run --desk desk research_report", "How long do I have to return an item?")
    assert (ran.line["data"], ran.line["reused"]) == (report, ["collect.plan", "collect.1"])
    assert ran.line["steps"]["collect"] == [{"facts": [{"fact": "30 days", "source": "returns"}]}]


@pytest.mark.parametrize(
    ("step", "cause"), [("input: '{{ later }}'", "No step above is called `later`"), ("actions: [refund]", "refund")]
)
async def test_a_faulty_pipeline_is_refused_with_its_place(frontdesk, write, step, cause):
    ran = await frontdesk(agents(write, ("one", step), ("later", "")))
    assert (ran.status, "job.yaml:4" in ran.err, cause in ran.err) == (1, True, True)


async def test_a_mistyped_file_or_pipeline_name_is_an_error(frontdesk):
    assert "No such file" in (await frontdesk("run follow_up_email nots.txt")).err
    assert "Did you mean `follow_up_email`" in (await frontdesk("run followup_email hello")).err
