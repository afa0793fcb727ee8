import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest

from engine.model import Model, Schema, ask_json
from tasks.desk import Models
from tests.fakes.model import FakeModel, Fault, Hold, Reply

COUNT = Schema({"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}, "count")
QUESTION = [{"role": "system", "content": "Count."}, {"role": "user", "content": "How many?"}]
GOOD = {"count": 3}
KEY = "sk-very-secret"


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr("engine.model.server.RETRY_PAUSES_SECONDS", (0, 0))


@pytest.fixture
async def server():
    async with FakeModel() as fake:
        yield fake


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
async def connect(clock):
    models = []

    def connect(environ, **settings):
        models.append(Model.for_desk(Models(**settings), "first", environ, lambda: clock.now))
        return models[-1]

    yield connect
    for model in models:
        await model.close()


async def ask(model, messages=QUESTION, schema=COUNT, seconds=30, **options):
    return await ask_json(model, messages, schema, deadline=asyncio.get_running_loop().time() + seconds, **options)


async def test_a_valid_reply_takes_one_call(server):
    server.will(Reply(GOOD, reasoning='perhaps {"count": 4}'))
    answer = await ask(server.client(extra_body={"enable_thinking": False}))
    assert (answer.value, answer.repairs, answer.down) == (GOOD, 0, None)
    [request] = server.requests
    assert (request["messages"], request["temperature"], request["enable_thinking"]) == (QUESTION, 0, False)
    assert request["response_format"]["json_schema"]["schema"] == COUNT.json_schema


async def test_a_repair_shows_the_last_reply_and_its_error_and_no_earlier_one(server):
    server.will("first try", "", {"count": "three"}, GOOD)
    answer = await ask(server.client())
    assert (answer.value, answer.repairs) == (GOOD, 3)
    *question, reply, error = server.requests[-1]["messages"]
    assert (question, reply["content"]) == (QUESTION, '{"count":"three"}')
    assert 'count: must be of type "integer"' in error["content"]


async def test_the_third_repair_is_validated_and_is_the_last(server):
    server.default = {"count": "three"}
    answer = await ask(server.client())
    assert (answer.value, answer.down, len(server.requests)) == (None, None, 4)


async def test_a_further_check_is_fed_back(server):
    server.will({"count": 9}, GOOD)
    answer = await ask(server.client(), check=lambda value: "too many" if value["count"] > 5 else None)
    assert answer.value == GOOD
    assert "too many" in server.prompt()


@pytest.mark.parametrize("unusable", [Reply({"count": 9}, finish_reason="length"), Reply(None), "<think>maybe deny"])
async def test_a_cut_off_or_empty_reply_is_asked_for_again(server, unusable):
    server.will(unusable, GOOD)
    assert (await ask(server.client())).value == GOOD


async def test_tokens_are_estimated_when_the_server_does_not_count(server):
    server.usage, server.default = False, GOOD
    [attempt] = (await ask(server.client())).attempts
    assert attempt.prompt_tokens > 0 < attempt.completion_tokens


async def test_any_history_is_sent_as_one_system_message_and_alternating_turns(server):
    server.will(GOOD)
    roles = ["system", "assistant", "user", "system", "tool", "user"]
    history = [{"role": role, "content": f"text {number}"} for number, role in enumerate(roles)]
    assert (await ask(server.client(), history)).value == GOOD
    assert all(message["content"] in server.prompt() for message in history)


@pytest.mark.parametrize(
    "quirks",
    [
        {"formats": ("json_object",)},
        {"formats": ()},
        {"temperature": False},
        {"token_cap": "max_completion_tokens"},
        {"formats": ("json_object",), "temperature": False, "token_cap": "max_completion_tokens"},
    ],
)
async def test_a_servers_quirks_are_learned_once_even_by_many_calls_together(quirks):
    async with FakeModel(default=GOOD, **quirks) as server:
        model = server.client()
        answers = await asyncio.gather(*(ask(model) for _ in range(10)))
        assert all(answer.value == GOOD and answer.repairs == 0 for answer in answers)
        server.refusals.clear()
        await ask(model, schema=Schema(COUNT.json_schema, "another"))
        assert server.refusals == []
        assert server.requests[-1].get("response_format", {}).get("type") == next(iter(server.formats), None)


@pytest.mark.parametrize(
    "refusal",
    [
        Fault(400, "Invalid schema for response_format 'count'"),
        Fault(500, "Failed to parse input at pos 22: temperature"),
    ],
)
async def test_one_refused_schema_does_not_cost_the_others_theirs(server, refusal):
    server.will(refusal, lambda _: GOOD)
    model = server.client()
    for schema in (COUNT, COUNT, Schema(COUNT.json_schema, "another")):
        await ask(model, schema=schema)
    formats = [request["response_format"]["type"] for request in server.requests]
    assert formats == ["json_schema", "json_object", "json_object", "json_schema"]


async def test_rules_that_break_a_servers_grammar_are_checked_here_instead(server):
    server.will({"pattern": "x"}, {"pattern": "7"})
    schema = Schema({"properties": {"pattern": {"type": "string", "pattern": r"^\d$", "maxLength": 2_000}}}, "code")
    assert (await ask(server.client(), schema=schema)).value == {"pattern": "7"}
    sent = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert sent == {"properties": {"pattern": {"type": "string"}}}


async def test_a_desk_can_pin_how_requests_are_written(server):
    server.will(GOOD)
    await ask(server.client(response_format="none", token_cap="max_completion_tokens", reply_tokens=77), max_tokens=5)
    assert server.requests[0].keys() == {"model", "messages", "temperature", "max_completion_tokens"}
    assert server.requests[0]["max_completion_tokens"] == 77


@pytest.mark.parametrize(
    "fault",
    [Fault(429), Fault(502), Fault(0), Fault(200), Fault(200, "<html>Log in</html>"), Fault(200, {"choices": []})],
)
async def test_a_passing_fault_is_retried_and_is_no_repair(server, fault):
    server.will(fault, GOOD)
    model = server.client()
    answer = await ask(model)
    assert (answer.value, answer.repairs, model.trouble) == (GOOD, 0, None)


async def test_a_wait_beyond_the_deadline_is_obeyed_without_holding_the_turn(server, connect, clock):
    server.will(Fault(429, headers={"Retry-After": "50"}), GOOD)
    model = connect(server.environ)
    assert "429" in (await ask(model)).down
    clock.now = 49
    assert (await ask(model)).down
    clock.now = 50
    assert (await ask(model)).value == GOOD


async def test_a_slow_model_leaves_time_for_the_fallback_and_is_then_passed_over(server, connect):
    server.will(lambda request: Hold() if request["model"] == "first" else GOOD)
    model = connect(server.environ, fallback="second")
    assert (await ask(model, seconds=1.5)).attempts[0].model == "second"
    await ask(model)
    assert [request["model"] for request in server.requests] == ["first", "second", "second"]
    assert model.trouble == "first: no answer in time"


async def test_after_a_rest_one_call_finds_out_whether_the_model_is_back(server, connect, clock):
    server.down = True
    model = connect(server.environ)
    assert "503" in (await ask(model)).down
    server.down, clock.now = False, 5
    server.will(hold := Hold(GOOD), GOOD)
    probe = asyncio.create_task(ask(model))
    await hold.arrived.wait()
    assert (await ask(model)).down
    hold.release()
    assert (await probe).value == (await ask(model)).value == GOOD
    assert model.trouble is None


async def test_one_refused_request_does_not_keep_others_from_the_model(server, connect):
    server.will(Fault(400, {"error": {"message": "'max_tokens' is too large for the context"}}), GOOD)
    model = connect(server.environ)
    assert "too large" in (await ask(model)).down
    assert (await ask(model)).value == GOOD
    assert "max_tokens" in server.requests[-1]


async def test_a_turn_that_runs_out_of_time_does_not_rest_a_healthy_model(server, connect, clock):
    def take_five_seconds(_):
        clock.now += 5
        return GOOD

    server.default = take_five_seconds
    model = connect(server.environ)
    await ask(model)
    server.will(Hold())
    assert (await ask(model, seconds=0.05)).down
    assert model.trouble is None


async def test_a_fallback_on_another_server_gets_its_own_key_only(connect):
    async with FakeModel(down=True, key=KEY) as first, FakeModel(GOOD, key="other") as second:
        settings = {"fallback_url": second.url, "fallback_key_variable": "OTHER_KEY", "extra_body": {"think": False}}
        model = connect(first.environ | {"OTHER_KEY": "other"}, fallback="second", **settings)
        assert (await ask(model)).value == GOOD
        assert KEY not in str(second.headers)
        assert "think" not in second.requests[0]


async def test_a_refused_key_is_reported_without_the_key(server, connect):
    server.key = "another"
    model = connect(server.environ | {"OPENAI_API_KEY": KEY})
    down = (await ask(model)).down
    assert "401" in down
    assert KEY not in down + model.trouble
    assert len(server.requests) == 1


async def test_with_neither_address_nor_key_the_operator_is_told_what_to_set(server, connect, monkeypatch):
    monkeypatch.setattr("engine.model.server.OPENAI_URL", server.url)
    assert "OPENAI_API_KEY" in (await ask(connect({}))).down
    assert server.requests == []


async def test_calls_do_not_queue_for_a_connection(server):
    crowd = asyncio.Barrier(150)

    async def once_all_are_here(_):
        await crowd.wait()
        return GOOD

    server.will(once_all_are_here)
    model = server.client()
    assert all(answer.value for answer in await asyncio.gather(*(ask(model) for _ in range(crowd.parties))))


def test_a_desk_cannot_turn_on_tool_calling():
    with pytest.raises(ValueError, match="`tools` cannot be set"):
        Models(extra_body={"tools": []})


def test_importing_stays_light():
    code = "import sys, engine.model, engine.actions; print({'openai', 'aiohttp', 'trafilatura'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
