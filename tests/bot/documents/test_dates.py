"""The model quotes a date's words, and code works out the day. Today is Wednesday, 3 March 2027."""

import pytest

VISIT = """
description: Notes of a site visit.
output_schema:
  type: object
  properties:
    day: {type: [string, "null"], format: date}
    due: {type: [string, "null"], format: date, x-when: future}
    at: {type: [string, "null"], format: date-time}
"""


@pytest.fixture
def visit(frontdesk, model, write):
    write("desk/desk.yaml", "name: Buying\ntimezone: Europe/Madrid")
    write("desk/tasks/visit.yaml", VISIT)

    async def visit(text, *replies):
        model.will(*replies)
        model.default = replies[-1]
        return (await frontdesk("extract --desk desk --task visit --date 2027-03-03", stdin=text)).line

    return visit


@pytest.mark.parametrize(
    ("name", "words", "meant"),
    [
        ("day", "tomorrow", "2027-03-04"),
        ("day", "明天", "2027-03-04"),
        ("day", "in 2 weeks", "2027-03-17"),
        ("day", "by Friday", "2027-03-05"),
        ("day", "Jan 5", "2027-01-05"),
        ("day", "30 September", "2026-09-30"),
        ("due", "30 September", "2027-09-30"),
        ("at", "tomorrow 15:30", "2027-03-04T15:30:00+01:00"),
        ("at", "4 May 2027 9:00", "2027-05-04T09:00:00+02:00"),
        ("at", "2027-05-04T09:00:00Z", "2027-05-04T09:00:00Z"),
    ],
)
async def test_code_resolves_the_texts_words(visit, name, words, meant):
    assert (await visit(f"We will see: {words}", {name: words}))["data"] == {name: meant}


async def test_words_count_from_the_day_on_which_the_text_says_it_was_written(visit):
    line = await visit("Visit of 9 February 2026. Fix it by Friday.", {"due": "by Friday (as of 2026-02-09)"})
    assert line["data"] == {"due": "2026-02-13"}


@pytest.mark.parametrize(("words", "day"), [("Friday", "2027-02-26"), ("03/04/2027", "2027-04-03")])
async def test_an_ambiguous_date_goes_back_with_its_readings(visit, model, words, day):
    line = await visit(f"Seen on {words}", {"day": words}, {"day": day})
    assert day in model.requests[1]["messages"][-1]["content"]
    assert line["data"] == {"day": day}


@pytest.mark.parametrize(
    ("text", "written", "meant"),
    [
        ("on 12 March", "2023-03-12", "2027-03-12"),
        ("am 12. März", "2023-03-12", "2027-03-12"),
        ("le 12 mars 2019", "2019-03-12", "2019-03-12"),
        ("March 2021\nfrom the 12th to the 14th", "2021-03-12", "2021-03-12"),
    ],
)
async def test_a_models_year_counts_only_if_the_text_gives_it(visit, text, written, meant):
    assert (await visit(text, {"day": written}))["data"] == {"day": meant}


@pytest.mark.parametrize("given", ["2027-03-06", "next Monday", "tomorrow (as of 2025-11-04)", "2027-02-30"])
async def test_a_date_that_the_text_does_not_give_never_comes_out(visit, given):
    assert "data" not in await visit("They bring 6 bolts tomorrow", {"day": given})


async def test_a_date_field_is_read_the_same_way(frontdesk, model, write):
    write("desk/tasks/leave.yaml", "description: Leave.\nfields: {start: {type: date}}\nreply: Noted.")
    model.will({"start": "30 December"})
    for with_model in True, False:
        command = "extract --desk desk --task leave --date 2027-07-20"
        ran = await frontdesk(command, stdin="Off from 30 December", with_model=with_model)
        assert ran.line["data"] == {"start": "2027-12-30"}
