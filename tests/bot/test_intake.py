from datetime import timedelta

from msgspec.structs import replace

from bot.workers.allowance import MAX_TEXT_CHARS
from engine.events import Linked, Person, Place, Pressed, StaffPressed, StaffSaid
from engine.messages import Content, StaffPost, StaffThread, new_button_id, new_id
from tests.bot.bench import STAFF_CHAT, Puppet


class OpensCase(Puppet):
    async def do(self, result, events):
        await super().do(result, events)
        if getattr(events[0], "text", "") == "human":
            result.messages.append(StaffPost(new_id(), StaffThread(STAFF_CHAT.address, "case 1"), Content("case")))


def case_thread(bench):
    return replace(STAFF_CHAT, thread=next(ref for _, ref, content in bench.channel.sent if content.text == "case"))


async def test_card_numbers_and_unstorable_characters_never_reach_the_store(bench):
    async with bench.running(agent := Puppet()):
        await bench.say("pay 4111 1111 1111 1111 \0 \ud83d", person=Person("slack:ann", "A\udc00"))
        await bench.settle(bench.pressed("\0\ud800.x", place=STAFF_CHAT))
    said, pressed = agent.events
    assert "1111 1111" not in said.text
    assert (said.masked, said.received, said.text[-3:]) == (("card",), bench.clock(), "\ufffd \ufffd")
    assert isinstance(pressed, Pressed)


async def test_too_long_and_too_fast_draw_one_notice_and_leave_others_alone(bench):
    async with bench.running(Puppet(limits={"messages_a_minute": 3})):
        await bench.say("x" * (MAX_TEXT_CHARS + 1))
        for _ in range(5):
            await bench.say("again", key="redelivered")
        for text in "abcd":
            await bench.say(text)
        await bench.say("fine", who="bob")
        bench.clock.advance(seconds=61)
        await bench.say("later")
    assert bench.channel.texts() == ["too_long", "again", "a", "too_fast", "later"]
    assert bench.channel.texts("bob") == ["fine"]


async def test_a_flood_of_new_threads_draws_one_notice_too(bench):
    async with bench.running(Puppet(limits={"messages_a_minute": 1})):
        for thread in "1234":
            await bench.say("hi", place=Place("slack", "HELP", thread, private=False))
    assert bench.channel.texts("HELP") == ["hi", "too_fast"]


async def test_a_backlog_is_no_flood(bench):
    async with bench.running(Puppet(limits={"messages_a_minute": 2})):
        await bench.settle(*(bench.said(str(n), at=bench.clock() - timedelta(minutes=9 - n)) for n in range(5)))
    assert bench.channel.texts() == ["0 1 2 3 4"]


async def test_unaddressed_talk_is_heard_only_where_the_bot_listens_or_has_a_thread(bench):
    async def say(text, chat, thread, ref, who="ann", addressed=False):
        await bench.say(text, who, Place("slack", chat, thread, private=False), ref=ref, addressed=addressed)

    async with bench.running(agent := Puppet(listen_in=["slack:HELP"])):
        await say("chatter", "RANDOM", "1", "1")
        await say("top-level", "HELP", "2", "2")
        await say("follow-up", "HELP", "2", "3")
        await bench.settle(bench.pressed("x", "bob", Place("slack", "HELP", "2", private=False)))
        await say("a colleague", "HELP", "2", "4", who="bob")
        await say("mention", "RANDOM", "1", "5", addressed=True)
    assert [getattr(said, "text", "press") for said in agent.events] == ["top-level", "follow-up", "press", "mention"]


async def test_one_worker_knows_whether_a_colleague_has_written_in_between(bench):
    thread = Place("slack", "HELP", "1", private=False)
    async with bench.running(agent := Puppet()) as service:
        await bench.say("first", place=thread)
        await bench.say("second", place=thread, addressed=False)
        await bench.say("are you sure?", "bob", thread, addressed=False)
        await bench.settle(yes := bench.said("yes", place=thread, addressed=False), yes)
    assert [said.after_own for said in agent.events] == [False, not service.db.driver.shared, False]


async def test_staff_talk_and_presses_reach_the_case_only_from_the_teams_chat(bench):
    async with bench.running(agent := OpensCase()):
        await bench.settle(human := bench.said("human"))
        thread, button = case_thread(bench), new_button_id(human.conversation)
        await bench.say("card 4111 1111 1111 1111", "sam", thread, addressed=False, ref="9")
        await bench.say("in a chain", "sam", STAFF_CHAT, addressed=False, reply_to="9")
        await bench.say("elsewhere", "sam", replace(STAFF_CHAT, thread="other"), addressed=False)
        await bench.settle(bench.pressed(button, "sam", thread))
        await bench.settle(bench.pressed(button, "eve"))
        await bench.settle(bench.pressed("nobody.x", "sam", thread))
    assert [type(event) for event in agent.events[1:]] == [StaffSaid, StaffSaid, StaffPressed, Pressed, Pressed]
    assert (agent.events[1].case, agent.events[1].said.masked) == ("case 1", ("card",))


async def test_a_link_works_once_in_private_and_not_for_long(bench):
    async with bench.running(agent := Puppet()) as service:
        good, shown, late = [(await service.counter.link("C-7"))[0] for _ in range(3)]
        await bench.say(f"/start {good}", key="k")
        await bench.say(f"/start {good}", key="k")
        assert agent.standing.account == "C-7"
        await bench.say(f"link {good}", "bob")
        await bench.say(f"link {shown}", "bob", Place("slack", "room", private=False))
        await bench.say(f"link {shown}", "bob")
        bench.clock.advance(minutes=16)
        await bench.say(f"link {late}", "bob")
        await bench.say("/start summer-sale", "bob")
    assert [event.worked for event in agent.events if isinstance(event, Linked)] == [True, False, False, False, False]
    assert (agent.standing.account, agent.events[-1].text) == (None, "/start summer-sale")


async def test_staff_pause_and_resume_the_bot_across_a_restart(bench):
    async with bench.running(Puppet()):
        await bench.say("/pause")
        await bench.say("pause", "sam", STAFF_CHAT, key="pause")
    async with bench.running(Puppet()):
        await bench.say("anyone?")
        await bench.say("/resume", "sam", STAFF_CHAT)
        await bench.say("pause", "sam", STAFF_CHAT, key="pause")
        await bench.say("now?")
    assert bench.channel.texts() == ["/pause", "paused", "now?"]
    assert len(bench.channel.texts("STAFF")) == 2


async def test_staff_block_a_cases_customer_and_unblock_by_id(bench):
    async with bench.running(OpensCase()):
        await bench.say("human")
        await bench.say("block", "sam", case_thread(bench))
        await bench.say("spam")
        await bench.say("/unblock slack:ann", "guest", STAFF_CHAT, person=Person("slack:guest", outsider=True))
        await bench.say("spam")
        await bench.say("/unblock slack:ann", "sam", STAFF_CHAT)
        await bench.say("sorry")
    assert bench.channel.texts() == ["human", "sorry"]


async def test_a_mistyped_order_is_explained_and_never_relayed_and_a_mention_names_a_person(bench):
    async with bench.running(agent := OpensCase()) as service:
        await bench.say("human")
        for text in ("/block 42", "block @U77", "block the card first", "/pause for lunch"):
            await bench.say(text, "sam", case_thread(bench))
        assert [service.flags.blocks(person) for person in ("slack:ann", "42", "slack:U77")] == [False, False, True]
        assert service.flags.paused
    assert [event.said.text for event in agent.events[1:]] == ["block the card first"]
    assert "by their id" in bench.channel.texts("STAFF")[1]
