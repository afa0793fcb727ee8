import pytest

from engine.outcomes import Done, Failed, Unknown
from tasks import bundled, jsonio
from tests.fakes.tickets import Chatwoot, GitHub, Jira, Zammad, Zendesk

RECIPES = {
    "zendesk": (Zendesk, 35436),
    "jira": (Jira, "IT-88"),
    "jira_service_management": (Jira, "IT-88"),
    "zammad": (Zammad, "22019"),
    "github": (GitHub, 1347),
    "chatwoot": (Chatwoot, 301),
}
TASK = """
description: Something is broken.
action: {call: create_ticket, done: "Filed as {{ result.reference }}."}
"""
every_recipe = pytest.mark.parametrize("recipe", sorted(path.stem for path in bundled.folder("recipes").glob("*.yaml")))


@pytest.fixture
async def system(recipe):
    async with RECIPES[recipe][0]() as system:
        yield system


@pytest.fixture
def bench(desk, recipe, system):
    calls = (bundled.folder("recipes") / f"{recipe}.yaml").read_text(encoding="utf-8")
    return desk(calls, system.environ, {"tasks/report.yaml": TASK})


@every_recipe
async def test_a_recipe_files_a_ticket_for_someone_without_an_email(bench, system, recipe):
    assert await bench.caller.probe() == []
    assert system.tickets == []
    assert (await bench.write("create_ticket")).result["reference"] == RECIPES[recipe][1]
    [ticket] = system.tickets
    assert all(text in jsonio.dumps(ticket) for text in bench.scope["request"].values())


@every_recipe
async def test_a_verified_person_can_come_back_with_long_and_awkward_text(bench, system):
    awkward = "@octocat\r\n\r\n```\n@team\r@all {{ x }} ${GITHUB_TOKEN} 退款 " * 3000
    bench.scope["user"] |= {"email": "ana@example.org", "name": "@ana\n@bo"}
    assert isinstance(await bench.write("create_ticket"), Done)
    bench.scope["request"] |= {"title": awkward, "summary": awkward, "transcript": awkward}
    getattr(system, "keys", {}).clear()
    assert isinstance(await bench.write("create_ticket"), Done)
    assert len(system.tickets) == 2
    assert any(b"ana@example.org" in write.body for write in system.writes)
    assert getattr(system, "notified", []) == []


@pytest.mark.parametrize("recipe", ["zendesk", "jira", "zammad", "github"])
async def test_a_ticket_whose_answer_was_lost_is_found_again(bench, system, recipe):
    await bench.caller.probe()  # Zendesk's token is fetched before the faults begin
    system.fail("drop", after_work=True, times=3)
    assert (await bench.write("create_ticket")).result["reference"] == RECIPES[recipe][1]
    assert len(system.tickets) == 1


@pytest.mark.parametrize("recipe", ["jira", "zammad", "github"])
async def test_a_search_that_lags_leaves_the_outcome_unknown(bench, system):
    system.search_lags = True
    system.fail("drop", after_work=True)
    assert isinstance(await bench.write("create_ticket"), Unknown)
    assert len(system.writes) == 1


@pytest.mark.parametrize("recipe", ["chatwoot"])
@pytest.mark.parametrize(
    ("faults", "outcome", "tickets"),
    [(["drop"], Done, 1), ([502] * 3, Failed, 0), ([None, 422], Failed, 0), ([None, "drop"], Unknown, 0)],
)
async def test_a_chatwoot_contact_is_safe_to_repeat_but_a_conversation_is_not(bench, system, faults, outcome, tickets):
    for fault in faults:
        system.fail(fault)
    assert isinstance(await bench.write("create_ticket"), outcome)
    assert len(system.tickets) == tickets
