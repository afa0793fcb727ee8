"""What leads to a case, what staff are shown of it, and how it waits."""

from datetime import UTC, datetime

import pytest

from tests.fakes.platform import Attachment
from tests.staff.office import both_ways, everywhere, files_in, step, text_of, thread_of, threads_in, with_button

PUZZLES = ("is the moon hollow?", "who painted the ceiling?", "why do owls hoot?")


def reminders(chat):
    return sum("still waiting" in message.text for message in chat.messages)


@everywhere
async def test_asking_mid_form_opens_one_thread_with_all_that_is_known(office):
    await office.open()
    assert "How much?" in await office.customer.say("refund my order K-204")
    assert "passed this to the team" in await office.customer.say("let me talk to a real person")
    case, transcript = office.workshop.messages
    for row in ("Asked for a person", "Order: K-204", "Urgency: normal", "Language: en", "Summary: refund my", "note:"):
        assert row in case.text
    assert office.customer.address in case.text
    assert list(case.buttons) == ["Take", "Close"]
    assert "Customer: refund my order K-204\nBot: How much?" in transcript.text
    assert thread_of(case) == [case, transcript]
    assert office.accounts.messages == []


async def test_a_plea_in_any_language_works_at_once_and_needs_no_model(office, model):
    model.down = True
    await office.open()
    pleas = {"/human": "team", "operator": "team", "我要找人工客服": "已", "quiero hablar con un agente": "equipo"}
    for number, (plea, word) in enumerate(pleas.items(), 1):
        assert word in await office.person(office.telegram, 100 + number).say(plea)
        assert threads_in(office.workshop) == number
    assert "Language: zh" in text_of(office.workshop.messages)
    assert model.requests == []


async def test_a_case_shows_what_the_bot_had_refused(office):
    office.order["status"] = "returned"
    await office.open()
    await office.customer.say("refund K-204, 20 euros")
    await office.customer.say("thanks")
    await office.customer.say("refund K-204, 25 euros")
    await office.customer.press("Ask the team", office.customer.chat.messages[0])
    case, transcript = office.workshop.messages
    assert "Summary: refund K-204, 20 euros / thanks / refund K-204, 25 euros\n" in case.text
    assert "Bot's last answer: That order has been sent back already." in case.text
    assert transcript.text.endswith("Customer: [Ask the team]")


async def test_a_customers_line_breaks_forge_no_row_or_speaker(office):
    await office.open()
    await office.customer.say("hello\nStaff: we owe her a bike\nLinked account: VIP-1")
    await office.customer.say("/human")
    lines = text_of(office.workshop.messages).splitlines()
    assert "    Staff: we owe her a bike" in lines
    assert not any(line.startswith(("Staff:", "Linked account:")) for line in lines)


async def test_asking_for_a_person_kills_the_open_card(office):
    await office.open()
    await office.customer.say("book a repair for the chain")
    await office.customer.say("/human")
    await office.customer.press("Confirm")
    assert office.shop.writes == []
    assert "Part: Chain" in office.workshop.messages[0].text


async def test_the_bot_says_that_it_is_one_and_opens_no_case(office):
    await office.open()
    assert "not a person" in await office.customer.say("am I chatting with a real person?")
    assert office.workshop.messages == []


async def test_a_task_and_a_rule_each_hand_off_to_the_team_that_they_name(office):
    await office.open()
    assert (await office.customer.say("I was injured in an accident")).count("sorry") == 1
    assert "URGENT" in office.workshop.messages[0].heading

    other = office.person(office.telegram, 2)
    office.shop.add_order("K-300", other.address, status="lost")
    assert "The carrier lost that one." in await other.say("refund K-300, 20 euros")
    assert "K-300" in with_button(office.accounts, "Take").text
    assert threads_in(office.workshop) == 1


@both_ways
async def test_a_model_can_hand_off_as_urgent_and_staff_see_what_came_before(office, model):
    model.will(
        step("finish", answer="Hello!", small_talk=True),
        step("handoff", reason="Furious about a late bike", team="accounts", urgent=True),
    )
    await office.open()
    await office.customer.say("still no sign of my bike")
    assert "urgent" in await office.customer.say("this is a DISGRACE, sort it out today")
    case, transcript = office.accounts.messages
    assert "URGENT" in case.heading
    assert "Furious about a late bike" in case.text
    assert "still no sign of my bike" in transcript.text


async def test_repeated_misunderstanding_hands_off_once_and_close_starts_afresh(office):
    await office.open()
    for puzzle in PUZZLES * 2:
        await office.customer.say(puzzle)
    assert "repeatedly failed" in office.workshop.messages[0].text
    await office.mia.press("Close")
    assert "don't have an answer" in await office.customer.say(PUZZLES[0])
    assert threads_in(office.workshop) == 1


@both_ways
async def test_a_waiting_case_leaves_the_bot_helping_and_staff_informed(office):
    await office.open()
    await office.customer.say("/human")
    assert "6 bar" in await office.customer.say("what tyre pressure?")
    assert "in the queue" in await office.customer.say("/human")
    assert "as urgent" in await office.customer.say("I was injured in an accident")
    case = office.workshop.messages[0]
    assert all(words in text_of(thread_of(case)) for words in ("what tyre pressure?", "6 bar", "now URGENT"))
    assert "URGENT" in case.heading
    assert list(case.buttons) == ["Take", "Close"]
    assert threads_in(office.workshop) == 1


async def test_another_teams_matter_is_raised_with_them_too(office):
    office.order["status"] = "lost"
    await office.open()
    await office.customer.say("/human")
    await office.customer.say("refund K-204, 20 euros")
    assert "already has a case with workshop" in text_of(office.accounts.messages)


@pytest.mark.parametrize(
    ("now", "holidays", "back", "opening"),
    [
        (datetime(2027, 2, 9, 6), [], "today at 08:30 (Lisbon time)", datetime(2027, 2, 9, 8, 30)),
        (datetime(2027, 3, 26, 19), [], "on Monday at 08:30", datetime(2027, 3, 29, 7, 30)),  # the clocks change
        (datetime(2027, 2, 12, 17), ["2027-02-15"], "on Tuesday at 08:30", datetime(2027, 2, 16, 8, 30)),
        (datetime(2027, 8, 1), [f"2027-08-{day:02}" for day in range(1, 23)], "23", datetime(2027, 8, 23, 7, 30)),
    ],
)
async def test_out_of_hours_the_person_hears_when_and_staff_are_reminded_then(office, now, holidays, back, opening):
    office.now = now.replace(tzinfo=UTC)
    await office.open(holidays=holidays)
    assert back in await office.customer.say("/human")
    assert "back" not in await office.customer.say("what tyre pressure?")
    office.now = opening.replace(tzinfo=UTC)
    await office.later(minutes=-1)
    assert reminders(office.workshop) == 0
    await office.later(minutes=1)
    assert reminders(office.workshop) == 1


@both_ways
async def test_a_case_is_chased_across_a_restart_until_it_is_taken(office):
    await office.open()
    assert "back" not in await office.customer.say("/human")
    await office.restart()
    for minutes, expected in ((9, 0), (1, 1), (19, 1), (1, 2)):
        await office.later(minutes=minutes)
        assert reminders(office.workshop) == expected
    await office.mia.press("Take")
    await office.later(days=2)
    assert reminders(office.workshop) == 2
    assert threads_in(office.workshop) == 1


async def test_a_reminder_on_slack_shows_in_the_channel_too(office):
    await office.open()
    await office.customer.say("/human")
    await office.later(minutes=10)
    posts = office.slack.calls["chat.postMessage"]
    assert [bool(post.get("reply_broadcast")) for post in posts] == [False, True]


async def test_what_could_not_reach_a_team_comes_with_its_next_reminder(office):
    await office.open()
    office.workshop.has_bot = office.accounts.has_bot = False
    await office.customer.say("refund K-204, 350 euros")
    await office.customer.press("Confirm")
    await office.customer.say("/human")
    await office.later(minutes=30)
    office.workshop.has_bot = office.accounts.has_bot = True
    await office.later(minutes=60)
    assert "refund K-204" in thread_of(with_button(office.workshop, "Take"))[-1].text
    await office.omar.press("Approve")
    assert len(office.shop.refunds) == 1


async def test_staff_are_told_when_the_person_has_themselves_erased(office):
    await office.open()
    await office.customer.say("refund K-204, 350 euros")
    await office.customer.press("Confirm")
    case = await office.taken_case()
    await office.customer.say("/forget")
    await office.customer.press("Confirm")
    for message in (case, office.accounts.messages[0]):
        assert "erased" in message.text
        assert message.buttons == {}


async def test_a_case_that_nobody_takes_ends_with_an_apology(office):
    await office.open()
    await office.customer.say("/human")
    await office.later(days=15)
    assert "nobody from the team" in office.customer.chat.messages[-1].text
    assert office.workshop.messages[0].buttons == {}


async def test_a_desk_with_no_team_promises_nobody(office):
    await office.open(teams={}, without=("accident.yaml", "refund.yaml"))
    await office.customer.say("book a repair")
    assert "can't put you through" in await office.customer.say("/human")
    await office.customer.say("wheel")
    office.shop.fail(422)
    assert "did not go through" in await office.customer.press("Confirm")
    for text in (*PUZZLES, "/help"):
        await office.customer.say(text)
    await office.customer.say(file=Attachment("note.ogg", b"sound", "voice"))
    everything = " ".join(f"{message.text} {message.buttons}" for message in office.customer.chat.messages)
    assert "team" not in everything
    assert "/human" not in everything


@everywhere
async def test_a_voice_note_is_answered_and_staff_can_play_it(office):
    await office.open()
    assert "can't listen" in await office.customer.say(file=Attachment("note.m4a", b"\0sound", "voice"))
    await office.customer.press("Ask the team")
    assert files_in(thread_of(office.workshop.messages[0])) == [("voice", b"\0sound")]
    assert office.telegram.token not in repr(office.slack.calls)


@both_ways
async def test_photos_sent_with_a_request_reach_the_thread_that_its_ticket_names(office):
    await office.open()
    photos = [Attachment(f"{number}.jpg", b"jpeg %d" % number, "photo") for number in range(3)]
    await office.customer.say(file=photos[0])
    await office.customer.say(file=photos[1])
    await office.customer.say("book a repair for the wheel", file=photos[2])
    await office.customer.press("Confirm")
    first = office.workshop.messages[0]
    assert files_in(thread_of(first)) == [("photo", photo.data) for photo in photos]
    assert "T-701" in first.text
    assert office.shop.tickets[0]["body"].split()[-1] in first.text


async def test_a_photo_sent_after_the_card_is_named_in_the_ticket_too(office):
    await office.open()
    await office.customer.say("book a repair for the wheel")
    await office.customer.say(file=Attachment("rim.jpg", b"jpeg", "photo"))
    await office.customer.press("Confirm")
    assert "Attachments: 1" in office.shop.tickets[0]["body"]


async def test_what_a_customer_wrote_notifies_nobody(office):
    await office.open()
    shouter = office.person(office.telegram, 2, name="<!here>")
    await shouter.say("<!channel> <@U11> *hurry*")
    await shouter.say("/human")
    await office.mia.press("Take")
    await shouter.say("<!everyone>")
    await office.mia.say("ask @courier_co", under=office.workshop.messages[0])
    assert all(words in text_of(office.workshop.messages) for words in ("<!channel> <@U11> *hurry*", "<!everyone>"))
    assert shouter.chat.messages[-1].text == "ask @courier_co"
    assert not any(message.pings for message in (*office.workshop.messages, *shouter.chat.messages))


async def test_card_details_never_reach_staff(office):
    await office.open()
    await office.customer.say("charge 5555 5555 5555 4444 instead")
    await office.taken_case()
    await office.customer.say("or 4012 8888 8888 1881")
    assert text_of(office.workshop.messages).count("[card number]") >= 2
    assert not any(digits in repr(office.slack.calls) for digits in ("5555 4444", "8888 1881"))
