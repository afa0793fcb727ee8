import asyncio

import pytest

from engine.knowledge import Scope

REASONS = {
    "damaged": ["Arrived damaged", "商品损坏"],
    "wrong_item": ["Wrong item or size", "尺码不对"],
    "unwanted": ["Changed my mind", "不想要了"],
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("refund A-1001 please, it arrived broken", "refund"),
        ("I'd like my money back", "refund"),
        ("WHERE'S MY PARCEL", "order_status"),
        ("pls reset my pasword", "reset_password"),
        ("我想退款", "refund"),
        ("订单到哪里了", "order_status"),
        ("我想退款，杯子碎了，盒子也被压扁了", "refund"),
        ("refund", "refund"),
        ("order", "choose"),
        ("necesito un reembolso", "refund"),
        ("can I return it if it's opened? I don't want a refund yet", "public/returns"),
        ("how long does delivery take?", "public/shipping"),
        ("what's your return policy?", "public/returns"),
        ("发票", "public/invoices"),
    ],
)
async def test_a_message_goes_to_its_task_or_article(shop, text, expected):
    assert await shop.answer(text) == expected


@pytest.mark.parametrize(
    "text",
    ["do you sell bicycles?", "hello", "", "???", "A-1001", "熊猫吃竹子", "привет", "mi abuela canta bien", "\ud83d"],
)
async def test_what_fits_nothing_is_none(shop, text):
    assert await shop.answer(text) == "none"


async def test_twin_tasks_are_offered_and_neither_is_guessed(blank):
    examples = ["my card does not work", "the card was declined"]
    blank.lay_out({"debit": ["Debit trouble.", *examples], "credit": ["Credit trouble.", *examples]}, {})
    triage = await blank.load().triage("they refused my card", blank.everything)
    assert (triage.decision, set(triage.choices)) == ("choose", {"debit", "credit"})


async def test_a_desk_with_one_task_does_not_send_everything_to_it(blank):
    blank.lay_out({"book": ["Book a table.", "a table for two", "I'd like a reservation", "book us in at eight"]}, {})
    assert await blank.answer("can I reserve a table for tonight") == "book"
    assert await blank.answer("my printer is jammed") == "none"


async def test_a_question_taught_as_an_example_beats_the_article_on_it(blank):
    blank.lay_out({"quote": ["Work out a delivery date.", "how long does delivery take", "get me a delivery date"]})
    assert await blank.answer("How long does delivery take?") == "quote"


async def test_an_empty_desk_fits_nothing(blank):
    assert await blank.lay_out({}, {}).answer("refund please") == "none"


async def test_a_task_may_be_about_what_is_small_talk_elsewhere(blank):
    blank.lay_out({"weather": ["The forecast.", "what is the weather today", "will it rain", "is it cold out"]}, {})
    assert await blank.answer("what's the weather like tomorrow") == "weather"


async def test_what_is_out_of_scope_is_never_found(shop):
    customers = Scope(frozenset({"order_status"}), ("public",))
    assert await shop.answer("what is the staff discount code?") == "public-staff/discount"
    triage = await shop.knowledge.triage("staff discount code, and refund my order", customers)
    assert triage.tasks == ["order_status"]
    assert all(passage.article.startswith("public/") for passage in triage.passages)
    assert shop.knowledge.article("public-staff/discount", customers) is None
    assert len(shop.knowledge.articles(customers)) == 3
    assert await shop.knowledge.search("staff discount", Scope(frozenset(), ()), 3) == []


async def test_a_hidden_twin_does_not_make_a_task_unsure(blank):
    task = ["Leave.", "book a day off", "I want a holiday", "request leave"]
    blank.lay_out({"leave": task, "leave_for_managers": task}, {})
    assert await blank.answer("I'd like a day off", Scope(frozenset({"leave"}), None)) == "leave"


async def test_search_finds_the_passage_and_leaves_out_the_unrelated(shop):
    found = await shop.knowledge.search("who pays to send it back", shop.everything, 5)
    assert (found[0].heading, found[0].text) == ("Who pays for return postage", "We pay when the item is faulty.")
    assert await shop.knowledge.search("the rings of Saturn", shop.everything, 5) == []


async def test_a_model_is_shown_passages_by_meaning_for_a_question_and_by_words_for_a_request(shop):
    async def shown(message):
        return [each.article for each in await shop.knowledge.nearest_passages(message, shop.everything, 1)]

    assert await shown("can you get a parcel to me quickly?") == ["public/shipping"]
    assert await shown("I want a parcel quickly") == []
    assert await shown("I want quick delivery") == ["public/shipping"]


async def test_the_nearest_tasks_fit_the_limit(shop):
    assert await shop.knowledge.nearest_tasks("I can't log in", shop.everything, 1) == ["reset_password"]
    assert await shop.knowledge.nearest_tasks("anything", shop.everything, 3) == sorted(shop.everything.tasks)


async def test_a_dropped_turn_does_not_spoil_another_with_the_same_text(shop):
    dropped, kept = (asyncio.create_task(shop.answer("give me a refund at once")) for _ in range(2))
    await asyncio.sleep(0)
    dropped.cancel()
    assert await kept == "refund"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("it came in pieces", "damaged"),
        ("wrong size", "wrong_item"),
        ("尺码不对啊", "wrong_item"),
        ("refund please", None),
        ("it's not damaged", None),
        ("it isn't broken", None),
        ("what is wrong with you", None),
        ("no", None),
        ("我要退款", None),
    ],
)
async def test_an_option_is_chosen_by_meaning_only_when_clear(shop, text, expected):
    assert await shop.knowledge.closest(text, REASONS) == expected


async def test_an_opposite_is_not_taken_for_an_option(shop):
    assert await shop.knowledge.closest("high", {"low": ["low"], "urgent": ["urgent"]}) is None


async def test_questions_that_ask_the_same_are_grouped(shop):
    texts = [
        "do you price match?",
        "有优惠券吗",
        "price matching",
        "你们招人吗",
        "有没有优惠券",
        "will you match prices",
    ]
    assert await shop.knowledge.group(texts) == [[0, 2, 5], [1, 4], [3]]


def test_an_example_under_the_wrong_task_is_reported(blank):
    tasks = {
        "refund": ["Money back.", "refund my order", "I want a refund", "I forgot my password"],
        "password": ["Signing in.", "reset my password", "my password does not work"],
    }
    assert ("I forgot my password", "refund", "password") in blank.lay_out(tasks, {}).load().confusions()


def test_distinct_tasks_have_no_confusions(shop):
    assert shop.knowledge.confusions() == []
