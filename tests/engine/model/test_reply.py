import json
import random
import time
from decimal import Decimal

import pytest

from engine.model import Schema
from engine.model.reply import MAX_REPLY_CHARS, read_reply
from engine.model.wording import Unusable
from tasks import jsonio

STEP = Schema(
    {
        "type": "object",
        "properties": {"action": {"type": "string"}, "with_args": {"type": "object"}, "note": {"type": "string"}},
        "required": ["action"],
    },
    "step",
)
PAY = '{"action": "pay", "with_args": {"sum": 19.90}}'
WAIT = '{"action": "wait"}'


def step(**args):
    return {"action": "pay", "with_args": args}


def around(args):
    return f'{{"action": "pay", "with_args": {{{args}}}}}'


@pytest.mark.parametrize(
    "raw",
    [
        f"```json\n{PAY}\n```",
        f"Sure! I need {{the sum}} and {{date: ?}}.\n{PAY}\nThen {{more}}.",
        f'The look-up gave {{"found": true}}, so: {PAY}',
        f"<think>perhaps {WAIT} or {{</think>{PAY}",
        f"perhaps {WAIT}, or {{'action': no no</think>\n{PAY}",
        f"[THINK]{WAIT}[/THINK]{PAY}",
        f"<|channel|>analysis<|message|>{WAIT}<|end|><|channel|>final<|message|>{PAY}",
        f'<think mode="deep">{WAIT}</think>{PAY}',
        f"<|begin_of_thought|>{WAIT}<|end_of_thought|><|begin_of_solution|>{PAY}<|end_of_solution|>",
        f"<|START_THINKING|>{WAIT}<|END_THINKING|>{PAY}",
        f"<|channel>thought\n{WAIT}<channel|>{PAY}",
        f"analysisPerhaps {WAIT}assistantfinal{PAY}",
        PAY.replace("{", "｛").replace("}", "｝"),
        PAY.replace(" ", "\\n"),
        '{, "action" = "pay"; "with_args" => {"sum": 19.90,, <!-- euros -->}}',
        f"{PAY}\n{PAY}",
        f"[{PAY}]",
        f"<tool_call>{PAY}</tool_call>",
        f'{{"name": "step", "arguments": {PAY}}}',
        f'{{"reply": {json.dumps(PAY)}}}',
        f"{jsonio.dumps(STEP.json_schema)}\n{PAY}",
        json.dumps(PAY),
        f"```json\n{json.dumps(PAY)}\n```",
        PAY + "}",
        PAY.replace("{", "{{").replace("}", "}}"),
        "\ufeff" + PAY.replace(" ", "\u3000"),
        "{'action': 'pay', 'with_args': {'sum': 19.90,},}",
        "{action: pay, // now\n with_args: /* all */ {sum: 19.90}}",
        "{“action”：“pay”，“with_args”：{“sum”：19.90}}",
        '{"action": "pay" "with_args": {"sum": 19.90}}',
        '{"Action": "pay", "withArgs": {"sum": 19.90}}',
        '{"action": "pay", "with\\_args": {"sum": 19.90}}',
        '{"action": "pay", "with_args": "{\\"sum\\": 19.90}", "note": null}',
        '{"action": "pay", "action": "pay", "with_args": {"sum": 19.90}}',
    ],
)
def test_the_object_is_found_whatever_surrounds_it(raw):
    assert read_reply(raw, STEP) == step(sum=Decimal("19.90"))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"Press "Save", then "Close"."', 'Press "Save", then "Close".'),
        ('"Press "Save""', 'Press "Save"'),
        ('"a 27" screen"', 'a 27" screen'),
        ("'It's the owners' door'", "It's the owners' door"),
        ("“请点“保存”，再关闭”", "请点“保存”，再关闭"),
        ('"one\ntwo"', "one\ntwo"),
        (r'"E:\Mail\Old"', r"E:\Mail\Old"),
        (r'"it\'s"', "it's"),
        ('("a", "b")', ["a", "b"]),
        ('["a", "b"', ["a", "b"]),
        ('["a"\n"b"]', ["a", "b"]),
        (r'"\d+\.\d+"', r"\d+\.\d+"),
        ('"""one "two"\nthree"""', 'one "two"\nthree'),
        ("„offen“", "offen"),
        ('["a", ",", "v"]', ["a", ",", "v"]),
        ('"v"', "v"),
        ("30 // 30 days\n", 30),
        (r'"C:\Users\user"', r"C:\Users\user"),
        ("late delivery", "late delivery"),
        ("None", None),
        ("12_000", 12000),
        ("007", "007"),
        ("2031-05-06", "2031-05-06"),
        ("77-x9", "77-x9"),
    ],
)
def test_a_slip_with_one_meaning_is_read_as_meant(written, meant):
    assert read_reply(around(f'"v": {written}'), STEP) == step(v=meant)


@pytest.mark.parametrize(
    ("raw", "said"),
    [
        ("", "no JSON"),
        ("deny?</think>Sure.", "no JSON"),
        (f"<think>{PAY}</think>", "no JSON"),
        (f"<think>perhaps {PAY}", "reasoning never ended"),
        (f"{WAIT} {PAY}", "more than one"),
        (f"[{WAIT}, {PAY}]", "more than one"),
        (f'{PAY} or rather {{"action": 5}}', "more than one"),
        (around('"ok": true') + around('"ok": 1'), "more than one"),
        (PAY + '\n{"act', "cut off"),
        (f"[{PAY},", "cut off"),
        (f'{{"why": "I will not do this", "example": {PAY}}}', "required"),
        (f'{{"x": @, "action": "wait", "then": {PAY}}}', "broken"),
        (f'"action": "wait", "then": {PAY}}}', "brackets"),
        ('{"action": "pay", "with_args": {"id": 1}}, "sum": 5}}', "brackets"),
        ('{"action": "pay", "with_args": {"ids": [1}, "sum": 5}}', "brackets"),
        ('{"action": "pay, "note": "x"}', "quotation"),
        ('{"action": "pay", "note" "x"}', "broken"),
        ('{"action": "pay", "Action": "wait", "note": null}', "twice"),
        (around('"sum": 1, "sum": 2'), "twice"),
        (around('"sum"12,"id":3'), "broken"),
        (around('"sum": 1,250.75'), "broken"),
        (around('"sum": 2 * 3'), "broken"),
        (around('"sum": 10-3'), "not a JSON value"),
        (around('"sum": 12 EUR'), "broken"),
        (around('"sum": null or 5'), "broken"),
        (around('"ids": [[1, 2]'), "broken"),
        (around(r'"text": "\$5"'), "backslash"),
        (around('"sum": NaN'), "NaN"),
        (around('"sum": -Infinity'), "not a JSON value"),
        (around('"sum": 1e999999999'), "number"),
        *(
            (around(f'"v": {bare}'), "not a JSON value")
            for bare in ("...", "string", "no", "ture", "5k", "user_id", "+34600111222", "order.sum")
        ),
        *(
            (around(f'"v": {bare}\n'), "broken")
            for bare in ("v", "10 // 3", "Order #12", "C#", "Sorry, note: shut", "[1,000]")
        ),
        *((around(f'"v": "{text}"'), "backslash") for text in (r"\U0001F600", r"\u{1F600}", r"\u00e", r"\351")),
        *((f"{tag}perhaps {PAY}", "never ended") for tag in ("<|START_THINKING|>", "<inner_monologue>")),
        (around('"ids": [1, 2 /* ... */]'), "left out"),
        (around('"ids": [1, 2,\n// 40 more rows\n]'), "left out"),
        (around('"steps": ["Press "Save", "Close" next"]'), "broken"),
        (f'{WAIT}, {{"sum": 5}}', "more than one"),
        (f'{{"bad_example": {PAY}}}', "required"),
        (around('"text": "a" + "b"'), "broken"),
        (around(r'"path": "E:\Mail\new"'), "backslash"),
        (around(r'"text": "\ud83d"'), "half of a character"),
        (around('"v": ' + "[" * 40 + "]" * 40), "nested"),
        pytest.param(around(f'"v": "{"x" * MAX_REPLY_CHARS}"'), "longer", id="too long"),
    ],
)
def test_what_is_unclear_is_never_guessed_at(raw, said):
    with pytest.raises(Unusable, match=said):
        read_reply(raw, STEP)


PIECES = [
    "<think>",
    "</think>",
    "```",
    "{",
    "}",
    "[",
    "]",
    '"',
    "'",
    "“",
    "”",
    "\\",
    ",",
    ":",
    "，",
    "\n",
    " ",
    "//",
    "#",
]
PIECES += ["/*", "None", "a", "7", "退", "😀", "\u2028", "\0", WAIT]


def random_value(dice, depth=3):
    def text():
        return "".join(dice.choices(PIECES, k=dice.randrange(6)))

    def inner():
        return [random_value(dice, depth - 1) for _ in range(dice.randrange(4))]

    kinds = [text, text, lambda: dice.choice([True, None, -3, 10**30, Decimal("0.10"), Decimal("1.5E+40")])]
    kinds += [inner, lambda: {text(): value for value in inner()}] if depth else []
    return dice.choice(kinds)()


def test_underscores_escaped_as_in_markdown_are_read_in_values_too():
    assert read_reply(r'{"action": "pay", "with\_args": {"why": "wrong\_item"}}', STEP) == step(why="wrong_item")


def test_valid_json_is_never_altered():
    dice = random.Random(1)
    for _ in range(1_000):
        value = step(v=random_value(dice))
        raw = jsonio.dumps(value)
        assert jsonio.dumps(read_reply(raw, STEP)) == raw
        assert read_reply(f"<think>{WAIT}</think>Here:\n```json\n{raw}\n```", STEP) == value


def test_no_beginning_of_a_reply_is_taken_for_the_whole():
    dice = random.Random(2)
    for _ in range(150):
        raw = jsonio.dumps(step(v=random_value(dice)))
        for length in range(len(raw)):
            with pytest.raises(Unusable):
                read_reply(raw[:length], STEP)


def test_noise_is_refused_or_fits():
    dice = random.Random(3)
    for _ in range(3_000):
        try:
            value = read_reply("".join(dice.choices(PIECES, k=dice.randrange(12))), STEP)
        except Unusable:
            continue
        assert value == {"action": "wait"}


@pytest.mark.parametrize(
    ("start", "unit"),
    [("", unit) for unit in ("{", "[", "{a:", "{a:? ", "{}", "</think>", "{/*", "[ ", '"', '{"a":1}]')]
    + [('{"action": "', unit) for unit in ('a"b', '1" a', "\\u0041", "\\")]
    + [('{"action": ', unit) for unit in ("1", "1-", " ")]
    + [(WAIT, unit) for unit in (" ", "}", "\n")],
)
def test_a_runaway_reply_takes_linear_time(start, unit):
    def seconds(size):
        began = time.process_time()
        with pytest.raises(Unusable):
            read_reply(start + unit * (size // len(unit)) + "<think>", STEP)
        return time.process_time() - began

    assert seconds(40_000) < 40 * seconds(4_000) + 0.05
