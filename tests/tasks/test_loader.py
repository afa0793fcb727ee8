import shutil
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest

from tasks import bundled
from tasks.advice import advise
from tasks.loader import assemble, load_desk
from tasks.loader.files import DeskFiles
from tasks.loader.scripts import load_scripts
from tasks.problems import DeskError
from tasks.values import Value, read

DESK = {
    "desk.yaml": """\
name: Bikes
languages: [en, es]
timezone: Europe/Madrid
currency: EUR
hours: {mon-fri: 09:00-18:00}
burst_wait: 1.5 seconds
teams:
  support: {desk: "slack:C1"}
  finance: {desk: "slack:C2", approvers: ["slack:U1"]}
audiences:
  riders: {channels: [telegram]}
""",
    "calls.yaml": """\
connections:
  shop: {url: "${SHOP_URL}"}
calls:
  get_bike:
    connection: shop
    get: "/bikes/{{ id }}"
  repay:
    python: backend:repay
""",
    "backend.py": "def repay(bike, amount, note=''):\n    raise SystemExit\n",
    "tasks/repay.yaml": """\
description: Money back for a bike.
for: [riders]
examples:
  - pay me back
  - {input: B1 is flat, output: {bike_id: B1, reason: flat}}
fields:
  bike_id:
    type: code
    pattern: B[0-9]+
  reason:
    type: choice
    options: {flat: Flat, rusty: Rusty}
  amount:
    type: money
    default: "{{ bike.price }}"
look_up:
  bike:
    call: get_bike
    with: {id: "{{ bike_id }}"}
    owned_if: bike.owner == user.id
rules:
  - if: amount > 100 and reason == "flat"
    needs_approval: finance
action:
  call: repay
  with: {bike: "{{ bike_id }}", amount: "{{ amount }}"}
  done: {en: "Paid {{ result.id }}", es: Pagado}
""",
    "tasks/note.yaml": """\
description: A note.
output_schema:
  type: object
  required: [due]
  properties:
    due: {type: string, format: date}
examples:
  - input: by 1 May 2027
    output: {due: 2027-05-01}
""",
}


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path, DESK)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def edit(folder, old, new):
    """Replace `old` in the one file that has it."""
    [name] = [name for name, text in DESK.items() if old in text]
    (folder / name).write_text((folder / name).read_text("utf-8").replace(old, new, 1), "utf-8")


def problems(folder):
    with pytest.raises(DeskError) as caught:
        load_scripts(load_desk(folder))
    return [f"{each.file.name}:{each.line}: {each.message}" for each in caught.value.problems]


SLIPS = [
    # desk.yaml
    ("name: Bikes\n", "", "desk.yaml:1", "`name` is missing"),
    ("timezone:", "timezon:", "desk.yaml:3", "Did you mean `timezone`"),
    ("Europe/Madrid", "madrid", "desk.yaml:3", "Did you mean `Europe/Madrid`"),
    ("Europe/Madrid", "../x", "desk.yaml:3", "not a time zone"),
    ("Europe/Madrid", "GMT+1", "desk.yaml:3", "Name a region and city"),
    ("EUR", "euros", "desk.yaml:4", "not a currency"),
    ("[en, es]", "[en, spanish]", "desk.yaml:2", "not a language"),
    ("[en, es]", "en", "desk.yaml:2", "must be a list"),
    ("mon-fri", "weekdays", "desk.yaml:5", "not a day"),
    ("09:00-18:00", "9am-6pm", "desk.yaml:5", "24-hour clock"),
    ("18:00}", "18:00, fri: 09:00-14:00}", "desk.yaml:5", "overlaps"),
    ("09:00-18:00", "closed", "desk.yaml:5", "never at work"),
    ("1.5 seconds", "15", "desk.yaml:6", "a number and a unit"),
    ("burst_wait: 1.5 seconds", "holidays: [25/12/2027]", "desk.yaml:6", "2027-12-25"),
    ("burst_wait: 1.5 seconds", "holidays: [0]", "desk.yaml:6", "`0` is not a date"),
    ("burst_wait: 1.5 seconds", "holidays:\n-2027-12-25", "desk.yaml:7", "space after the dash"),
    ("[telegram]}", "[telegram]}\n  holidays: [2027-12-25]", "desk.yaml:12", "left margin"),
    ("burst_wait: 1.5 seconds", "limits: {rounds: 0}", "desk.yaml:6", "greater than 0"),
    ("burst_wait: 1.5 seconds", "documents: [resumee]", "desk.yaml:6", "Did you mean `resume`"),
    ("burst_wait: 1.5 seconds", "web: {hosts: [example.com/help]}", "desk.yaml:6", "only the host"),
    ("burst_wait: 1.5 seconds", "web: {search: example.com}", "desk.yaml:6", "start with http"),
    ("burst_wait: 1.5 seconds", "currency: USD", "desk.yaml:6", "already set on line 4"),
    ("slack:C1", "slack:#support", "desk.yaml:8", "not its name"),
    ("approvers:", "aprovers:", "desk.yaml:9", "Did you mean `approvers`"),
    ("[telegram]", "[telegarm]", "desk.yaml:11", "Did you mean `telegram`"),
    # YAML itself
    ("    type: code", "\ttype: code", "repay.yaml:8", "not tabs"),
    ('"{{ bike.price }}"', "{{ bike.price }}", "repay.yaml:15", "in quotes"),
    ('"{{ bike.price }}"', "{{ bike.price }} EUR", "repay.yaml:15", "in quotes"),
    ('"{{ bike.price }}"', "“{{ bike.price }}”", "repay.yaml:15", "straight quotes"),
    ("Money back for", "Money back: for", "repay.yaml:1", "colon in quotes"),
    ("B[0-9]+", "[A-Z][0-9]+", "repay.yaml:9", "in quotes"),
    ("B[0-9]+", '"B\\d+"', "repay.yaml:9", "single quotes"),
    ("for: [riders]", "for:[riders]", "repay.yaml:2", "space after the colon"),
    ("for: [riders]", "for：[riders]", "repay.yaml:2", "plain colon"),
    ("for: [riders]", "for: [riders", "repay.yaml:2", "bracket is closed"),
    ("es: Pagado", "es: Pagado, gracias", "repay.yaml:27", "comma"),
    ("- pay me back", "- refund please: it broke", "repay.yaml:4", "in quotes"),
    ("- pay me back", "-pay me back", "repay.yaml:4", "space after the dash"),
    ("- pay me back", '- "Broken" it was', "repay.yaml:4", "single quotes"),
    (", es: Pagado", "， es: Pagado", "repay.yaml:27", "plain comma"),
    ("es: Pagado", "es：Pagado", "repay.yaml:27", "plain colon"),
    ("flat: Flat, rusty", "flat: Flat rusty", "repay.yaml:12", "comma between the parts"),
    ("    needs_approval", "      needs_approval", "repay.yaml:23", "column 7, and line 22 in column 5"),
    ("es: Pagado}", "es: Pagado}\n  - if: amount > 5", "repay.yaml:28", "move it into the list"),
    ("rusty: Rusty}", "rusty: Rusty}\n    bent: Bent", "repay.yaml:13", "belongs under `options`"),
    ('bike: "{{ bike_id }}"', "bike: {bike_id}", "repay.yaml:26", '"{{ bike_id }}"'),
    # conditions and placeholders
    ("> 100", "> 1,000", "repay.yaml:22", "no separator for thousands"),
    ("> 100", "> 1.000", "repay.yaml:22", "either 1000 or 1."),
    ("> 100", "> 100 EUR", "repay.yaml:22", "no currency"),
    ("> 100", "=> 100", "repay.yaml:22", "Write >="),
    ("100 and", "100 AND", "repay.yaml:22", "small letters"),
    ('== "flat"', 'is "flat"', "repay.yaml:22", "Write =="),
    ('== "flat"', "== flat", "repay.yaml:22", 'in quotes: "flat"'),
    ("{{ result.id }}", "{result.id}", "repay.yaml:27", "two braces"),
    ("/bikes/{{ id }}", "/bikes/{id}", "calls.yaml:6", "two braces"),
    ("needs_approval: finance", "refuse: true", "repay.yaml:23", "the sentence that the person reads"),
    # tasks
    ("[riders]", "[rider]", "repay.yaml:2", "Did you mean `riders`"),
    ("reason: flat}", "reason: bent}", "repay.yaml:5", "Choose from: flat, rusty"),
    ("bike_id: B1", "bike_id: X1", "repay.yaml:5", "does not fit"),
    ("bike_id: B1", "bikeid: B1", "repay.yaml:5", "Did you mean `bike_id`"),
    ("B[0-9]+", "B[0-9+", "repay.yaml:9", "not a valid pattern"),
    ("type: choice", "type: choise", "repay.yaml:11", "Did you mean `choice`"),
    ("    options: {flat: Flat, rusty: Rusty}\n", "", "repay.yaml:10", "needs `options`"),
    ("type: money", "type: money\n    when: past", "repay.yaml:15", "type: date"),
    ("  amount:\n", "  user: {}\n  amount:\n", "repay.yaml:13", "already means something"),
    ("  amount:\n", "  my name: {}\n  amount:\n", "repay.yaml:13", "cannot be used in templates"),
    ("bike.price }}", "bike.price | mony }}", "repay.yaml:15", "Did you mean `money`"),
    ("bike.price }}", "bike.price }", "repay.yaml:15", "closed"),
    ('{id: "{{ bike_id }}"}', '{id: "{{ amount }}"}', "repay.yaml", "circle"),
    ('{id: "{{ bike_id }}"}', '{id: "{{ bikeid }}"}', "repay.yaml:19", "Did you mean `bike_id`"),
    ("call: get_bike", "call: get_bikes", "repay.yaml:18", "Did you mean `get_bike`"),
    ('get: "/bikes', 'post: "/bikes', "repay.yaml:18", "is a write"),
    ("    owned_if: bike.owner == user.id\n", "", "repay.yaml:17", "`public: true`"),
    ("user.id", "user.mail", "repay.yaml:20", "Did you mean `email`"),
    ("amount > 100", "amont > 100", "repay.yaml:22", "Did you mean `amount`"),
    ("amount > 100", "result.id", "repay.yaml:22", "exists only in"),
    ('== "flat"', '== "falt"', "repay.yaml:22", "Did you mean `flat`"),
    ("    needs_approval: finance\n", "", "repay.yaml:22", "exactly one of"),
    ("needs_approval: finance", "needs_approval: finanse", "repay.yaml:23", "Did you mean `finance`"),
    ("needs_approval: finance", "needs_approval: support", "repay.yaml:23", "`approvers`"),
    ("needs_approval: finance", "ask_again: amout", "repay.yaml:23", "Did you mean `amount`"),
    (', amount: "{{ amount }}"', "", "repay.yaml:26", "needs a value for `amount`"),
    ('amount: "{{ amount }}"', 'amount: "{{ amount }}", notes: x', "repay.yaml:26", "Did you mean `note`"),
    ("action:", "acton:", "repay.yaml:24", "Did you mean `action`"),
    ("action:", "reply: Hi\naction:", "repay.yaml:24", "cannot have both"),
    # schemas
    ("due: 2027-05-01", "due: soon", "note.yaml:9", "breaks `output_schema`"),
    ("type: string", "type: [string, null]", "note.yaml:6", '"null" (in quotes)'),
    ("format: date", "format: date, x-when: soon", "note.yaml:6", "`past` or `future`"),
    ("format: date", "format: date, x-title: Due", "note.yaml:6", "a map by language"),
    ("required:", "requierd:", "note.yaml:4", "Did you mean `required`"),
    ("{type: string, format: date}", "{$ref: 'http://schemas.invalid/a'}", "note.yaml:6", "Nothing is ever fetched"),
    ("{type: string, format: date}", "{$ref: '#/$defs/day'}", "note.yaml:6", "not in this schema"),
    ("  required: [due]", "  $ref: '#'", "note.yaml:2", "back to itself"),
    # calls.yaml
    ("connection: shop", "connection: shops", "calls.yaml:5", "Did you mean `shop`"),
    ("{{ id }}", "{{ id | nope }}", "calls.yaml:6", "no helper called `nope`"),
    ('{{ id }}"', '{{ id }}"\n    offer: {description: x, fields: {id: {}}}', "calls.yaml:7", "whose data"),
    (
        "  repay:\n    python",
        "  search: {connection: shop, get: /bikes, offer: {description: x, public: true}}\n  repay:\n    python",
        "calls.yaml:7",
        "already has an action called `search`",
    ),
    ("backend:repay", "backend:repey", "calls.yaml:8", "Did you mean `repay`"),
    ("backend:repay", "bakend:repay", "calls.yaml:8", "Did you mean `backend`"),
    ("python: backend", "pyton: backend", "calls.yaml:8", "Did you mean `python`"),
    ("def repay(", "def repay((", "calls.yaml:8", "cannot be read as Python"),
]


@pytest.mark.parametrize(("old", "new", "place", "advice"), SLIPS)
def test_one_slip_gives_one_problem_with_its_line_and_fix(folder, old, new, place, advice):
    edit(folder, old, new)
    [problem] = problems(folder)
    assert problem.startswith(f"{place}:")
    assert advice in problem


def test_every_problem_is_reported_at_once(folder):
    slips = [("EUR", "euros"), ("timezone:", "timezon:"), ("type: choice", "type: choise"), ("[riders]", "[rider]")]
    slips += [("amount > 100", "amont > 100"), ("description: Money", "about: Money"), ("required:", "requierd:")]
    for old, new in slips:
        edit(folder, old, new)
    places = {problem.partition(": ")[0] for problem in problems(folder)}
    assert places == {"desk.yaml:3", "desk.yaml:4", "note.yaml:4", *(f"repay.yaml:{line}" for line in (1, 2, 11, 22))}


def test_a_task_that_ends_in_nothing_is_refused(folder):
    write(folder, {"tasks/idle.yaml": "description: Nothing.\n"})
    assert "does nothing" in problems(folder)[0]


def test_values_stay_as_they_were_typed(folder):
    task = """\
title: 1.50
description: True
examples: [01234, no, 1_000, 18:00, 404]
fields:
  size: {type: choice, options: {yes: No, 1: 1e3, true: False}, default: 1}
look_up:
  bike: {call: get_bike, public: true, with: {id: [007, 0.10, 12, off, 2027-03-05, null]}}
reply: 0x1F
"""
    task = load_desk(write(folder, {"tasks/odd.yaml": task})).tasks["odd"]
    assert (task.title, task.description, task.reply) == ("1.50", "True", "0x1F")
    assert [example.input for example in task.examples] == ["01234", "no", "1_000", "18:00", "404"]
    assert task.fields["size"].options == {"yes": "No", "1": "1e3", "true": "False"}
    assert task.look_up["bike"].with_["id"] == ["007", Decimal("0.10"), 12, "off", "2027-03-05", None]


@pytest.mark.parametrize(
    ("written", "seconds"), [("0", 0), ("1.5 seconds", 1.5), ("250ms", 0.25), ("1 Hour 30 min", 5400)]
)
def test_durations_are_written_in_words(folder, written, seconds):
    edit(folder, "1.5 seconds", written)
    assert load_desk(folder).profile.burst_wait == timedelta(seconds=seconds)


def test_a_network_may_be_among_the_web_hosts(folder):
    edit(folder, "burst_wait: 1.5 seconds", 'web: {hosts: ["wiki.corp:8443", 10.2.0.0/16]}')
    assert load_desk(folder).profile.web.hosts == ["wiki.corp:8443", "10.2.0.0/16"]


def test_an_email_field_may_have_a_pattern(folder):
    task = "description: Invite.\nreply: Done\nfields: {to: {type: email, pattern: '.+@acme[.]example'}}\n"
    desk = load_desk(write(folder, {"tasks/invite.yaml": task}))
    field, context = desk.tasks["invite"].fields["to"], desk.profile.context(date(2027, 3, 10))
    assert read(field, "jo@other.example or jo@acme.example", context) == Value("jo@acme.example")


def test_files_saved_on_windows_load_the_same(folder, tmp_path_factory):
    files = {name.replace(".yaml", ".yml"): "\ufeff" + text.replace("\n", "\r\n") for name, text in DESK.items()}
    saved, clean = load_desk(write(tmp_path_factory.mktemp("windows"), files)), load_desk(folder)
    assert (saved.profile, saved.tasks, saved.calls) == (clean.profile, clean.tasks, clean.calls)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_as_the_cause(folder, encoding):
    write(folder, {"desk.yaml": "name: Café\n".encode(encoding)})
    [problem] = problems(folder)
    assert "UTF-8" in problem


def test_a_missing_desk_says_how_to_get_one(tmp_path):
    assert "frontdesk init" in problems(tmp_path / "nowhere")[0]
    assert "Rename desk.yaml.txt" in problems(write(tmp_path, {"desk.yaml.txt": "name: x"}))[0]


def test_aliases_and_merges_share_settings(folder):
    task = "description: x\nreply: x\nfields:\n  a: &day {type: date, when: past}\n  b: {<<: *day, when: future}\n"
    field = load_desk(write(folder, {"tasks/days.yaml": task})).tasks["days"].fields["b"]
    assert (field.type, field.when) == ("date", "future")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)), "500,000 values"),
        (f"a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 1000}]", "500,000 values"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200)), "50 levels"),
        ("a: &a [*a]", "Nothing above is marked"),
        ("a: " + "[" * 100_000, "nest"),
        ("#" * 5_000_001, "5 MB"),
        ("name: !!python/object/apply:os.getcwd []", "tags are not used"),
    ],
    ids=range(7),
)
def test_a_file_past_the_limits_is_refused(folder, text, cause):
    assert cause in "".join(problems(write(folder, {"desk.yaml": text})))


def test_two_versions_of_a_task_are_live_together(folder):
    write(folder, {"tasks/note.v1.yaml": DESK["tasks/note.yaml"]})
    assert "version 1 of `note`" in problems(folder)[0]
    edit(folder, "description: A note.", "description: A note.\nschema_version: 2")
    desk = load_desk(folder)
    assert list(desk.versions["note"]) == [1, 2]
    assert desk.tasks["note"].schema_version == 2


def test_bundled_document_tasks_are_offered_by_name_unless_the_desk_has_its_own(folder):
    edit(folder, "burst_wait: 1.5 seconds", "documents: [resume, summary]")
    tasks = load_desk(write(folder, {"tasks/summary.yaml": DESK["tasks/note.yaml"]})).tasks
    assert set(tasks) == {"repay", "note", "resume", "summary"}
    assert tasks["summary"].description == "A note."


def test_a_pipeline_must_name_tasks_that_exist(folder):
    write(folder, {"pipelines/p.yaml": "description: x\nsteps:\n  one:\n    task: notes\n"})
    [problem] = problems(folder)
    assert problem.startswith("p.yaml:4") and "`note`" in problem


def test_a_desk_rewords_sentences_and_adds_a_language(folder):
    built_in = load_desk(folder).wording
    edit(folder, "[en, es]", "[en, es, de]")
    files = {"wording/de.yaml": "ask_field: '{label}?'", "wording/es.yaml": "phrases: {thanks: [mil mercedes]}"}
    wording = load_desk(write(folder, files)).wording
    assert wording["de"]["ask_field"] == "{label}?"
    assert wording["de"]["button_confirm"] == "Confirm"
    assert wording["es"]["button_confirm"] == "Confirmar"
    assert wording["es"]["phrases"]["thanks"] == [*built_in["es"]["phrases"]["thanks"], "mil mercedes"]


@pytest.mark.parametrize(
    ("language", "text", "advice"),
    [
        ("en", "ask_feild: x", "Did you mean `ask_field`"),
        ("en", "ask_field: Your {lable}?", "Did you mean `label`"),
        ("en", "ask_field: Your {label.__class__}?", "has no placeholder"),
        ("en", "ask_field: Your {{ label }}?", "single braces"),
        ("en", "ask_field: Your {label?", "no partner"),
        ("en", "phrases: {thanks: ['ta (']}", "not a valid pattern"),
        ("fr", "ask_field: x", "Add it to `languages`"),
    ],
)
def test_a_slip_in_wording_is_reported(folder, language, text, advice):
    [problem] = problems(write(folder, {f"wording/{language}.yaml": text}))
    assert advice in problem


def test_a_regional_language_takes_the_desks_wording_for_its_base(folder):
    edit(folder, "[en, es]", "[en, es_MX]")
    write(folder, {"wording/es.yaml": "glad: Qué bien\nbye: Adiós", "wording/es_MX.yaml": "bye: Nos vemos"})
    wording = load_desk(folder).wording["es_MX"]
    assert (wording["glad"], wording["bye"]) == ("Qué bien", "Nos vemos")


def test_a_conversation_test_loads_with_its_lines(folder):
    script = """\
calls: {get_bike: null, repay: {fails: declined}}
steps:
  - say: 12
  - calls: {get_bike: {price: 9.90}}
  - wait: 2 days
  - staff: {press: Approve, as: "slack:U1"}
  - expect: {says: 9.90, writes: 0}
"""
    [script] = load_scripts(load_desk(write(folder, {"tests/paid.yaml": script})))
    assert (script.name, script.line_of(4)) == ("paid", 7)
    assert (script.calls["get_bike"].result, script.calls["repay"].fails) == (None, "declined")
    assert script.steps[1].calls["get_bike"].result == {"price": Decimal("9.90")}
    assert (script.steps[0].say, script.steps[4].expect.says) == ("12", ["9.90"])


@pytest.mark.parametrize(
    ("steps", "advice"),
    [
        ("[{say: hi}]", "checks nothing"),
        ("[{expect: {writes: 0}}]", "Put a `say` before it"),
        ("[{say: hi}, {expect: {}}]", "nothing to check"),
        ("[{say: hi, expect: {writes: 0}}]", "its own dash"),
        ("[{say: hi}, {expect: {write: 0}}]", "Did you mean `writes`"),
        ("[{say: hi}, {expect: {called: repey}}]", "Did you mean `repay`"),
        ("[{say: hi}, {expect: {card: {amout: 3}}}]", "Did you mean `amount`"),
    ],
)
def test_a_conversation_test_that_could_mislead_is_refused(folder, steps, advice):
    [problem] = problems(write(folder, {"tests/t.yaml": f"steps: {steps}"}))
    assert advice in problem


@pytest.mark.parametrize(
    ("head", "advice"),
    [
        ("at: 9", "24-hour clock"),
        ("today: 03/10/2027", "year-month-day"),
        ("language: spanish", "not a language"),
        ("calls: {get_bike: {price: 49,90}}", "A comma ends the value before `90`"),
    ],
)
def test_a_conversation_tests_setting_is_never_misread(folder, head, advice):
    [problem] = problems(write(folder, {"tests/t.yaml": f"{head}\nsteps: [{{say: hi}}, {{expect: {{writes: 0}}}}]"}))
    assert advice in problem


def test_days_and_times_need_no_leading_zeros(folder):
    script = "today: 2027/3/9\nat: 9:30\nsteps: [{say: hi}, {wait: 2 months}, {expect: {writes: 0}}]"
    [script] = load_scripts(load_desk(write(folder, {"tests/t.yaml": script})))
    assert (str(script.today), str(script.at), script.steps[1].wait.days) == ("2027-03-09", "09:30:00", 60)


@pytest.mark.parametrize("name", [*bundled.TEMPLATES, "documents"])
def test_the_bundled_desks_load(name):
    assert load_desk(bundled.folder(name)).tasks


def mangled(text, random):
    lines = text.split("\n")
    number = random.randrange(len(lines))
    key, colon, _ = lines[number].partition(":")
    junk = random.choice(["", "[]", "{}", "[[1]]", "{a: {b: 1}}", "true", "-1", "1.5", "x", "'{{'", "[null]", "''"])
    cut = random.randrange(len(lines[number]) + 1)
    lines[number] = random.choice(
        ["", f" {lines[number]}", lines[number][:cut] + lines[number][cut + 1 :], *[f"{key}{colon} {junk}"] * 4]
    )
    return "\n".join(lines)


def test_no_edit_gives_a_traceback(tmp_path):
    random = Random(1)
    shutil.copy(bundled.folder("documents") / "pipelines/research_report.yaml", tmp_path / "pipeline")
    files = DESK | {
        "pipelines/report.yaml": (tmp_path / "pipeline").read_text("utf-8"),
        "tests/t.yaml": "today: 2027-03-10\ncalls:\n  repay: {id: 1}\nsteps:\n- say: hi\n- expect:\n    says: x\n",
    }
    loaded = 0
    for _ in range(200):
        name = random.choice(list(files))
        with suppress(DeskError):
            load_scripts(load_desk(write(tmp_path, files | {name: mangled(files[name], random)})))
            loaded += 1
    assert 0 < loaded < 200


def test_an_example_is_held_to_the_formats_that_a_models_reply_is(folder):
    edit(folder, "format: date", "format: hostname")
    edit(folder, "{due: 2027-05-01}", "{due: not a host}")
    [problem] = problems(folder)
    assert problem.startswith("note.yaml:9") and "hostname" in problem


def test_a_format_that_is_checked_draws_no_warning(folder):
    edit(folder, "format: date", "format: duration")
    edit(folder, "{due: 2027-05-01}", "{due: P3D}")
    files = DeskFiles(folder)
    assert not [each for each in advise(files, assemble(files)) if "format" in each.message]
