"""Writes that failed, or may have."""

import asyncio

import pytest

from bot.commands import upkeep
from tests.staff.office import both_ways, everywhere, text_of, thread_of, with_button


async def book(office):
    await office.customer.say("book a repair for the brakes")
    return await office.customer.press("Confirm")


@everywhere
async def test_staff_find_that_a_write_whose_answer_was_lost_went_through(office):
    await office.open()
    office.shop.fail("drop", after_work=True)
    assert "can't tell yet" in await book(office)
    question = with_button(office.workshop, "It went through")
    assert "Part: Brakes" in question.text
    await office.restart()
    assert "still being checked" in await office.customer.say("book a repair for the brakes")
    await office.later(minutes=10)
    assert "still waiting" in thread_of(question)[-1].text

    await office.noor.press("It went through")
    await office.mia.press("Send again")
    assert "did go through" in office.customer.chat.messages[-1].text
    assert len(office.shop.writes) == 1
    assert "T-702" in await book(office)


@both_ways
async def test_send_again_sends_once_however_many_press_it(office):
    await office.open()
    office.shop.fail("drop", times=2)
    await book(office)
    await office.mia.press("Send again")
    assert (len(office.shop.writes), office.shop.tickets) == (2, [])
    await office.mia.user.press(with_button(office.workshop, "Send again"), "Send again")
    await office.noor.press("Send again")
    assert len(office.shop.tickets) == 1
    assert "T-701" in office.customer.chat.messages[-1].text
    assert "T-701" in office.workshop.messages[-1].text


async def test_a_recheck_that_stops_a_second_sending_does_not_deny_the_first(office):
    await office.open()
    office.shop.fail("drop", after_work=True, times=3)
    await office.customer.say("refund K-204, 30 euros")
    await office.customer.press("Confirm")
    office.order["status"] = "returned"
    await office.mia.press("Send again")
    heard = text_of(office.customer.chat.messages)
    assert "not sent a second time" in heard
    assert "Nothing was submitted" not in heard
    assert all(words in with_button(office.workshop, "Take").text for words in ("sent back already", "K-204"))
    assert len(office.shop.refunds) == 1


async def test_with_an_idempotency_key_nobody_has_to_be_asked(office):
    await office.open()
    office.shop.fail("drop", after_work=True)
    await office.customer.say("refund K-204, 30 euros")
    assert "R-501" in await office.customer.press("Confirm")
    assert (len(office.shop.refunds), office.workshop.messages) == (1, [])


async def test_out_of_hours_nobody_is_said_to_be_checking_now(office):
    await office.open()
    await office.later(hours=10)
    office.shop.fail("drop")
    assert "back on Wednesday" in await book(office)


@pytest.mark.parametrize(("has_team", "went_through"), [(False, True), (False, False), (True, True)])
async def test_the_operator_can_resolve_it(office, capsys, monkeypatch, has_team, went_through):
    monkeypatch.delenv("FRONTDESK_DATABASE_URL", raising=False)
    monkeypatch.delenv("FRONTDESK_DATA", raising=False)
    await office.open(teams=office.teams if has_team else {}, without=("accident.yaml", "refund.yaml"))
    office.shop.fail("drop", after_work=went_through)
    assert ("team" in await book(office)) == has_team
    await asyncio.to_thread(upkeep.resolve, office.folder, None, False, False)
    write = capsys.readouterr().out.split()[0]
    await asyncio.to_thread(upkeep.resolve, office.folder, write, went_through, not went_through)
    await office.settle()
    assert "Done" in office.customer.chat.messages[-1].text
    assert len(office.shop.tickets) == 1
    assert not any(message.buttons for message in office.workshop.messages)


@pytest.mark.parametrize(("layout", "status"), [("slack", 401), ("group", 422)])
async def test_a_failed_write_gives_staff_the_error_and_the_customer_none(office, status):
    await office.open()
    office.shop.fail(status, body={"error": "workshop calendar locked"})
    assert (await book(office)).startswith("❌ Sorry, your request (Repair) did not go through")
    case = with_button(office.workshop, "Take")
    assert all(words in case.text for words in (str(status), "calendar locked", "Part: Brakes"))
    assert not any(words in text_of(office.customer.chat.messages) for words in (str(status), "locked", "Done"))
