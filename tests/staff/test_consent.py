"""What counts as consent, as it arrives from the platforms."""

import pytest

from tests.staff.office import both_ways, with_button


@pytest.mark.parametrize(("layout", "retraction"), [("slack", "/cancel"), ("forum", "cancel"), ("slack", "no, wait")])
async def test_a_yes_that_is_taken_back_in_the_same_breath_is_no_consent(office, retraction):
    await office.open()
    await office.customer.say("book a repair for the chain")
    await office.close()
    await office.customer.user.say("yes")
    await office.customer.user.say(retraction)
    await office.restart()
    await office.settle()
    assert office.shop.writes == []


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


async def test_in_a_thread_a_yes_that_may_answer_a_colleague_is_no_consent(office):
    await office.open()
    room = office.slack.room("C0RIDERS")
    asker, colleague = office.person(office.slack, 20, room), office.person(office.slack, 21, room)
    await asker.say("book a repair for the chain", mention=True)
    thread = asker.wrote
    await colleague.say("is that the blue bike?", under=thread)
    assert "press Confirm" in await asker.say("yes", under=thread)
    assert office.shop.writes == []
