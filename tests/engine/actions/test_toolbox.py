import asyncio
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest

from engine.actions.action import Result, Toolbox
from engine.actions.compute import Compute
from tasks.desk import Limits


@dataclass
class Echo:
    name: str = "echo"
    description: str = "Says it back."
    parameters: dict = field(default_factory=lambda: {"properties": {"text": {"type": "string"}}, "required": ["text"]})
    runs: int = 0

    async def execute(self, params):
        self.runs += 1
        if params["text"] == "hang":
            await asyncio.Event().wait()
        if params["text"] == "break":
            raise RuntimeError("password=hunter2")
        return Result("ok", params["text"])


def toolbox(action, **limits):
    return Toolbox([action], Limits(**limits))


async def test_an_unknown_action_is_refused_with_the_known_ones():
    result = await toolbox(Echo()).run("shell", {})
    assert result == Result("refused", 'There is no action "shell". The actions are echo.')


async def test_parameters_are_validated_before_anything_runs():
    result = await toolbox(echo := Echo()).run("echo", {"text": 5})
    assert (result.status, echo.runs) == ("error", 0)
    assert 'text: must be of type "string"' in result.content


async def test_an_identical_repeat_gets_a_hint_instead_of_running():
    tools = toolbox(echo := Echo())
    await tools.run("echo", {"text": "a", "more": 1})
    assert "already" in (await tools.run("echo", {"more": 1, "text": "a"})).content
    assert echo.runs == 1


@pytest.mark.parametrize(("name", "allowed"), [("search", 5), ("read_page", 8)])
async def test_searches_and_page_reads_are_capped(name, allowed):
    tools = toolbox(Echo(name))
    statuses = [(await tools.run(name, {"text": str(number)})).status for number in range(allowed + 1)]
    assert statuses == ["ok"] * allowed + ["refused"]


async def test_a_hanging_action_times_out():
    result = await toolbox(Echo(), action_time=timedelta(milliseconds=10)).run("echo", {"text": "hang"})
    assert result.status == "timeout"


async def test_a_fault_is_logged_for_the_operator_and_kept_from_the_model(caplog):
    assert await toolbox(Echo()).run("echo", {"text": "break"}) == Result("error", "echo failed.")
    assert "RuntimeError" in caplog.text


async def test_a_long_result_is_cut():
    assert len((await toolbox(Echo()).run("echo", {"text": "x" * 9_000})).content) == 2_000


def test_an_action_is_described_in_one_line():
    assert toolbox(Echo()).describe() == '- echo {"text": string}: Says it back.'


async def compute(expression):
    return await toolbox(Compute(date(2027, 3, 10))).run("compute", {"expression": expression})


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1 + 0.2", "0.3"),
        ("19.90 × 3", "59.70"),
        ("round(2.665, 2)", "2.67"),
        ("2 / 3", "0.66666666666666666667 (rounded)"),
        ("round(2 / 3, 2)", "0.67"),
        ("2 ** 100", "1267650600228229401496703205376"),
        ("max(1, -abs(-4)) + 17 % 5", "3"),
        ("2027-11-15 + 30", "2027-12-15"),
        ("2027-01-31 + 1 month", "2027-02-28"),
        ("date('2028-02-20') + weeks(2)", "2028-03-05"),
        ("today - 2027-02-01", "37 days"),
        ("(today() - date(2027, 3, 1)).days * 1.5", "13.5"),
        ("today - 2027-02-01 <= 30 days", "false"),
        ("weekday(today)", "Wednesday"),
    ],
)
async def test_compute_is_exact(expression, value):
    assert await compute(expression) == Result("ok", value)


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("9**9**9", "too large"),
        ("1e999999", "too large"),
        ("round(1, 10**50)", "too large"),
        ("today + 99999999999", "too large"),
        ("1 / 0", "zero"),
        ("2027-02-30 + 1", "no date"),
        ("80 * 15% + 3", "percentage"),
        ("1,250.75 + 1", "cannot be computed"),
        ("today * 2", "cannot be computed"),
        ("today + 1.5", "cannot be computed"),
        ("print(1)", "cannot be computed"),
        ("(1).__class__", "cannot be computed"),
        ("[1] * 9", "cannot be computed"),
        ("(" * 240 + "1" + ")" * 240, "cannot be computed"),
    ],
)
async def test_compute_says_what_it_will_not_do(expression, said):
    result = await compute(expression)
    assert result.status != "ok"
    assert said in result.content
