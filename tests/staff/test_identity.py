"""Whose account it is, who is an employee, and when the bot is being spoken to."""

import pytest

from tests.fakes.platform import Refusal
from tests.staff.office import both_ways, step, text_of, with_button

AUDIENCES = {
    "customers": {"channels": ["telegram"], "articles": ["public"]},
    "employees": {"channels": ["slack"], "articles": ["public", "internal"]},
}
ALARM = "what is the stockroom alarm code?"


async def link(office, person, account):
    token, _ = await office.service.counter.link(account)
    words = f"/start {token}" if person.address.startswith("telegram") else f"link {token}"
    return words, await person.say(words)


@both_ways
async def test_a_task_that_needs_an_account_waits_for_the_link_and_then_carries_on(office):
    await office.open()
    assert "link your account first. Open" in await office.customer.say("end my membership")
    _, reply = await link(office, office.customer, "M-17")
    assert "is linked" in reply
    await office.customer.press("Confirm")
    assert office.shop.tickets[0]["account"] == "M-17"
    await office.customer.say("/human")
    assert "M-17" in office.workshop.messages[0].text
    assert "link_" not in text_of(office.workshop.messages)


async def test_a_link_works_once_briefly_and_in_private(office):
    await office.open()
    thief = office.person(office.telegram, 2)
    used, _ = await link(office, office.customer, "M-17")
    assert "expired or was already used" in await thief.say(used)
    shown, _ = await link(office, office.person(office.telegram, 2, office.telegram.room(-5, forum=False)), "M-18")
    assert "expired or was already used" in await thief.say(shown)
    old, _ = await office.service.counter.link("M-19")
    await office.later(minutes=16)
    assert "expired or was already used" in await thief.say(f"/start {old}")
    assert "link your account first" in await thief.say("end my membership")


async def test_relinking_voids_a_card_and_a_request_for_approval(office):
    await office.open()
    await link(office, office.customer, "M-17")
    await office.customer.say("refund K-204, 350 euros")
    await office.customer.press("Confirm")
    await office.customer.say("end my membership")
    card = with_button(office.customer.chat, "Confirm")
    await link(office, office.customer, "M-99")
    await office.customer.press("Confirm", card)
    await office.omar.press("Approve")
    assert office.shop.writes == []
    assert "out of date" in card.text


@both_ways
async def test_somebody_elses_order_reads_as_missing_and_three_misses_fetch_staff(office):
    office.shop.add_order("K-777", "telegram:9", status="with the neighbour")
    await office.open()
    theirs = await office.customer.say("refund K-777, 5 euros")
    missing = await office.person(office.telegram, 2).say("refund K-778, 5 euros")
    assert theirs == missing.replace("K-778", "K-777")
    await office.customer.say("K-779")
    assert office.workshop.messages == []
    assert "passed this to the team" in await office.customer.say("K-777")
    assert "not on their account" in office.workshop.messages[0].text
    assert "neighbour" not in text_of([*office.customer.chat.messages, *office.workshop.messages])


async def test_an_order_whose_owner_cannot_be_told_reads_as_missing_too(office):
    del office.order["customer"]
    await office.open()
    heard = await office.customer.say("refund K-204, 20 euros")
    assert heard == (await office.person(office.outside, 2).say("refund K-205, 20 euros")).replace("K-205", "K-204")


async def test_an_order_is_not_discussed_in_a_group(office):
    await office.open()
    in_public = office.person(office.telegram, 1, office.telegram.room(-5, forum=False))
    assert "direct message" in await in_public.say("refund K-204, 5 euros", mention=True)
    assert office.shop.requests == []
    await in_public.say("/human")
    assert "others there will read" in office.workshop.messages[0].text


async def test_an_internal_article_is_shown_only_where_every_reader_is_an_employee(office):
    await office.open(audiences=AUDIENCES)
    slack = office.slack
    with_guest = slack.room("C0MIXED")
    slack.user(21, with_guest, guest=True)
    for employee in (office.person(slack, 20), office.person(slack, 20, slack.room("C0SHOP"))):
        assert "7734" in await employee.say(ALARM, mention=True)
    for asker in (
        office.customer,
        office.person(slack, 21),
        office.person(slack, 22, team="T0SUPPLIER"),
        office.person(slack, 20, with_guest),
        office.person(slack, 20, slack.room("C0SHARED", shared=True)),
    ):
        assert "don't have an answer" in await asker.say(ALARM, mention=True)
        assert "6 bar" in await asker.say("what tyre pressure?", mention=True)


async def test_a_guest_gets_nothing_from_audiences_that_are_all_insiders(office):
    inside = {"articles": ["public", "internal"]}
    await office.open(
        audiences={"staff": {"channels": ["slack"], **inside}, "portal": {"channels": ["http"], **inside}}
    )
    assert "7734" not in await office.person(office.slack, 21, guest=True).say(ALARM)
    assert "7734" not in await office.customer.say(ALARM)


async def test_a_model_cannot_fetch_an_internal_article_for_a_guest(office, model):
    model.will(step("search", query=ALARM), step("read_page", url="internal/alarm"))
    model.default = step("need_more_input", missing=["your question"])
    await office.open(audiences=AUDIENCES)
    await office.person(office.slack, 21, guest=True).say(ALARM)
    assert len(model.requests) == 3
    assert "7734" not in repr(model.requests)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("adapters.slack.directory.PATIENCE_SECONDS", 0.02)
    monkeypatch.setattr("adapters.slack.directory.RETRY_SECONDS", 0.02)
    return lambda: monkeypatch.setattr("adapters.slack.directory.SETTLE_SECONDS", 0.05)


@pytest.mark.parametrize("fault", ["hang", "5xx", "429", Refusal("missing_scope")], ids=str)
async def test_nobody_is_an_employee_while_slack_will_not_say_so(office, impatient, fault):
    impatient()
    await office.open(audiences=AUDIENCES)
    office.slack.fail("users.info", fault, times=1_000)
    guest = office.person(office.slack, 21, guest=True)
    assert "don't have an answer" in await guest.say(ALARM)
    assert "passed this to the team" in await guest.say("human")
    await office.mia.press("Take")
    assert "with you now" in guest.chat.messages[-1].text


@pytest.mark.parametrize("guest", [False, True])
async def test_a_slow_profile_is_waited_for_after_the_acknowledgement(office, impatient, guest):
    await office.open(audiences=AUDIENCES)
    office.slack.fail("users.info", "hang")
    asker = office.person(office.slack, 21, guest=guest)
    await asker.user.say(ALARM)
    await office.acknowledged()
    office.slack.release()
    await office.settle()
    assert ("7734" in asker.chat.messages[0].text) != guest


@pytest.mark.parametrize("method", ["users.info", "conversations.members"])
async def test_a_passing_fault_costs_an_employee_nothing(office, impatient, method):
    await office.open(audiences=AUDIENCES)
    office.slack.fail(method, "5xx", times=2)
    assert "7734" in await office.person(office.slack, 20, office.slack.room("C0SHOP")).say(ALARM, mention=True)


async def test_a_server_without_profiles_goes_by_the_messages_own_team(office):
    office.slack.only_common = True
    await office.open(audiences=AUDIENCES)
    assert "7734" in await office.person(office.slack, 20).say(ALARM)
    assert "7734" not in await office.person(office.slack, 22, team="T0SUPPLIER").say(ALARM)


async def test_a_guest_in_the_staff_channel_cannot_act_as_staff(office):
    await office.open()
    guest = office.person(office.slack, 21, office.workshop, guest=True)
    await office.customer.say("/human")
    await guest.press("Take")
    assert "Only staff" in guest.whisper
    await guest.say("pause", mention=True)
    assert "6 bar" in await office.customer.say("what tyre pressure?")


async def test_in_channels_the_bot_answers_mentions_its_own_threads_and_listen_in(office):
    await office.open(listen_in=["slack:C0HELP"])
    for room, listens in ((office.slack.room("C0RANDOM"), False), (office.slack.room("C0HELP"), True)):
        asker, colleague = office.person(office.slack, 20, room), office.person(office.slack, 21, room)
        assert ("6 bar" in await asker.say("what tyre pressure?")) == listens
        assert await colleague.say("what tyre pressure do you use?", under=asker.wrote) == ""
        assert await colleague.say("@U20 what tyre pressure do you use?") == ""
        assert "Which part?" in await asker.say("book a repair", mention=True)
        thread = asker.wrote
        assert await asker.say("@U21 was it your chain last time?", under=thread) == ""
        assert "Part: Wheel" in await asker.say("wheel", under=thread)
        assert room.messages[-1].thread == thread.id


async def test_in_a_telegram_group_the_bot_answers_mentions_replies_and_listen_in(office):
    await office.open(listen_in=["telegram:-6"])
    for room, listens in ((office.telegram.room(-5, forum=False), False), (office.telegram.room(-6), True)):
        asker, other = office.person(office.telegram, 20, room), office.person(office.telegram, 21, room)
        assert ("6 bar" in await asker.say("what tyre pressure?")) == listens
        assert await other.say("what tyre pressure do you use?", under=asker.wrote) == ""
        await asker.say("book a repair", mention=True)
        assert "Part: Wheel" in await asker.say("wheel", under=room.messages[-1])
