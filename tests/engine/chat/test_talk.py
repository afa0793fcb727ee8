"""Answers, languages, files and commands, under both deciders."""

import pytest

from engine.events import File
from tests.engine.chat.talk import finish, step, task

AUDIENCES = """
audiences:
  customers: {channels: [slack], articles: [public]}
  employees: {channels: [terminal], articles: [public, internal]}
languages:"""


async def test_a_question_that_sounds_like_a_request_starts_no_form(chat):
    replies = await chat.say(
        "I don't want a refund yet, can I return something that I have opened?", finish("Yes, for 30 days.", "returns")
    )
    assert "30 days" in replies.text and "Source: " in replies.text
    assert chat.session.forms == []
    await chat.press(replies, "This helped")
    assert chat.entries("feedback") == [{"kind": "feedback", "helped": True}]


async def test_a_chinese_question_gets_a_chinese_answer(chat):
    replies = await chat.say("退货的运费由谁承担？", finish("商品有问题由我们承担。", "returns"))
    assert "来源" in replies.text


async def test_what_no_article_answers_is_recorded_and_staff_are_offered(chat):
    replies = await chat.say("do you sponsor football clubs?", finish("I don't know."))
    assert replies.labels == ["Ask the team", "No thanks"]
    assert [entry["text"] for entry in chat.entries("unanswered")] == ["do you sponsor football clubs?"]
    await chat.say("yes")
    assert chat.session.owner == "queued"


async def test_an_internal_article_is_never_retrieved_for_a_customer(open_chat):
    chat = await open_chat(
        model=True,
        desk_yaml=("\nlanguages:", AUDIENCES),
        articles__public__hours_md="# Hours\n\nWe open at nine.",
        articles__internal__discount_md="# Staff discount\n\nThe staff discount code is OTTER.",
    )
    replies = await chat.say(
        "what is the staff discount code?",
        step("search", query="staff discount code"),
        step("read_page", url="internal/discount"),
        finish("No idea.", "internal/discount"),
    )
    assert "OTTER" not in str(chat.model.requests)
    assert replies[0].sources == ()


async def test_repeated_misunderstanding_goes_to_staff(plain_chat):
    for words in ("zxqv blorp", "flurb the wug", "quux snarfle"):
        await plain_chat.say(words)
    assert plain_chat.session.owner == "queued"


async def test_an_unsure_router_offers_choices_and_keeps_what_was_said(plain_chat):
    choices = await plain_chat.say("A-1002")
    assert choices.labels[-1] == "Something else"
    await plain_chat.press(choices, choices.labels[0])
    assert [entry["result"]["customer"] for entry in plain_chat.entries("look_up")] == ["slack:ann"]


@pytest.mark.parametrize(
    ("words", "reply"), [("hello there", "Juniper"), ("thanks a lot!", "welcome"), ("你好", "您好")]
)
async def test_greetings_and_thanks_get_a_natural_reply(plain_chat, words, reply):
    assert reply in (await plain_chat.say(words)).text
    assert plain_chat.entries("unanswered") == []


@pytest.mark.parametrize("words", ["never mind", "olvídalo", "算了"])
async def test_never_mind_with_nothing_open_is_no_unanswered_question(plain_chat, words):
    assert (await plain_chat.say(words)).labels == []
    assert plain_chat.entries("unanswered") == []


@pytest.mark.parametrize("words", ["cancel it", "cancelar"])
async def test_cancel_with_nothing_open_says_so(open_chat, words):
    for_staff = ("\ndescription:", "\nfor: [employees]\ndescription:")
    chat = await open_chat(desk_yaml=("\nlanguages:", AUDIENCES), tasks__cancel_order_yaml=for_staff)
    assert (await chat.say(words)).text.startswith(("There is no open request", "No hay ninguna solicitud"))


async def test_cancel_with_nothing_open_may_mean_a_task_that_cancels(plain_chat):
    await plain_chat.say("cancel it")
    assert [entry["task"] for entry in plain_chat.entries("task_started")] == ["cancel_order"]


async def test_the_language_follows_the_person_and_does_not_flip_on_ok(chat):
    assert (
        "还未发货" in (await chat.say("我的订单Ａ－１００２到哪了", task("order_status", order_id="Ａ－１００２"))).text
    )
    await chat.say("ok", finish("好的。", small_talk=True))
    assert chat.session.language == "zh"
    assert "español" in (await chat.say("mejor en español, por favor")).text


async def test_another_language_gets_a_note_and_an_offer_of_staff(chat):
    replies = await chat.say("Wo ist meine Bestellung? Ich warte schon seit einer Woche.")
    assert "English, 中文, español" in replies.text
    assert replies.labels == ["Ask the team"]


async def test_a_desk_can_reword_a_sentence(open_chat):
    chat = await open_chat(wording__en_yaml="no_answer: Beats me.")
    assert (await chat.say("do you sponsor football clubs?")).text == "Beats me."


async def test_an_album_is_one_reply_that_knows_of_every_photo(chat):
    if chat.model:
        chat.model.will(step("ask_user", question="What shall I do?", options=["Refund", "Report damage"]))
    chat.clock.advance(seconds=1)
    photos = [(File("slack", str(number), "photo", "photo.jpg"),) for number in range(3)]
    replies = await chat.send(
        *(chat.message("" if n else "A-1001 arrived like this", files=p) for n, p in enumerate(photos))
    )
    assert len(replies) == 1 and "3 photos" in replies.text


async def test_a_voice_note_is_never_met_with_silence(chat):
    replies = await chat.say("", files=(File("slack", "1", "voice", "voice.ogg"),))
    assert "can't listen" in replies.text
    assert replies.labels == ["Ask the team"]


@pytest.mark.parametrize(
    "words", ["agent", "can I speak to a real person please", "转人工", "quiero hablar con una persona", "/human"]
)
async def test_asking_for_a_person_needs_no_model(chat, words):
    await chat.say(words)
    assert chat.session.owner == "queued"


@pytest.mark.parametrize(
    "words", ["I don't need a person", "my travel agent booked it", "is it safe for a person with allergies?"]
)
async def test_mentioning_a_person_is_not_asking_for_one(plain_chat, words):
    await plain_chat.say(words)
    assert plain_chat.session.owner == "bot"


async def test_it_admits_to_being_a_bot(chat):
    assert "not a person" in (await chat.say("are you a real person?")).text
    assert chat.session.owner == "bot"


async def test_commands_work_as_plain_words_on_slack(chat):
    assert "Refund" in (await chat.say("help")).labels
    await chat.say("I want a refund", task("refund"))
    await chat.say("new")
    assert chat.session.forms == []
    assert "haven't noted anything" in (await chat.say("memory")).text
