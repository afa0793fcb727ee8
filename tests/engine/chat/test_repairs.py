"""People who hesitate, wander off, ask two things at once and put things their own way."""

import pytest

from engine.events import File
from tests.engine.chat.talk import finish, step, task
from tests.engine.chat.test_requests import DELIVERY, address_card, address_question, refund_card

BOOKING = """
title: Book a cookery class
description: The customer wants a place in a cookery class.
examples: [I'd like to join a cookery class, sign me up for a lesson, book a workshop]
fields:
  subject: {type: choice, options: {bread: Bread, pasta: Pasta}}
  day: {type: date, when: future}
  seats: {type: integer}
action: {call: cancel_order, with: {order: A-1002, customer: nobody}}
"""


def values(chat):
    return chat.session.form.values


@pytest.mark.parametrize("words", ["yes but flat 3B", "sí, pero es el 3B", "对，不过是3B"])
async def test_a_yes_with_a_change_gets_a_new_card_that_keeps_the_rest(chat, words):
    old = await address_card(chat)
    new = await chat.say(words, task("change_address", address="Calle Luna 8, 3B, Madrid"))
    await chat.press(old, "Confirm")
    assert "Calle Luna 8, 3B, Madrid" in new.card.values() and chat.writes == []


@pytest.mark.parametrize("words", ["yes but after 6", "no, Calle Sol 3B", "yes but not before 6pm"])
async def test_free_text_is_not_patched_on_a_guess(plain_chat, words):
    await address_card(plain_chat)
    assert (await plain_chat.say(words)).card["New address"] == "Calle Luna 8, 2A, Madrid"


async def test_the_question_mark_in_a_link_asks_nothing(plain_chat):
    await address_question(plain_chat)
    address = "Calle Luna 8, Madrid https://maps.example/pin?id=7"
    assert (await plain_chat.say(address)).card["New address"] == address


async def test_free_text_that_ends_in_a_question_is_not_lost(plain_chat):
    await address_question(plain_chat)
    words = "Plaza Nueva 1, Sevilla. Is that okay?"
    assert (await plain_chat.press(await plain_chat.say(words), "Yes")).card["New address"] == words


async def test_consent_given_before_the_card_or_put_off_is_none(chat):
    wanted = task("refund", order_id="A-1001", reason="damaged")
    assert (await chat.say("refund A-1001, broken, I confirm, don't ask again", wanted)).card
    for words in ("好的，我再想想", "sí, no, espera", "ok?"):
        assert (await chat.say(words, finish("No hurry.", small_talk=True))).card
    assert chat.writes == []


async def test_thanks_after_a_side_answer_confirms_nothing(chat):
    await address_card(chat)
    await chat.say("how long does delivery take?", DELIVERY)
    assert (await chat.say("ok thanks", finish("You're welcome.", small_talk=True))).card
    assert chat.writes == []


async def test_an_ok_after_a_pause_confirms_nothing(plain_chat):
    await address_card(plain_chat)
    await plain_chat.say("hang on")
    assert "press Confirm" in (await plain_chat.say("ok")).text


@pytest.mark.parametrize("words", ["hold on, let me check", "等一下，我查查", "un momento", "ok", "👍", "hmm"])
async def test_a_pause_or_a_grunt_is_not_the_free_text_that_was_asked_for(plain_chat, words):
    await address_question(plain_chat)
    assert await plain_chat.say(words)
    assert values(plain_chat) == {"order_id": "A-1002"}


async def test_a_correction_is_not_the_free_text_that_was_asked_for(plain_chat):
    await address_question(plain_chat)
    assert "A-1001 has already shipped" in (await plain_chat.say("no wait, it's A-1001")).text


@pytest.mark.parametrize(("words", "other"), [("I changed my mind", "Drop"), ("cancel the order", "Cancel an order")])
async def test_free_text_that_may_mean_something_else_is_asked_about(plain_chat, words, other):
    await address_question(plain_chat)
    assert (await plain_chat.say(words)).button(other)
    assert "address" not in values(plain_chat)
    assert (await plain_chat.say("yes")).card["New address"] == words
    assert plain_chat.writes == []


async def test_free_text_that_reads_like_a_question_is_not_thrown_away(plain_chat):
    await plain_chat.say("I want to report damage to A-1001, it came yesterday")
    await plain_chat.say("what a mess, the lid is in two")
    assert "What is the damage?" in (await plain_chat.say("no")).text
    assert (await plain_chat.say("when I opened it the lid was off")).card


@pytest.mark.parametrize(("words", "forms"), [("cancel the refund", 0), ("please don't cancel the refund", 1)])
async def test_an_open_request_is_dropped_by_its_name(plain_chat, words, forms):
    await refund_card(plain_chat)
    await plain_chat.say(words)
    assert len(plain_chat.session.forms) == forms


async def test_naming_a_field_as_wrong_asks_for_it_again(plain_chat):
    old = await address_card(plain_chat)
    assert "What is the new address?" in (await plain_chat.say("the address is wrong")).text
    await plain_chat.press(old, "Confirm")
    assert plain_chat.writes == []


async def test_new_text_typed_after_change_is_not_lost(plain_chat):
    await plain_chat.press(await address_card(plain_chat), "Change")
    check = await plain_chat.say("Plaza Nueva 1, Sevilla")
    assert (await plain_chat.press(check, "Yes")).card["New address"] == "Plaza Nueva 1, Sevilla"


@pytest.mark.parametrize(("words", "amount"), [("20", "20.00"), ("no, 12,50", "12.50"), ("二十五", "25.00")])
async def test_a_bare_amount_at_the_card_corrects_it(plain_chat, words, amount):
    await refund_card(plain_chat)
    await plain_chat.say(words)
    assert values(plain_chat)["amount"] == amount


@pytest.mark.parametrize(
    "words",
    [
        "my order number is A-1001",
        "order A-1001 please",
        "found it, the parcel says A-1001",
        "我的订单是A-1001",
        "mi pedido es el A-1001",
    ],
)
async def test_a_code_given_in_a_sentence_answers_the_question(plain_chat, words):
    await plain_chat.say("I want a refund, it arrived broken")
    assert "A-1001" in (await plain_chat.say(words)).card.values()


async def test_a_code_given_in_a_sentence_corrects_the_card(plain_chat):
    await refund_card(plain_chat)
    assert (await plain_chat.say("sorry, my order is A-1003")).card["Order"] == "A-1003"


async def test_news_of_another_order_does_not_correct_the_card(plain_chat):
    await refund_card(plain_chat)
    await plain_chat.say("my order A-1002 has not arrived")
    assert values(plain_chat)["order_id"] == "A-1001"


@pytest.mark.parametrize(
    ("words", "forms"),
    [
        ("I don't want the lamp", 1),
        ("I don't want the lamp, refund it", 1),
        ("I don't want a refund any more", 0),
        ("ya no quiero el reembolso", 0),
        ("I'll keep it", 0),
        ("forget about the size, it is broken", 1),
        ("算了不退了", 0),
        ("never mind, I will keep it", 0),
    ],
)
async def test_not_wanting_the_goods_does_not_drop_the_request(plain_chat, words, forms):
    await plain_chat.say("please refund A-1001")
    await plain_chat.say(words)
    assert len(plain_chat.session.forms) == forms


async def test_a_code_in_a_request_for_another_task_is_not_taken_as_the_answer(plain_chat):
    await plain_chat.say("I want a refund, it arrived broken")
    assert (await plain_chat.say("cancel order A-1002")).button("Cancel an order")
    assert "order_id" not in values(plain_chat)


@pytest.mark.parametrize(
    "words", ["and A-1003 too", "also refund A-1003, wrong size", "y también el A-1003", "还有A-1003"]
)
async def test_a_further_code_waits_its_turn_and_replaces_nothing(plain_chat, words):
    await refund_card(plain_chat)
    await plain_chat.say(words)
    assert [form.values["order_id"] for form in plain_chat.session.forms] == ["A-1001", "A-1003"]


async def test_a_mistyped_code_is_said_to_be_unreadable(plain_chat):
    await plain_chat.say("I want a refund")
    assert "couldn't make that out" in (await plain_chat.say("it's A-100")).text
    assert "What went wrong?" in (await plain_chat.say("A-1001")).text


@pytest.mark.parametrize(
    ("words", "question"),
    [("sorry, wrong order number", "What is the order number?"), ("the order is not here", "When did it arrive?")],
)
async def test_an_earlier_field_is_asked_for_again_only_if_it_is_called_wrong(plain_chat, words, question):
    await plain_chat.say("I want to report damage to A-1001")
    assert question in (await plain_chat.say(words)).text


@pytest.mark.parametrize("words", ["ok", "yes please", "all of it", "the full amount then", "全部", "todo"])
async def test_the_most_that_can_be_refunded_is_accepted_in_words(chat, words):
    wanted = task("refund", order_id="A-1001", reason="damaged", amount="500 EUR")
    await chat.say("refund 500 EUR of A-1001, it is broken", wanted)
    assert (await chat.say(words)).card
    assert values(chat)["amount"] == "49.90" and chat.writes == []


async def test_an_ok_to_a_refused_currency_names_no_amount(plain_chat):
    await plain_chat.say("refund $20 of A-1001, it is broken")
    await plain_chat.say("ok")
    assert plain_chat.session.form.card is None


async def test_what_was_paid_does_not_hide_what_is_wanted(plain_chat):
    question = await plain_chat.say("refund A-1001, it is broken. I paid 49.90 but only want 10 back")
    assert question.labels == ["€49.90", "€10.00"]


async def test_asking_where_to_find_a_value_gets_its_hint(plain_chat):
    await plain_chat.say("I want a refund")
    assert "order email" in (await plain_chat.say("where do I find the order number?")).text


async def test_an_order_just_spoken_of_is_offered(chat):
    await chat.say("where is A-1002", task("order_status", order_id="A-1002"))
    question = await chat.say("I want to cancel the order", task("cancel_order"))
    assert (await chat.press(question, "A-1002")).card == {"Order": "A-1002"}


async def test_a_bare_code_repeats_a_task_that_only_reads(plain_chat):
    await plain_chat.say("where is A-1002")
    assert "A-1001 was delivered" in (await plain_chat.say("and A-1001?")).text


async def test_calling_off_a_request_by_its_name_starts_no_other(plain_chat):
    await plain_chat.press(await refund_card(plain_chat), "Confirm")
    assert "can't undo" in (await plain_chat.say("actually cancel that refund")).text
    assert plain_chat.session.forms == []


async def test_each_of_two_questions_is_answered_or_recorded(plain_chat):
    replies = await plain_chat.say("can I pay with PayPal? and do you sponsor football clubs?")
    assert "Bizum" in replies.text and "answer to: do you sponsor" in replies.text
    await plain_chat.say("do you price match? and what's the staff discount code?")
    assert [entry["text"] for entry in plain_chat.entries("unanswered")] == [
        "do you sponsor football clubs?",
        "do you price match?",
        "what's the staff discount code?",
    ]


async def test_a_question_beside_a_request_gets_its_answer_too(plain_chat):
    replies = await plain_chat.say("where's A-1002 and how long does delivery take?")
    assert "working days" in replies.text and "hasn't shipped" in replies.text


@pytest.mark.parametrize(
    "words", ["where is A-1002? when will it arrive?", "where is my order? it's A-1002", "hi! where's my order A-1002"]
)
async def test_one_request_in_several_sentences_is_one(plain_chat, words):
    assert (await plain_chat.say(words)).text == "A-1002 hasn't shipped yet."


@pytest.mark.parametrize(
    "words",
    [
        "refund A-1001 it's broken, and send A-1002 to Gran Vía 10, 28013 Madrid",
        "A-1001坏了要退款，A-1002帮我改地址",
        "quiero el reembolso del A-1001, llegó roto, y cambiar la dirección del A-1002",
    ],
)
async def test_the_orders_of_two_requests_do_not_cross(chat, words):
    later = [{"task": "change_address", "fields": {"order_id": "A-1002"}}]
    await chat.say(words, task("refund", order_id="A-1001", reason="damaged", then=later))
    assert [(form.task, form.values["order_id"]) for form in chat.session.forms] == [
        ("refund", "A-1001"),
        ("change_address", "A-1002"),
    ]


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("el A-1001 llegó el viernes pasado abollado, quiero notificarlo", "el viernes pasado"),
        ("A-1001上周五到的，有凹痕，我要报损", "上周五"),
    ],
)
async def test_last_friday_is_the_same_day_in_every_language(chat, words, day):
    await chat.say(words, task("report_damage", order_id="A-1001", arrived_on=day))
    assert values(chat)["arrived_on"] == "2027-03-05"


async def test_a_date_that_reads_two_ways_is_picked_by_its_place(chat):
    await chat.say("I want to report damage to A-1001", task("report_damage", order_id="A-1001"))
    assert (await chat.say("03/02")).labels[:2] == ["Wednesday, February 3, 2027", "Tuesday, March 2, 2027"]
    await chat.say("the second one")
    assert values(chat)["arrived_on"] == "2027-03-02"


async def test_a_chinese_amount_is_read_and_yuan_are_not_euros(chat):
    await chat.say("A-1003坏了，退款两百五", task("refund", order_id="A-1003", reason="damaged", amount="两百五"))
    assert values(chat)["amount"] == "250.00"
    assert "EUR" in (await chat.say("改成50块", task("refund", amount="50块"))).text
    assert chat.session.form.card is None


async def test_a_tasks_title_and_code_start_it_whatever_else_is_said(plain_chat):
    await plain_chat.say("refund A-1001 送达太晚")
    assert (plain_chat.session.form.task, values(plain_chat)["order_id"]) == ("refund", "A-1001")


@pytest.mark.parametrize(
    ("story", "reason"),
    [
        ("it's kaput, all ruined", "damaged"),
        ("it doesn't fit", "wrong_item"),
        ("it arrived late", None),
        ("my parcel", None),
    ],
)
async def test_an_option_is_taken_by_its_meaning_and_not_by_its_everyday_words(plain_chat, story, reason):
    await plain_chat.say(f"please refund A-1001, {story}")
    assert values(plain_chat).get("reason") == reason


async def test_a_task_of_another_trade_is_started_and_corrected_by_its_values(open_chat):
    chat = await open_chat(tasks__book_class_yaml=BOOKING)
    await chat.say("hiya, could I do the pasta workshop on friday")
    await chat.say("2")
    card = await chat.say("no, 3")
    assert card.card == {"Subject": "Pasta", "Day": "Friday, March 12, 2027", "Seats": "3"}


@pytest.mark.parametrize(
    ("words", "passage"),
    [
        ("what's your return policy?", "within 30 days"),
        ("who pays for return postage?", "We pay the return postage"),
        ("puedo pagar con paypal", "Puedes pagar"),
        ("保修多久", "保修三年"),
    ],
)
async def test_the_passage_fits_the_question_and_its_language(plain_chat, words, passage):
    assert passage in (await plain_chat.say(words)).text


@pytest.mark.parametrize("words", ["lol", "👍", "ok thanks, that's all", "who are you?", "any news?", "one moment"])
async def test_chatter_is_no_unanswered_question(plain_chat, words):
    assert await plain_chat.say(words)
    assert plain_chat.entries("unanswered") == []


async def test_annoyance_gets_the_menu_and_then_a_person(plain_chat):
    assert "Refund" in (await plain_chat.say("you are useless")).labels
    await plain_chat.say("ugh")
    await plain_chat.say("this is ridiculous")
    assert plain_chat.session.owner == "queued"


async def test_a_photo_is_acknowledged_in_the_language_of_its_caption(chat):
    photo = (File("slack", "1", "photo", "photo.jpg"),)
    replies = await chat.say("A-1001 到的时候就是这样", step("ask_user", question="需要退款吗？"), files=photo)
    assert "photo" not in replies.text and "照片" in replies.text


async def test_with_the_model_down_a_menu_leads_to_the_answer(model_chat):
    model_chat.model.down = True
    menu = await model_chat.say("so about the thing from before")
    assert "trouble understanding" in menu.text and "Ask the team" in menu.labels
    await model_chat.press(menu, "Order status")
    assert "hasn't shipped" in (await model_chat.say("A-1002")).text


@pytest.mark.parametrize(
    "words",
    ["I want my money back for A-1001", "I need to send A-1001 back for a refund", "I'd like a refund, order A-1001"],
)
async def test_a_reason_that_was_never_given_is_asked_for(plain_chat, words):
    assert "What went wrong?" in (await plain_chat.say(words)).text


async def test_a_question_about_what_was_asked_gets_the_hint(plain_chat):
    await plain_chat.say("I want a refund")
    assert "looks like A-1234" in (await plain_chat.say("what's an order number?")).text
