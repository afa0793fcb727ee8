"""What counts as consent, as it arrives from the platforms."""

from datetime import UTC, datetime

import pytest

from tests.staff.office import both_ways, with_button


@pytest.fixture(autouse=True)
def _the_platforms_time(office):
    """A yes has to be sent after its card, by the platform's clock."""
    office.now = datetime.now(UTC)


@pytest.mark.parametrize(
    ("layout", "burst", "writes"),
    [("slack", ["yes"], 1), ("slack", ["yes", "/cancel"], 0), ("forum", ["yes", "cancel"], 0)],
)
async def test_a_yes_that_is_taken_back_in_the_same_breath_is_no_consent(office, burst, writes):
    await office.open()
    await office.customer.say("book a repair for the chain")
    await office.close()
    for text in burst:
        await office.customer.user.say(text)
    await office.restart()
    await office.settle()
    assert len(office.shop.writes) == writes


@both_ways
async def test_a_card_pressed_days_later_meets_the_world_as_it_is_now(office):
    await office.open()
    await office.customer.say("refund K-204, 20 euros")
    office.order["status"] = "returned"
    await office.restart()
    await office.later(days=3)
    heard = await office.customer.press("Confirm")
    assert heard == "That request expired. Nothing was submitted.\nThat order has been sent back already."
    assert list(office.customer.chat.messages[-1].buttons) == ["Ask the team"]
    assert office.shop.writes == []


@both_ways
async def test_days_later_a_greeting_offers_to_carry_on_and_asking_for_news_files_nothing(office):
    await office.open()
    await office.customer.say("book a repair for the chain")
    await office.later(days=3)
    assert "Shall we carry on?" in await office.customer.say("hey")
    await office.customer.press("Carry on")
    await office.customer.press("Confirm")
    await office.later(days=3)
    assert "Booked as T-701" in await office.customer.say("any updates on my ticket?")
    assert len(office.shop.writes) == 1


@both_ways
async def test_a_second_tap_is_told_that_the_first_counted(office):
    await office.open()
    await office.customer.say("book a repair for the chain")
    card = with_button(office.customer.chat, "Confirm")
    await office.customer.press("Confirm")
    await office.customer.say("book a repair for the wheel")
    await office.customer.press("Confirm", card)
    assert "already confirmed" in office.customer.whisper
    assert len(office.shop.writes) == 1


@pytest.mark.parametrize(("interrupted", "mention", "writes"), [(False, False, 1), (True, False, 0), (True, True, 1)])
async def test_in_a_thread_a_yes_that_may_answer_a_colleague_is_no_consent(office, interrupted, mention, writes):
    await office.open()
    room = office.slack.room("C0RIDERS")
    asker, colleague = office.person(office.slack, 20, room), office.person(office.slack, 21, room)
    await asker.say("book a repair for the chain", mention=True)
    thread = asker.wrote
    if interrupted:
        await colleague.say("is that the blue bike?", under=thread)
    await asker.say("yes", under=thread, mention=mention)
    assert len(office.shop.writes) == writes
