"""The bundled helpdesk on Slack, the ticket recipes in a whole chat, and staff in the terminal."""

import re

import pytest

from tasks import bundled, jsonio
from tests.fakes.serving import frontdesk
from tests.fakes.tickets import Chatwoot, GitHub, Jira, Zammad, Zendesk
from tests.staff.office import both_ways, text_of, with_button

TICKETS_AT_THE_SHOP = """
connections:
  shop: {url: "${SHOP_URL}", auth: {bearer: "${SHOP_TOKEN}"}}
calls:
  create_ticket:
    connection: shop
    post: /tickets
    json: {subject: "{{ summary }}", category: "{{ category }}", priority: "{{ priority }}", from: "{{ requester }}",
           details: "{{ details }}"}
    reference: id
"""


async def open_helpdesk(office, **files):
    teams = {"it": office.teams["accounts"]}
    await office.open(
        bundled.folder("helpdesk"),
        files=files,
        teams=teams,
        listen_in=["slack:C0HELP"],
        burst_wait="0 seconds",
        models={"embeddings": "none"},
    )


@both_ways
async def test_a_ticket_is_the_askers_whatever_colleagues_press_or_say(office):
    await open_helpdesk(office, **{"calls.yaml": TICKETS_AT_THE_SHOP})
    room = office.slack.room("C0HELP")
    asker, colleague = (
        office.person(office.slack, 20, room, email="eva@spoke.example"),
        office.person(office.slack, 21, room),
    )
    await asker.say("the monitor has gone black and I'm blocked")
    thread = asker.wrote
    await asker.press("What I wrote above")
    await colleague.press("Confirm")
    assert "Only the person who asked" in colleague.whisper
    for text in ("yes", "same here, but it's the wifi, no rush"):
        assert await colleague.say(text, under=thread) == ""
    assert office.shop.writes == []

    await asker.user.press(with_button(room, "Confirm"), "Confirm")
    office.slack.redeliver()
    await office.settle()
    [ticket] = office.shop.tickets
    assert (ticket["category"], ticket["priority"], ticket["from"]) == ("hardware", "high", "eva@spoke.example")
    assert "monitor has gone black" in ticket["subject"]
    assert "T-701" in room.messages[-1].text
    assert {message.thread for message in room.messages} == {thread.id}


async def test_access_is_filed_once_somebody_else_approves_and_the_password_goes_nowhere(office):
    await open_helpdesk(office)
    room, omar = office.slack.room("C0HELP"), office.person(office.slack, 13)
    assert "change that password" in await omar.say("I need access to a system. My password is Tall-Gecko-77")
    for answer in ("the payroll tool", "admin", "the yearly audit"):
        await omar.say(answer)
    await omar.press("Confirm")
    await office.omar.press("Approve")
    assert "Someone else" in office.omar.whisper
    assert "Filed" not in text_of(omar.chat.messages)
    await office.pia.press("Approve")
    assert re.search(r"Filed as IT-\d+", omar.chat.messages[-1].text)
    assert "Gecko" not in repr(office.slack.calls)
    assert room.messages == []


@pytest.mark.parametrize(
    ("recipe", "kind", "reference"),
    [
        ("zendesk", Zendesk, "35436"),
        ("jira", Jira, "IT-88"),
        ("jira_service_management", Jira, "IT-88"),
        ("zammad", Zammad, "22019"),
        ("github", GitHub, "1347"),
        ("chatwoot", Chatwoot, "301"),
    ],
)
async def test_the_helpdesk_files_its_ticket_through_any_recipe(office, recipe, kind, reference):
    calls = (bundled.folder("recipes") / f"{recipe}.yaml").read_text(encoding="utf-8")
    async with kind() as system:
        office.environ |= system.environ
        await open_helpdesk(office, **{"calls.yaml": calls})
        await office.service.agent.caller.probe()  # Zendesk's token is fetched before the fault
        employee = office.person(office.slack, 20, email="eva@spoke.example")
        await employee.say("please open a ticket")
        await employee.say("nothing lights up")
        await employee.press("Hardware")
        if recipe != "jira_service_management":  # which has no way to find a request again
            system.fail("drop", after_work=True)
        assert f"Filed as {reference}," in await employee.press("Confirm")
    [ticket] = system.tickets
    assert all(
        words in jsonio.dumps(ticket) for words in ("nothing lights up", "Category: Hardware", "Priority: Normal")
    )


async def test_staff_can_be_played_in_the_terminal(office):
    await office.open()
    await office.close()
    office.order["customer"] = "terminal:me"
    approval = ["refund K-204, 350 euros", "1", "101"]
    case = ["/human", "101", "/staff note: a regular", "/staff Hello from Sam", "what tyre pressure?", "102"]
    status, shown = await frontdesk("chat", office.folder, stdin="\n".join([*approval, *case]), **office.shop.environ)
    assert status == 0
    assert all(words in shown for words in ("accounts │ Approved by Sam", "\nRefund R-501", "\nHello from Sam"))
    assert all(words in shown for words in ("workshop │ Customer: what tyre pressure?", "closed this case"))
    assert not any(words in shown for words in ("a regular", "6 bar"))
