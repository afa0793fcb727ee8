"""A customer of the HTTP channel, with staff on either platform, through a real `frontdesk serve`."""

from itertools import count

from tests.fakes.serving import Serve
from tests.staff.office import both_ways

MESSAGES = "/v1/conversations/web/messages"


@both_ways
async def test_an_approval_and_a_staff_reply_reach_an_http_customer_across_a_kill(office):
    await office.open(hours={})
    await office.close()
    office.order["customer"], numbers = "http:carla", count()
    async with Serve(office.folder, **office.inside.environ, **office.shop.environ) as server:

        async def send(**message):
            body = {"user": "carla", "message_id": str(next(numbers)), **message}
            return (await (await server.client.post(MESSAGES, json=body)).json())["replies"]

        [card] = await send(text="refund K-204, 350 euros")
        [waiting] = await send(press=card["buttons"][0]["id"])
        assert "needs a person's approval" in waiting["text"]
        request = await office.accounts.next_message("Approval needed")
        await server.restart()
        await office.omar.user.press(request, "Approve")
        await office.accounts.next_message("R-501")
        assert "R-501" in (await send(text="/human"))[0]["text"]

        case = await office.workshop.next_message("New case")
        await office.mia.user.press(case, "Take")
        await office.workshop.next_message("Mia has this case")
        await office.mia.user.say("note: a regular", under=case)
        await office.mia.user.say("It takes three days.", under=case)
        await office.acknowledged()
        heard = [reply["text"] for reply in await send(text="thank you")]
        assert heard == ["👤 Mia from the team is with you now.", "It takes three days."]
        await office.workshop.next_message("Customer: thank you")
    assert len(office.shop.writes) == 1
