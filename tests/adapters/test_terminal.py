import pytest

from adapters.terminal import Terminal
from bot.assembly import utc_now
from engine.events import Place
from engine.messages import Button, Content

CARD = Content("Refund?", buttons=(Button("yes", "Confirm", primary=True), Button("no", "Cancel")))
MENU = Content("Did this help?", buttons=(Button("helped", "Yes"), Button("not", "No")))
ME = Place("terminal", "@me")


@pytest.fixture
def screen():
    return []


@pytest.fixture
def terminal(screen):
    return Terminal(screen.append, staff={"finance": "slack:LEAD"})


def typed(terminal, line):
    event = terminal.read(line, utc_now()).event
    return getattr(event, "button", None) or f"said {event.text}"


async def test_a_number_is_an_answer_once_its_choice_has_scrolled_by(terminal):
    await terminal.post(ME, MENU)
    assert typed(terminal, "3") == "said 3"
    await terminal.post(ME, Content("How many?"))
    assert typed(terminal, "2") == "said 2"


async def test_a_card_can_be_pressed_until_it_is_rewritten(terminal):
    ref = await terminal.post(ME, CARD)
    typed(terminal, "yes")
    await terminal.post(ME, Content("Please press Confirm."))
    assert typed(terminal, "1") == "yes"
    await terminal.rewrite(ME, ref, Content("Done"))
    assert typed(terminal, "1") == "said 1"


async def test_numbers_run_on_through_one_reply_and_start_again_with_the_next(terminal):
    await terminal.post(ME, MENU)
    await terminal.post(ME, CARD)
    assert typed(terminal, "3") == "yes"
    await terminal.post(ME, MENU)
    assert [typed(terminal, number) for number in "13"] == ["helped", "said 3"]


async def test_staff_are_set_apart_and_played_as_the_teams_approver(terminal, screen):
    assert terminal.read("/staff hello", utc_now()) is None
    thread, _ = await terminal.open_thread("finance", CARD)
    assert screen == ["    finance │ Refund?\n    finance │ [101] Confirm  [102] Cancel\n\n"]
    for line in ("101", "/staff hello"):
        event = terminal.read(line, utc_now()).event
        assert (event.person.id, event.place) == ("slack:LEAD", thread)


async def test_text_cannot_drive_the_terminal(terminal, screen):
    await terminal.post(ME, Content("a\x1b[2J\rb\x9b\u202ec\td"))
    assert screen == ["a\ufffd[2J\ufffdb\ufffd\ufffdc\td\n\n"]
