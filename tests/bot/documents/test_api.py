import re
from datetime import date
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from jsonschema import Draft202012Validator

from adapters.http import Http
from bot.api import open_chat, open_documents
from bot.assembly import build_agent
from bot.server import api_routes, serving
from bot.service import running
from bot.settings import Settings
from tasks.loader import load_desk

NOTES = {"supplier": "Acme", "promises": [{"what": "Pay", "due": "tomorrow"}]}
DESK = """
name: Buying
audiences:
  customers: {channels: [http]}
  staff: {channels: [slack]}
"""
ORDER = """
description: Order spare parts.
examples: [I want to order spare parts, order spare parts please, send me spares]
fields:
  amount: {type: money, ask: For how much?}
action: {call: place_order, with: {amount: "{{ amount }}"}, done: Ordered.}
"""
BACKEND = """
def place_order(amount):
    with open("orders.txt", "a") as orders:
        print(amount, file=orders)
    return {}
"""


def orders():
    return Path("orders.txt").read_text().split() if Path("orders.txt").exists() else []


@pytest.fixture(autouse=True)
def desk(write, monkeypatch):
    write("desk/desk.yaml", DESK)
    write("desk/tasks/order.yaml", ORDER)
    write("desk/tasks/payroll.yaml", "description: Pay slips.\nfor: [staff]\noutput_schema: {type: object}")
    write("desk/calls.yaml", "calls:\n  place_order: {python: 'backend:place_order'}")
    write("desk/backend.py", BACKEND)
    write("desk/pipelines/notes.yaml", "description: Notes.\nsteps: {notes: {task: call_notes}}")
    monkeypatch.setenv("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")  # its tracing warns that it is deprecated
    monkeypatch.delenv("FRONTDESK_MODEL", raising=False)


@pytest.fixture
async def http(model, request):
    """A client of the running service. It has a model unless the test talks A2A."""
    environ = {} if "agent" in request.fixturenames else model.environ
    settings = Settings(Path("desk").resolve(), environ | {"FRONTDESK_API_KEY": "k", "FRONTDESK_LISTEN": "127.0.0.1:0"})
    async with (
        running(build_agent(load_desk(settings.folder), settings), settings.database, [Http()]) as service,
        serving(service, settings, []) as address,
        httpx.AsyncClient(
            base_url=f"http://{address}", headers={"Authorization": "Bearer k"}, trust_env=False
        ) as client,
    ):
        client.routes = api_routes(service, settings)
        yield client


async def described(http, response, name):
    """The response's JSON, once it is known to fit the OpenAPI document."""
    document = (await http.get("/v1/openapi.json")).json()
    Draft202012Validator(document | {"$ref": f"#/components/schemas/{name}"}).validate(response.json())
    return response.json()


async def test_extraction_over_http(http, model):
    model.will(NOTES, *["no JSON"] * 4)
    wanted = {"text": "Acme will pay tomorrow", "task": "call_notes", "date": "2027-03-03"}
    result = await described(http, await http.post("/v1/extract", json=wanted), "Extraction")
    assert result["data"]["promises"] == [{"what": "Pay", "due": "2027-03-04"}]
    failed = await http.post("/v1/extract", json=wanted)
    assert (failed.status_code, (await described(http, failed, "Extraction"))["repairs"]) == (422, 3)


async def test_a_pipeline_over_http(http, model):
    model.will(NOTES)
    response = await http.post("/v1/pipelines/notes/runs", json={"input": "Acme will pay tomorrow"})
    assert (await described(http, response, "Run"))["data"]["supplier"] == "Acme"


async def test_a_caller_needs_the_key_and_sees_only_its_audiences_tasks(http, model):
    for path in "/v1/extract", "/v1/pipelines/notes/runs", "/a2a":
        assert (await http.post(path, json={}, headers={"Authorization": "Bearer wrong"})).status_code == 401
    hidden = await http.post("/v1/extract", json={"text": "A pay slip", "task": "payroll"})
    assert (hidden.status_code, model.requests) == (400, [])
    assert "Choose from: call_notes, order." in hidden.json()["error"]


async def test_the_openapi_document_describes_every_route(http):
    response = await http.get("/v1/openapi.json")
    paths, components = response.json()["paths"], response.json()["components"]
    assert [route for route in http.routes if route.method.lower() not in paths.get(route.path, ())] == []
    assert all(name in components[kind] for kind, name in re.findall(r"#/components/(\w+)/(\w+)", response.text))


@pytest.fixture
async def agent(http):
    """Sends a text or a press with the A2A SDK's own client, and returns the task."""
    pytest.importorskip("a2a")
    from a2a import helpers, types
    from a2a.client import ClientConfig, create_client

    client = await create_client(str(http.base_url), ClientConfig(httpx_client=http))

    async def send(said, task=None, message_id=None):
        part = helpers.new_text_part(said) if isinstance(said, str) else helpers.new_data_part(said)
        message = types.Message(message_id=message_id or str(uuid4()), role="ROLE_USER", parts=[part])
        message.task_id = task.id if task else ""
        [response] = [each async for each in client.send_message(types.SendMessageRequest(message=message))]
        return response.task

    send.get = lambda task: client.get_task(types.GetTaskRequest(id=task.id))
    send.cancel = lambda task: client.cancel_task(types.CancelTaskRequest(id=task.id))
    send.state = lambda task: types.TaskState.Name(task.status.state).removeprefix("TASK_STATE_")
    send.text = lambda task: helpers.get_message_text(task.status.message)
    send.confirm = lambda task: next(
        {"press": button["id"]}
        for button in helpers.get_data_parts(task.status.message.parts)[0]["buttons"]
        if button["label"] == "Confirm"
    )
    return send


async def test_over_a2a_questions_and_cards_require_input_and_the_gate_holds(agent):
    task = await agent("I want to order spare parts")
    assert (agent.state(task), "For how much?" in agent.text(task)) == ("INPUT_REQUIRED", True)
    await agent("20", task)
    await agent("yes", task)  # a card with money takes the button only
    card = await agent.get(task)
    await agent(agent.confirm(card))  # from another context, so by someone else
    assert (agent.state(card), orders()) == ("INPUT_REQUIRED", [])

    for _ in range(2):
        done = await agent(agent.confirm(card), task, message_id="sent twice")
        assert (agent.state(done), "Ordered." in agent.text(done), orders()) == ("COMPLETED", True, ["20.00"])


async def test_after_a_stale_press_an_a2a_caller_gets_the_open_card_again(agent):
    card = await agent("20", await agent("I want to order spare parts"))
    again = await agent({"press": "stale"}, card)
    await agent(agent.confirm(again), card)
    assert orders() == ["20.00"]


async def test_a2a_streaming_is_refused_in_the_protocols_own_terms(http, agent):
    message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "hello"}]}
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendStreamingMessage", "params": {"message": message}}
    assert (await http.post("/a2a", json=call, headers={"A2A-Version": "1.0"})).json()["error"]["code"] == -32004


async def test_cancelling_an_a2a_task_voids_its_card(agent):
    card = await agent("20", await agent("I want to order spare parts"))
    assert agent.state(await agent.cancel(card)) == "CANCELED"
    await agent(agent.confirm(card), card)
    assert orders() == []


async def test_an_a2a_task_that_does_not_exist_is_not_found(http, agent):
    call = {"jsonrpc": "2.0", "id": 1, "method": "GetTask", "params": {"id": "no such task"}}
    assert (await http.post("/a2a", json=call, headers={"A2A-Version": "1.0"})).json()["error"]["code"] == -32001


@pytest.fixture
def with_model(model, monkeypatch):
    for name, value in model.environ.items():
        monkeypatch.setenv(name, value)


async def test_extraction_from_python(model, with_model):
    model.default = NOTES
    async with open_documents("desk") as documents:
        result = await documents.extract("Acme will pay tomorrow", task="call_notes", today=date(2027, 3, 3))
        run = await documents.run("notes", "Acme will pay tomorrow", today=date(2027, 3, 3))
    assert result.data == run.data == {"supplier": "Acme", "promises": [{"what": "Pay", "due": "2027-03-04"}]}


async def test_chat_from_python():
    async with open_chat("desk") as chat:
        await chat.say("ann", "I want to order spare parts")
        *_, card = await chat.say("ann", "20")
        await chat.press("bob", card.buttons[0])
        assert orders() == []
        assert "Ordered." in (await chat.press("ann", card.buttons[0]))[-1].plain()
    assert orders() == ["20.00"]


BUDGET = """
description: A budget request.
schema_version: VERSION
output_schema: {type: object, required: [NAME], properties: {NAME: {type: number}}}
action: {call: place_order, with: {amount: "{{ NAME }} NAME"}, done: Ordered.}
"""


def budget_task(version, name):
    return BUDGET.replace("VERSION", str(version)).replace("NAME", name)


def run_task(**more):
    return {"action_type": "run_task", "action_param": {"task": "budget", **more}}


@pytest.mark.parametrize("cancelled", [False, True])
async def test_a_record_is_amended_and_sent_under_the_version_that_made_it(model, with_model, write, cancelled):
    write("desk/tasks/budget.yaml", budget_task(1, "euros"))
    model.will(run_task(), {"euros": 20}, run_task(amend=True), {"euros": 30})
    async with open_chat("desk") as chat:
        *_, card = await chat.say("ann", "We need 20 euros")
        if cancelled:
            await chat.press("ann", card.buttons[-1])
    write("desk/tasks/budget.v2.yaml", budget_task(2, "cents"))
    async with open_chat("desk") as chat:
        *_, card = await chat.say("ann", "make it 30")
        await chat.press("ann", card.buttons[0])
    assert orders() == ["30", "euros"]


async def test_a_card_is_void_once_its_schema_is_edited_in_place(model, with_model, write):
    write("desk/tasks/budget.yaml", budget_task(1, "euros"))
    model.will(run_task(), {"euros": 20})
    async with open_chat("desk") as chat:
        *_, card = await chat.say("ann", "We need 20 euros")
    write("desk/tasks/budget.yaml", budget_task(1, "euros").replace("type: number", "type: number, maximum: 10"))
    async with open_chat("desk") as chat:
        *_, reply = await chat.press("ann", card.buttons[0])
    assert (orders(), "Paste the text" in reply.plain()) == ([], True)
