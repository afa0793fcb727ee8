import re

import pytest

NOTES = "extract --desk desk --task call_notes"


def promises_in(body):
    return {
        "supplier": None,
        "promises": [{"what": what} for what in re.findall(r"lot-\d+", body["messages"][-1]["content"])],
    }


async def test_a_long_document_loses_its_furniture_and_none_of_its_content(frontdesk, model):
    pages = [
        f"Acme internal\nThey promised lot-{page}. {f'Item {page} was discussed at length. ' * 30}\nStatus: open\n"
        f"End of {page}\nPage {page} of 60\n"
        for page in range(60)
    ]
    model.will(promises_in)
    ran = await frontdesk(NOTES, stdin="\f".join(pages))
    assert [each["what"] for each in ran.line["data"]["promises"]] == [f"lot-{page}" for page in range(60)]
    sent = "".join(body["messages"][-1]["content"] for body in model.requests)
    assert len(model.requests) > 2
    assert (sent.count("Acme internal"), sent.count("of 60"), sent.count("Status: open")) == (1, 1, 60)


async def test_quoted_mail_is_dropped_only_where_the_original_is_there(frontdesk, model):
    thread = "> Only quoted: lot-99.\n"
    for number in range(12):
        quoted = "".join(f"> {line}\n" for line in thread.splitlines())
        thread = f"We will ship lot-{number}. {'More soon. ' * 30}\n\nBest regards,\nJo at Acme\n\n{quoted}\n"
    model.will(promises_in)
    ran = await frontdesk(NOTES, stdin=thread * 4)
    assert {each["what"] for each in ran.line["data"]["promises"]} == {f"lot-{n}" for n in [*range(12), 99]}
    assert (len(model.requests), model.prompt().count("Jo at Acme")) == (1, 1)


FILLER = "Then we spoke of other things. " * 600
SPECIFICATION = (
    "Oak parquet, 22 mm, oiled twice and laid herringbone over cork, with skirting to match on every wall. " * 2
)


@pytest.mark.parametrize(
    ("text", "content", "times"),
    [
        ("".join(f"Room {n}\n\n{SPECIFICATION}\n\n" for n in range(4)), SPECIFICATION.strip(), 4),
        ("".join(f"Invoice {n}\nStatus: paid\nPage {n} of 4\n" for n in range(4)), "Status: paid", 4),
        ("\f".join(f"Case {n}\n{'Rejected' if n == 5 else 'Approved'}\n" for n in range(9)), "Approved", 8),
        ("Can you ship by Friday?\n\nAnd the price?\n\n> Can you ship by Friday?\nYes.\n", "by Friday?", 2),
    ],
    ids=["a paragraph", "a labelled value", "a verdict", "a question that is answered"],
)
async def test_content_stays_however_often_it_is_repeated(frontdesk, model, text, content, times):
    model.will(promises_in)
    await frontdesk(NOTES, stdin=f"{text}\n\n{FILLER}")
    assert "".join(body["messages"][-1]["content"] for body in model.requests).count(content) == times


async def test_a_disclaimer_is_sent_once(frontdesk, model):
    model.will(promises_in)
    letters = "".join(f"Ship lot-{n}.\n\nThis email is confidential.\n\n© Acme\n\n" for n in range(5))
    await frontdesk(NOTES, stdin=letters + FILLER)
    sent = "".join(body["messages"][-1]["content"] for body in model.requests)
    assert (sent.count("lot-"), sent.count("confidential"), sent.count("©")) == (5, 1, 1)


async def test_what_no_part_gives_is_empty_or_left_out(frontdesk, model, write):
    schema = "{type: object, required: [tags], properties: {tags: {type: array}, remark: {type: string}}}"
    write("desk/tasks/call_notes.yaml", f"description: A call.\noutput_schema: {schema}")
    model.default = {"tags": None, "remark": None}
    assert (await frontdesk(NOTES, stdin=FILLER)).line["data"] == {"tags": []}


async def test_many_parts_are_joined_in_prompts_that_stay_short(frontdesk, model, write):
    write("desk/desk.yaml", "name: Buying\nlimits: {prompt_tokens: 1000}")
    model.default = lambda body: {"title": None, "summary": f"{len(model.requests)} {'oak ' * 200}", "keywords": []}
    assert "data" in (await frontdesk("extract --desk desk --task summary", stdin=FILLER * 4)).line
    assert max(len(body["messages"][-1]["content"]) for body in model.requests) < 5000


async def test_the_model_settles_only_what_the_parts_disagree_on(frontdesk, model):
    first, second = ({"title": None, "summary": f"About {word}.", "keywords": [word]} for word in ("oak", "elm"))
    model.will(first, second, {"summary": "About trees.", "keywords": []})
    ran = await frontdesk("extract --task summary", stdin=f"{'oak ' * 3000}\n\n{'elm ' * 3000}")
    assert ran.line["data"] == {"title": None, "summary": "About trees.", "keywords": ["oak", "elm"]}


async def test_a_text_past_the_limit_is_refused_not_cut(frontdesk, model):
    ran = await frontdesk(NOTES, stdin="a" * 1_000_001)
    assert ("1,000,000 characters" in ran.line["error"], model.requests) == (True, [])
