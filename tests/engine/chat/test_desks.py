"""What a desk's own settings change in a chat."""

from engine.events import Person


async def test_a_regional_language_serves_an_app_and_texts_in_its_base(open_chat):
    chat = await open_chat(desk_yaml=("languages: [en, zh, es]", "languages: [en, es_MX]"))
    chat.person = Person("slack:ann", "Ann", language="es")
    assert "Hola" in (await chat.say("/start")).text
