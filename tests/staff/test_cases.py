"""Take, Hand back and Close, and what passes between the thread and the customer."""

import pytest

from tests.fakes.model import Hold
from tests.fakes.platform import Attachment
from tests.staff.office import both_ways, everywhere, files_in, step, text_of, thread_of, threads_in, with_button


@everywhere
async def test_only_the_takers_words_go_out_and_the_bot_is_silent_until_close(office):
    await office.open()
    customer, mia = office.customer, office.mia
    await customer.say("/human")
    case = office.workshop.messages[0]
    await mia.say("anyone know this one?", under=case)
    assert "note:" in await mia.press("Take")
    assert "Mia" in customer.chat.messages[-1].text
    assert "Mia has this case" in case.text
    assert list(case.buttons) == ["Hand back", "Close"]

    seen = len(customer.chat.messages)
    for note in ("note: bought it second-hand", "Internal note: rude", "*Nota:* ojo", "备注：老客户"):
        await mia.say(note, under=case)
        assert not mia.wrote.reactions
    await office.noor.say("I'd refuse", under=case)
    await mia.say("lunch, anyone?")
    await mia.say("Bring it in on Friday.", under=case)
    assert mia.wrote.reactions
    for text in ("what tyre pressure?", "/help"):
        assert await customer.say(text) == ""
        assert text in thread_of(case)[-1].text
    assert text_of(customer.chat.messages[seen:]) == "Bring it in on Friday."

    await mia.press("Close")
    assert not any(message.buttons for message in thread_of(case))
    await mia.say("glad that's over", under=case)
    assert "6 bar" in await customer.say("what tyre pressure?")
    assert "glad" not in text_of(customer.chat.messages)
    assert threads_in(office.workshop) == 1


@everywhere
async def test_files_and_voice_cross_as_bytes_in_both_directions(office):
    await office.open()
    case = await office.taken_case()
    files = [
        Attachment("a.jpg", b"\xff\xd8", "photo"),
        Attachment("b.m4a", b"\0\1", "voice"),
        Attachment("c.pdf", b"%"),
    ]
    for file in files:
        await office.mia.say(under=case, file=file)
        assert await office.customer.say(file=file) == ""
    await office.mia.say("note: their invoice", under=case, file=Attachment("private.pdf", b"private"))
    await office.noor.say(under=case, file=Attachment("private.pdf", b"private"))
    assert files_in(office.customer.chat.messages) == [(file.kind, file.data) for file in files]
    assert files_in(thread_of(case)) == [(file.kind, file.data) for file in files]


async def test_a_desk_can_have_its_own_word_for_a_note(office):
    await office.open(files={"wording/en.yaml": "note_words: [Notiz]"})
    case = await office.taken_case()
    for text in ("notiz: Stammkundin", "note: a regular", "Update: it is ready"):
        await office.mia.say(text, under=case)
    assert [message.text for message in office.customer.chat.messages[2:]] == ["Update: it is ready"]


@pytest.mark.parametrize("layout", ["forum"])
async def test_the_rest_of_an_album_that_is_a_note_stays_inside(office):
    await office.open()
    case = await office.taken_case()
    for caption in ("note: from their last claim", ""):
        await office.mia.say(caption, under=case, file=Attachment("a.jpg", b"old", "photo"), date=1_800_000_000)
    await office.mia.say(under=case, file=Attachment("b.jpg", b"label", "photo"), date=1_800_000_060)
    assert files_in(office.customer.chat.messages) == [("photo", b"label")]


@both_ways
async def test_a_file_too_big_to_copy_is_reported_in_the_thread(office):
    await office.open()
    case = await office.taken_case()
    huge = Attachment("ride.zip", bytes(21 * 2**20))
    await office.customer.say("here is the footage", file=huge)
    assert "ride.zip could not be copied" in thread_of(case)[-1].text
    assert "Not delivered to the customer: ride.zip" in await office.mia.say("ours", under=case, file=huge)
    assert not office.mia.wrote.reactions
    assert office.customer.chat.messages[-1].text == "ours"


@both_ways
async def test_a_failed_delivery_is_shown_even_if_close_came_first(office):
    await office.open()
    case = await office.taken_case()
    office.customer.user.block_bot()
    assert "Not delivered" in await office.mia.say("Are you there?", under=case)
    assert not office.mia.wrote.reactions

    await office.close()
    await office.mia.user.say("It is ready to collect.", under=case)
    await office.mia.user.press(case, "Close")
    await office.restart()
    await office.settle()
    assert text_of(thread_of(case)).count("Not delivered") == 2


async def test_the_taker_is_told_what_did_not_go_out_as_written(office):
    await office.open()
    case = await office.taken_case()
    assert "went as: Your password is [secret]" in await office.mia.say("Your password is Gear-Cog-91", under=case)
    await office.mia.user.edit(office.mia.wrote, "Sorry, wrong chat")
    await office.settle()
    assert "Edits are not passed on" in thread_of(case)[-1].text
    assert "wrong chat" not in text_of(office.customer.chat.messages)


@both_ways
async def test_take_drops_an_answer_still_being_written_and_what_the_taker_said_before(office, model):
    late = Hold(step("finish", answer="Good morning from the model!", small_talk=True))
    model.will(late)
    await office.open()
    await office.customer.say("/human")
    case = office.workshop.messages[0]
    await office.customer.user.say("lovely weather for a ride")
    await late.arrived.wait()
    await office.mia.user.say("ugh, her again", under=case)
    await office.acknowledged()
    await office.mia.press("Take")
    late.release()
    await office.mia.say("Hello Carla", under=case)
    assert [message.text for message in office.customer.chat.messages[1:]] == [
        "👤 Mia from the team is with you now.",
        "Hello Carla",
    ]
    assert "lovely weather" in text_of(thread_of(case))


async def test_after_close_the_model_is_shown_that_the_case_is_over(office, model):
    model.will(step("finish", answer="Good morning!", small_talk=True))
    await office.open()
    await office.taken_case()
    plea = office.customer.wrote
    await office.mia.press("Close")
    await office.customer.user.edit(plea, "I would like to speak to a human")
    assert await office.customer.say("lovely weather for a ride") == "Good morning!"
    assert "closed this case" in model.prompt()
    assert "already queued" not in model.prompt()
    assert threads_in(office.workshop) == 1


@both_ways
async def test_one_person_has_a_case_at_a_time_and_a_colleague_can_take_over(office):
    await office.open()
    case = await office.taken_case()
    await office.noor.press("Take", case)
    assert "already has" in office.noor.whisper
    await office.noor.press("Hand back")
    assert "6 bar" in await office.customer.say("what tyre pressure?")
    await office.noor.press("Take")
    await office.restart()
    await office.mia.say("from Mia", under=case)
    await office.noor.say("from Noor", under=case)
    assert office.customer.chat.messages[-1].text == "from Noor"
    assert "from Mia" not in text_of(office.customer.chat.messages)


async def test_a_case_that_was_handed_back_waits_for_nobody_until_the_person_asks_again(office):
    await office.open()
    await office.taken_case()
    await office.mia.press("Hand back")
    seen = len(office.workshop.messages)
    await office.later(hours=8)
    assert office.workshop.messages[seen:] == []
    assert "queue" not in await office.customer.say("/status")
    await office.customer.say("is the moon hollow?")
    assert "back on Wednesday" in await office.customer.press("Ask the team")
    await office.later(hours=15)
    assert "still waiting" in office.workshop.messages[-1].text


async def test_a_forgotten_case_does_not_mute_the_bot_for_ever(office):
    await office.open()
    await office.taken_case()
    for _ in range(3):
        assert await office.customer.say("anybody?") == ""
        await office.later(days=5)
    assert "6 bar" in await office.customer.say("what tyre pressure?")


@both_ways
async def test_a_case_too_long_for_one_message_still_works(office, model):
    model.will(step("handoff", reason="a long story " * 400))
    await office.open()
    await office.customer.say("it all began in spring " * 170 + "and ended today")
    assert "and ended today" in text_of(office.workshop.messages)
    await office.mia.press("Take")
    await office.mia.say("Hello", under=office.workshop.messages[0])
    await office.mia.press("Close")
    assert "Hello" in text_of(office.customer.chat.messages)
    assert threads_in(office.workshop) == 1


@everywhere
async def test_two_cases_do_not_cross(office):
    await office.open()
    first, other = await office.taken_case(), office.person(office.outside, 2)
    await other.say("/human")
    second = with_button(office.workshop, "Take")
    await office.mia.press("Take", second)
    await office.mia.say("for Carla", under=thread_of(first)[-1])
    await office.mia.say("for the other", under=thread_of(second)[-1])
    assert [each.chat.messages[-1].text for each in (office.customer, other)] == ["for Carla", "for the other"]


@pytest.mark.parametrize("layout", ["group"])
@pytest.mark.parametrize("announce", [True, False])
async def test_a_staff_group_that_gets_a_new_address_keeps_its_cases(office, announce):
    await office.open()
    await office.taken_case()
    office.telegram.migrate(office.workshop, -1009, announce=announce)
    await office.customer.say("still there?")
    await office.restart()
    await office.mia.say("Yes!", under=office.workshop.messages[-1])
    assert office.customer.chat.messages[-1].text == "Yes!"
    await office.mia.press("Close")
    await office.taken_case()
    assert threads_in(office.workshop) == 2


@both_ways
async def test_staff_can_pause_the_bot_and_block_a_person(office, layout):
    async def order(words, **where):
        return await office.noor.say(words if layout == "slack" else f"/{words}", mention=layout == "slack", **where)

    await office.open()
    case, other = await office.taken_case(), office.person(office.outside, 2)
    assert "Noor paused" in await order("pause")
    assert "paused" in await other.say("what tyre pressure?")
    await office.customer.say("my saddle squeaks")
    assert "my saddle squeaks" in thread_of(case)[-1].text
    await order("resume")
    await other.say("/pause")
    assert "6 bar" in await other.say("what tyre pressure?")

    assert office.customer.address in await order("block", under=case)
    await office.customer.say("rude words")
    await order(f"unblock {office.customer.address}")
    await office.customer.say("sorry")
    assert "sorry" in thread_of(case)[-1].text
    assert "rude" not in text_of(office.workshop.messages)
