"""A request's way from the first words to the receipt, under both deciders."""

from decimal import Decimal

import pytest

from engine.events import File, Place
from tests.engine.chat.talk import finish, step, task

DELIVERY = finish("It takes 2 to 4 working days.", "shipping")


async def refund_card(chat):
    return await chat.say("refund A-1001, the teapot is cracked", task("refund", order_id="A-1001", reason="damaged"))


async def address_question(chat):
    return await chat.say("change the delivery address of A-1002", task("change_address", order_id="A-1002"))


async def address_card(chat):
    await address_question(chat)
    return await chat.say("Calle Luna 8, 2A, Madrid", task("change_address", address="Calle Luna 8, 2A, Madrid"))


async def test_a_refund_costs_one_model_call_and_makes_one_write(chat):
    question = await chat.say("I want a refund, it arrived broken", task("refund", reason="damaged"))
    assert "order number" in question.text
    card = await chat.say("ａ－１００１")
    assert card.card == {"Order": "A-1001", "Reason": "Arrived damaged", "Amount": "€49.90"}
    assert chat.writes == []
    receipt = await chat.press(card, "Confirm")
    assert "R-501" in receipt.text
    assert "no longer active" in (await chat.press(card, "Confirm")).text
    assert chat.refunds == [("A-1001", Decimal("49.90"))]
    assert [(edit.text, edit.buttons) for edit in chat.bench.channel.rewrites.values()] == [("✅ Done.", ())]


async def test_a_correction_voids_the_old_card(chat):
    first = await refund_card(chat)
    second = await chat.say("hmm no, only 12.50 euros", task("refund", amount="12.50 euros"))
    assert "replaced" in (await chat.press(first, "Confirm")).text
    assert chat.writes == []
    await chat.press(second, "Confirm")
    assert chat.refunds == [("A-1001", Decimal("12.50"))]


async def test_another_order_gets_its_own_amount_and_rules(chat):
    await refund_card(chat)
    card = await chat.say("sorry, I meant A-1003", task("refund", order_id="A-1003", amount="49.90"))
    assert card.card["Amount"] == "€1,499.00"
    assert "approve" in card.text


async def test_change_asks_for_one_field_and_keeps_the_rest(chat):
    card = await refund_card(chat)
    await chat.press(await chat.press(card, "Change"), "Amount")
    await chat.press(card, "Confirm")
    assert chat.writes == []
    assert (await chat.say("15")).card == {"Order": "A-1001", "Reason": "Arrived damaged", "Amount": "€15.00"}


async def test_a_plain_yes_confirms_a_card_without_money(chat):
    await address_card(chat)
    assert "will now go to Calle Luna 8, 2A" in (await chat.say("yes please")).text


async def test_a_forwarded_yes_is_no_consent(chat):
    await address_card(chat)
    assert "press Confirm" in (await chat.say("yes", forwarded=True)).text
    assert chat.writes == []


async def test_a_card_with_money_takes_the_button_only(chat):
    await refund_card(chat)
    again = await chat.say("yes")
    assert "press Confirm" in again.text
    assert chat.writes == []
    await chat.press(again, "Confirm")
    assert len(chat.writes) == 1


@pytest.mark.parametrize(
    "words", ["yes but flat 3B", "sí, pero es el 3B", "好的，我再想想", "ok?", "Yes, if it arrives by Friday"]
)
async def test_what_is_not_a_plain_yes_writes_nothing(chat, words):
    await address_card(chat)
    assert await chat.say(words, finish("Take your time.", small_talk=True))
    assert chat.writes == []


async def test_a_yes_counts_only_alone_unedited_and_after_the_card(plain_chat):
    chat = plain_chat
    await address_question(chat)
    await chat.send(address := chat.message("Calle Luna 8, Madrid"))
    await chat.send(chat.message("yes"), chat.message("wait"))
    await chat.say("yes", ref=address.event.ref, edited=True)
    typed_early = chat.clock()
    chat.clock.advance(minutes=1)
    await chat.say("hm")
    await chat.say("yes", at=typed_early)
    await chat.say("", files=(File("slack", "1", "sticker", "thumb.webp"),))
    assert chat.writes == []


async def test_a_side_question_brings_the_card_back_for_the_button_only(chat):
    await address_card(chat)
    replies = await chat.say("how many days does shipping take?", DELIVERY)
    assert "2 to 4 working days" in replies.text
    assert replies.card["Order"] == "A-1002"
    again = await chat.say("yes")
    assert chat.writes == []
    assert "will now go to" in (await chat.press(again, "Confirm")).text


async def test_a_side_question_brings_the_question_back(chat):
    await chat.say("I'd like a refund", task("refund"))
    replies = await chat.say("how long does delivery take?", DELIVERY)
    assert "working days" in replies[0].text
    assert "order number" in replies[1].text


async def test_switching_task_and_resuming(chat):
    await chat.say("please refund A-1001", task("refund", order_id="A-1001"))
    replies = await chat.say("wait, where is my order A-1002?", task("order_status", order_id="A-1002"))
    assert "hasn't shipped" in replies[0].text
    assert (await chat.press(replies, "Changed my mind")).card["Order"] == "A-1001"


async def test_two_requests_get_a_card_each(chat):
    first = await chat.say(
        "refund A-1001, it came smashed, and cancel order A-1002",
        task(
            "refund",
            order_id="A-1001",
            reason="damaged",
            then=[{"task": "cancel_order", "fields": {"order_id": "A-1002"}}],
        ),
    )
    assert first.card["Order"] == "A-1001"
    second = await chat.press(first, "Cancel")
    assert second.card == {"Order": "A-1002"}
    await chat.press(second, "Confirm")
    assert [call for call, _ in chat.writes] == ["cancel_order"]


async def test_the_next_request_follows_the_receipt(model_chat):
    later = [{"task": "refund", "fields": {"order_id": "A-1003", "reason": "unwanted"}}]
    first = await model_chat.say(
        "refund A-1001 and A-1003", task("refund", order_id="A-1001", reason="unwanted", then=later)
    )
    replies = await model_chat.press(first, "Confirm")
    assert "R-501" in replies[0].text
    assert replies.card["Order"] == "A-1003"


async def test_cancel_it_asks_which_where_an_order_can_be_cancelled_too(chat):
    await address_question(chat)
    which = await chat.say("cancel it")
    assert len(which.labels) == 2
    assert (await chat.press(which, which.labels[1])).card == {"Order": "A-1002"}
    assert [form.task for form in chat.session.forms] == ["cancel_order"]


@pytest.mark.parametrize("words", ["never mind", "/cancel", "cancel", "算了", "déjalo"])
async def test_cancelling_voids_the_card(chat, words):
    card = await refund_card(chat)
    await chat.say(words)
    await chat.press(card, "Confirm")
    assert (chat.writes, chat.session.forms) == ([], [])


async def test_regret_after_a_write_says_what_happened_and_fetches_staff(chat):
    await chat.press(await refund_card(chat), "Confirm")
    replies = await chat.say("please undo that")
    assert "R-501" in replies.text and "can't undo" in replies.text
    assert (chat.session.owner, len(chat.writes)) == ("queued", 1)


async def test_a_burst_is_one_turn_and_an_edit_is_a_correction(chat):
    if chat.model:
        chat.model.will(task("refund", order_id="A-1010", reason="damaged"))
    burst = [chat.message(text) for text in ("hello", "about order", "A-1010", "it's broken", "I want my money back")]
    replies = await chat.send(*burst)
    assert len(replies) == 1 and "can't find A-1010" in replies.text
    card = await chat.say("A-1001", ref=burst[2].event.ref, edited=True)
    await chat.press(card, "Confirm")
    assert await chat.say("A-1003", ref=burst[2].event.ref, edited=True) == []
    assert chat.refunds == [("A-1001", Decimal("49.90"))]


async def test_the_same_question_is_never_asked_three_times(chat):
    first = await chat.say("I need a refund", task("refund"))
    second = await chat.say("no clue", task("refund"))
    third = await chat.say("I can't find it", task("refund"))
    assert "order email" in second.text and first.text != second.text
    assert "passed this to the team" in third.text


async def test_somebody_elses_order_reads_like_one_that_does_not_exist(chat):
    theirs = await chat.say("where is my order B-2001", task("order_status", order_id="B-2001"))
    await chat.say("/new")
    chat.clock.advance(seconds=1)
    await chat.say("where is my order A-1002", task("order_status", order_id="A-1002"))
    nobodys = await chat.say("where is my order B-2002", task("order_status", order_id="B-2002"))
    assert theirs.text == nobodys.text.replace("2002", "2001")
    assert not chat.model or all("knife" not in str(request) for request in chat.model.requests)


async def test_owned_data_is_not_shown_in_a_group(chat):
    chat.place = Place("slack", "room", "1", private=False)
    replies = await chat.say("where is my order A-1002", task("order_status", order_id="A-1002"))
    assert "direct message" in replies.text and "shipped" not in replies.text


async def test_a_rule_refuses_before_the_rest_is_asked(chat):
    replies = await chat.say("please refund A-1004", task("refund", order_id="A-1004"))
    assert "more than 30 days" in replies.text
    assert replies.labels == ["Ask the team"]


async def test_a_rule_that_cannot_be_evaluated_stops_the_task(open_chat):
    chat = await open_chat(tasks__refund_yaml=("order.refundable == 0", "order.blocked"))
    assert "can't complete" in (await refund_card(chat)).text
    assert chat.session.owner == "queued"


@pytest.mark.parametrize(
    ("words", "said"),
    [("80", "most I can refund is €49.90"), ("$30", "only take amounts in EUR"), ("0", "more than zero")],
)
async def test_a_bad_amount_is_asked_for_again(chat, words, said):
    await chat.press(await chat.press(await refund_card(chat), "Change"), "Amount")
    assert said in (await chat.say(words)).text


async def test_the_default_is_offered_in_place_of_a_value_that_a_rule_turns_down(plain_chat):
    too_much = await plain_chat.say("refund 80 EUR of A-1001, it's broken")
    assert (await plain_chat.press(too_much, "€49.90")).card["Amount"] == "€49.90"


async def test_a_rule_with_no_words_of_its_own_still_says_that_it_objects(open_chat):
    chat = await open_chat(tasks__refund_yaml=("\nrules:", "\nrules:\n  - {if: amount < 5, ask_again: amount}"))
    await chat.press(await chat.press(await refund_card(chat), "Change"), "Amount")
    again = (await chat.say("3")).text
    assert "can't take that one" in again and "in figures" not in again


async def test_an_ambiguous_amount_gets_a_question(chat):
    which = await chat.say(
        "refund 1.234 of A-1003, it's broken", task("refund", order_id="A-1003", reason="damaged", amount=1.234)
    )
    assert (await chat.press(which, "1,234.00")).card["Amount"] == "€1,234.00"


async def test_spanish_amounts_are_read_and_shown_the_spanish_way(chat):
    card = await chat.say(
        "quiero un reembolso de 1.234,50 EUR del A-1003, llegó dañado",
        task("refund", order_id="A-1003", reason="damaged", amount="1.234,50 EUR"),
    )
    assert card.card["Importe"] == "1.234,50\xa0€"
    assert card.labels == ["Confirmar", "Cambiar", "Cancelar"]


async def test_a_relative_date_counts_from_the_message(chat):
    await chat.say(
        "A-1001 came last Friday with a dent, I want to report it",
        task("report_damage", order_id="A-1001", arrived_on="last Friday"),
    )
    card = await chat.say("the lid is dented", task("report_damage", damage="the lid is dented"))
    assert "March 5, 2027" in card.text


async def test_an_expired_card_is_checked_afresh_and_never_written(chat):
    old = await refund_card(chat)
    chat.clock.advance(days=3)
    replies = await chat.press(old, "Confirm")
    assert "expired" in replies.text and replies.card
    assert chat.writes == []


async def test_coming_back_days_later_gets_an_offer_to_resume(chat):
    await chat.say("please refund A-1001", task("refund", order_id="A-1001"))
    chat.clock.advance(days=3)
    offer = await chat.say("hi")
    assert "What went wrong" in (await chat.press(offer, "Carry on")).text


async def test_another_persons_press_and_a_forged_id_do_nothing(chat):
    chat.place = Place("slack", "room", "1", private=True)
    card = await refund_card(chat)
    await chat.press(card, "Confirm", who="bob")
    await chat.send(chat.bench.pressed(card.button("Confirm")[:-1] + "!", place=chat.place))
    assert chat.writes == []


async def test_any_news_gives_the_receipt_and_opens_nothing(chat):
    await chat.press(await refund_card(chat), "Confirm")
    assert "R-501" in (await chat.say("any news?")).text
    assert chat.session.forms == []


async def test_a_card_number_is_masked_and_the_refund_goes_on(chat):
    replies = await chat.say(
        "refund A-1001, broken, to 4111 1111 1111 1111 cvv 123", task("refund", order_id="A-1001", reason="damaged")
    )
    assert "don't send card details" in replies.text and replies.card
    assert not chat.model or "4111" not in chat.model.prompt()


async def test_a_model_may_ask_and_the_answer_resumes_the_conversation(model_chat):
    question = await model_chat.say(
        "it's bad", step("ask_user", question="What would you like?", options=["Refund", "Report"])
    )
    model_chat.model.will(step("need_more_input", missing=["which order it is"]))
    assert "which order it is" in (await model_chat.press(question, "Refund")).text
    assert (await model_chat.say("A-1001, broken", task("refund", order_id="A-1001", reason="damaged"))).card
    assert "What would you like?" in model_chat.model.prompt()


async def test_losing_interest_drops_the_form(plain_chat):
    await plain_chat.say("I want a refund")
    await plain_chat.say("I don't want a refund anymore")
    assert plain_chat.session.forms == []


async def test_another_order_in_a_question_is_no_correction(plain_chat):
    await address_card(plain_chat)
    await plain_chat.say("where is A-1001")
    assert plain_chat.session.forms[-1].values["order_id"] == "A-1002"


async def test_an_unanswered_choice_between_readings_is_not_put_three_times(plain_chat):
    first = await plain_chat.say("refund 1.234 of A-1003, it's broken")
    second, third = [await plain_chat.say(words) for words in ("hmm", "well then")]
    assert first.text == second.text != third.text
