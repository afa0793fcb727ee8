"""What a desk's own settings change in a chat."""

from engine.agent import Agent
from engine.events import Person
from tests.engine.chat.talk import Spy, edited_shop

PAY = "description: Pay my electricity bill.\ntitle: Pay the bill\naction: {call: pay}"


def paying_at(url):
    call = f"connections: {{bank: {{url: '{url}'}}}}\ncalls:\n  pay: {{steps: [{{connection: bank, post: /payments}}]}}"
    return {"tasks__pay_yaml": PAY, "calls_yaml": ("\ncalls:", f"\n{call}")}


async def test_a_regional_language_serves_an_app_and_texts_in_its_base(open_chat):
    chat = await open_chat(desk_yaml=("languages: [en, zh, es]", "languages: [en, es_MX]"))
    chat.person = Person("slack:ann", "Ann", language="es")
    assert "Hola" in (await chat.say("/start")).text


async def test_a_card_is_void_once_a_step_of_its_call_goes_to_another_address(open_chat, tmp_path):
    chat = await open_chat(**paying_at("${BANK}"))
    card = await chat.say("pay my electricity bill")
    desk = edited_shop(tmp_path / "moved", **paying_at("${OTHER_BANK}"))
    caller = Spy(desk, {}, chat.clock)
    await chat.bench.service.swap(Agent(desk, chat.agent.knowledge, caller, None, chat.clock))
    again = await chat.press(card, "Confirm")
    assert caller.writes == [] and "Confirm" in again.labels


async def test_a_greeting_has_its_placeholders_filled_in(open_chat):
    chat = await open_chat(desk_yaml=("Hello! This is", "Hello, {{ user.name }}! This is"))
    assert "Hello, Ann! This is" in (await chat.say("/start")).text


async def test_a_greeting_that_needs_what_is_not_known_gives_way_to_the_built_in_one(open_chat):
    chat = await open_chat(desk_yaml=("Hello! This is", "Hello, {{ user.email }}! This is"))
    text = (await chat.say("/start")).text
    assert "Juniper Kitchen" in text and "user.email" not in text
    assert "user.email" in chat.entries("fault")[0]["reason"]


async def test_how_to_link_is_left_out_where_it_needs_what_is_not_known(open_chat):
    chat = await open_chat(
        desk_yaml=("holidays: []", 'how_to_link: "We sent it to {{ user.email }}."'),
        tasks__refund_yaml=("order.customer == user.id", "order.customer == user.account"),
    )
    text = (await chat.say("I want a refund")).text
    assert "account" in text and "We sent" not in text
    assert "user.email" in chat.entries("fault")[0]["reason"]
