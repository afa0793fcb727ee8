"""Document tasks in a chat."""

import pytest

from engine.events import File
from tests.engine.chat.talk import step, task

NOTES = """
description: Notes from a phone call with a supplier.
output_schema:
  type: object
  required: [supplier, budget]
  properties:
    supplier: {type: [string, "null"]}
    budget: {type: [number, "null"]}
"""
ACTION = """
action:
  call: change_address
  with: {order: "{{ supplier }}", customer: "{{ user.id }}", address: "{{ budget }}"}
  done: "Saved {{ result.id }}."
"""
NORTHWIND = {"supplier": "Northwind", "budget": None}


@pytest.fixture
async def chat(open_chat):
    return await open_chat(model=True, tasks__notes_yaml=NOTES)


async def test_a_pasted_text_is_laid_out_and_a_follow_up_amends_it(chat):
    replies = await chat.say("Called Northwind about the lids.", task("notes"), NORTHWIND)
    assert ("Supplier", "Northwind") in replies[0].rows
    replies = await chat.say(
        "the budget is 5,000", step("run_task", task="notes", amend=True), NORTHWIND | {"budget": 5000}
    )
    assert '"Northwind"' in chat.model.prompt()
    assert "Northwind" in replies.text and "5000" in replies.text.replace(",", "")


async def test_asking_for_the_task_asks_for_the_text(chat):
    question = await chat.say("I have some call notes", task("notes"), {"supplier": None, "budget": None})
    assert "Paste the text" in question.text
    assert "Northwind" in (await chat.say("Northwind will resend the lids.", NORTHWIND)).text


async def test_asking_for_a_summary_is_not_summarised(open_chat):
    schema = "{type: object, required: [gist], properties: {gist: {type: string}}}"
    chat = await open_chat(model=True, tasks__gist_yaml=f"description: A summary.\noutput_schema: {schema}")
    assert "Paste the text" in (await chat.say("could you summarise something", task("gist"), {"gist": None})).text


async def test_a_follow_up_that_fails_leaves_the_card_as_it_was(open_chat):
    chat = await open_chat(model=True, tasks__notes_yaml=NOTES + ACTION)
    await chat.say("Called Northwind about the lids.", task("notes"), NORTHWIND | {"budget": 20})
    card = await chat.say("make it more", step("run_task", task="notes", amend=True), *["no JSON"] * 4)
    assert "couldn't make that change" in card.text
    await chat.press(card, "Confirm")
    assert chat.writes == [("change_address", {"order": "Northwind", "customer": "slack:ann", "address": 20})]


async def test_documents_count_against_the_days_tokens(open_chat):
    limited = ("\nteams:", "\nlimits: {daily_tokens: 8000}\nteams:")
    chat = await open_chat(model=True, tasks__notes_yaml=NOTES, desk_yaml=limited)

    async def download(file):
        return b"Called Northwind. " * 1200

    chat.bench.channel.download = download
    chat.model.default = NORTHWIND
    for expected in "Northwind", "couldn't turn that into a record":
        offer = await chat.say("", files=(File("slack", "1", "file", "call.txt"),))
        assert expected in (await chat.press(offer, "Notes")).text


async def test_a_file_is_read_with_card_numbers_masked(chat):
    async def download(file):
        return b"Called Northwind. Paid by 4111 1111 1111 1111."

    chat.bench.channel.download = download
    offer = await chat.say("", files=(File("slack", "1", "file", "call.txt"),))
    chat.model.will(NORTHWIND)
    assert "Northwind" in (await chat.press(offer, "Notes")).text
    assert "Called Northwind" in chat.model.prompt() and "4111" not in chat.model.prompt()


async def test_a_file_that_cannot_be_had_is_reported(chat):
    offer = await chat.say("", files=(File("slack", "1", "file", "call.txt"),))
    assert "couldn't read that file" in (await chat.press(offer, "Notes")).text


async def test_a_record_is_sent_on_only_once_it_is_confirmed(open_chat):
    chat = await open_chat(model=True, tasks__notes_yaml=NOTES + ACTION)
    first = await chat.say("Called Northwind about the lids.", task("notes"), NORTHWIND)
    await chat.press(first, "Change")
    second = await chat.say("the budget is 5,000", NORTHWIND | {"budget": 5000})
    await chat.press(first, "Confirm")
    assert chat.writes == []
    assert "Saved Northwind" in (await chat.press(second, "Confirm")).text
    assert chat.writes == [("change_address", {"order": "Northwind", "customer": "slack:ann", "address": 5000})]


async def test_without_a_model_it_says_that_it_cannot(open_chat):
    chat = await open_chat(tasks__notes_yaml=NOTES)
    offer = await chat.say("", files=(File("slack", "1", "file", "call.txt"),))
    chat.bench.channel.download = lambda file: _bytes(b"Called Northwind.")
    assert "FRONTDESK_MODEL" in (await chat.press(offer, "Notes")).text


async def _bytes(data):
    return data
