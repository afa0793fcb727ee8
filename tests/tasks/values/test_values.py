import cProfile
import re
from datetime import date, datetime
from decimal import Decimal

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks.task import Field
from tasks.values import (
    MAX_TEXT_CHARS,
    Ambiguous,
    Context,
    Invalid,
    Value,
    accept,
    exactly,
    find,
    json_schema,
    read,
    show,
    traces,
    typed,
)

WEDNESDAY = date(2027, 3, 10)
DESK = Context(WEDNESDAY, "EUR", "en")

MONEY = Field(type="money")
DAY = Field(type="date")
PAST = Field(type="date", when="past")
FUTURE = Field(type="date", when="future")
ORDER = Field(type="code", pattern="[A-Z]-[0-9]{4}", label="Order")
SEATS = Field(type="integer", label={"en": "Seats", "es": "Plazas"}, min=1, max=500)
YES_NO = Field(type="yes_no")
EMAIL = Field(type="email")
REASON = Field(
    type="choice",
    options={
        "damaged": {"en": "Arrived damaged", "zh": "商品损坏", "es": "Llegó dañado"},
        "wrong_item": {"en": "Wrong item or size", "zh": "商品或尺码不对", "es": "Artículo o talla incorrectos"},
        "unwanted": {"en": "Changed my mind", "zh": "不想要了", "es": "Ya no lo quiero"},
    },
    synonyms={"damaged": ["broken"]},
)
REFUND = {"order": ORDER, "reason": REASON, "amount": MONEY, "arrived": PAST}
EVERY_TYPE = {**REFUND, "seats": SEATS, "gift": YES_NO, "email": EMAIL, "weight": Field(type="number")}

UNREADABLE = Invalid("unreadable")


def assert_reads(field, expected, context=DESK):
    """`expected` maps words, with `|` between alternatives, to a reading or to a stored value."""
    wanted = {
        words.strip(): reading if isinstance(reading, Ambiguous | Invalid) else Value(reading)
        for listed, reading in expected.items()
        for words in listed.split("|")
    }
    assert {words: read(field, words, context) for words in wanted} == wanted


def found(fields, message, expecting=None):
    readings = find(fields, message, DESK, expecting)
    return {name: reading.stored if isinstance(reading, Value) else reading for name, reading in readings.items()}


def test_money_is_read_in_any_notation():
    assert_reads(
        MONEY,
        {
            "1.234,50 EUR | 1,234.50 | 1 234,50 | 1'234.50 | €1234.5 | １２３４．５０欧元": "1234.50",
            """两百五 | 二百五十 | two hundred and fifty
            | doscientos cincuenta euros | EUR250 | it was 250, I think""": "250.00",
            "20 euros 50 | veinte con cincuenta | twenty point five | 20€50 | 20 euros and 50 cents": "20.50",
            "1.5k | 一千五 | mil quinientos | fifteen hundred | 1,500": "1500.00",
            "两百零五": "205.00",
            "1万2 | 1.2万": "12000.00",
        },
    )


def test_money_that_will_not_do_says_why():
    assert_reads(
        MONEY,
        {
            """$50 | 50块 | 50 USD | fifty pounds | 50 in dollars
            | 50 Swiss francs | 50p | ₡50 | I paid 80 EUR, refund $20""": Invalid("foreign_currency"),
            "0 | -5 | €-5 | -€5 | minus five | 负五": Invalid("not_positive"),
            "9" * 24 + "亿": UNREADABLE,
            "12.3456 | 0.001": Invalid("too_precise"),
            "a few hundred euros | 一百多 | twelve fifty | 20-30 EUR | 1e5 | 50 zorkmids | 49 90": UNREADABLE,
        },
    )


def test_a_sign_is_the_desks_currency_if_it_can_be():
    dollars = Context(WEDNESDAY, "USD", "en")
    assert_reads(MONEY, {"$50 | 50 bucks": "50.00", "C$50 | $50 CAD | €50": Invalid("foreign_currency")}, dollars)
    assert_reads(MONEY, {"二十块五 | 20块5毛 | ¥20.5": "20.50"}, Context(WEDNESDAY, "CNY", "zh"))
    assert_reads(MONEY, {"¥500": "500", "500.5": Invalid("too_precise")}, Context(WEDNESDAY, "JPY", "en"))


def test_an_unclear_amount_gets_a_question():
    assert_reads(MONEY, {"1.234": Ambiguous(("1234.00", "1.23")), "20 or 30 EUR": Ambiguous(("20.00", "30.00"))})
    assert_reads(MONEY, {"1,234": Ambiguous(("1234.00", "1.23"))}, Context(WEDNESDAY, "EUR", "es"))


def test_digits_of_something_else_are_never_an_amount():
    others = """A-1001 | order no. 1001 | 订单号1001 | #55 | 5 March | 03/02 | 3 days ago
        | at 12:30 | 5 pm | in 2019 | 20% | 20 percent
        | +34 600123456 | 600 123 456 | Calle Mayor 5, 2A, 28013 Madrid | 10 Downing Street
        | 建国路88号 | flat 3 | just one | only once"""
    assert_reads(MONEY, {others: UNREADABLE})


def test_dates_are_counted_from_the_day_of_the_message():
    assert_reads(
        DAY,
        {
            """last Friday | 上周五 | el viernes pasado | Friday last week | five days ago
            | hace 5 días | 五天前 | 2027-03-05 | 5 March
            | March 5th, 2027 | 5-Mar-27 | el cinco de marzo | 三月五号
            | 2027年3月5日 | Friday the 5th | 这个月5号""": "2027-03-05",
            "the day before yesterday | anteayer | 前天 | 本周一": "2027-03-08",
            "yesterday | not today, Tuesday this week | ayer por la mañana | 昨晚": "2027-03-09",
            "this Friday | pasado mañana | in 2 days | 后天": "2027-03-12",
            "下周五 | a week from Friday | el viernes de la semana que viene | 19/03": "2027-03-19",
            "by the end of the month | 月底 | a fin de mes | within 3 weeks | 21天内": "2027-03-31",
            "end of next month | end of April | 4月底 | 下个月底 | fin de abril": "2027-04-30",
            "end of February 2028 | 2028年2月底 | 明年2月底": "2028-02-29",
            """last week | March 2027 | 31/02/2027 | 2-3 days ago
            | the Friday before last | the third time | the last Friday of February""": UNREADABLE,
        },
    )


def test_an_unclear_date_gets_a_question():
    assert_reads(
        DAY,
        {
            "03/02": Ambiguous(("2027-02-03", "2027-03-02")),
            "Friday | 周五": Ambiguous(("2027-03-05", "2027-03-12")),
            "next Friday": Ambiguous(("2027-03-12", "2027-03-19")),
            "14 November": Ambiguous(("2026-11-14", "2027-11-14")),
            "Thursday 5 March": Ambiguous(("2027-03-05", "2027-03-04")),
        },
    )


def test_since_looks_back_unless_it_gives_a_reason():
    assert_reads(
        DAY,
        {
            "jammed since Friday | since the 5th, I think | since Friday and still now | 周五以来": "2027-03-05",
            "since 14 November": "2026-11-14",
            "since Friday is a holiday": Ambiguous(("2027-03-05", "2027-03-12")),
        },
    )


def test_when_settles_a_weekday_or_year():
    assert_reads(PAST, {"Friday | the 5th": "2027-03-05", "14 Nov": "2026-11-14", "tomorrow": Invalid("not_past")})
    assert_reads(FUTURE, {"Friday": "2027-03-12", "5 Jan": "2028-01-05", "ayer": Invalid("not_future")})


def test_a_code_is_spelt_as_its_pattern_has_it():
    assert_reads(
        ORDER,
        {
            "a-1002 | 我的订单Ａ－１００２到哪了 | A1002 | a 1002 | A – 1002 | it's #A_1002.": "A-1002",
            "1002 | A-10022 | XA-1002 | I want a 1000 EUR refund | a-1002@example.com": UNREADABLE,
            "A-1001 and A-1002 | A-1001/A-1002 | A-1001, no A-1002": Ambiguous(("A-1001", "A-1002")),
        },
    )
    assert_reads(Field(type="code", pattern=r"^\d{4}-\d{4}$"), {"12345678 | it is 1234 5678": "1234-5678"})
    assert_reads(Field(type="code", pattern=r"INC\d+"), {"inc 123 | inc-123 | INC123 5 days ago": "INC123"})
    assert_reads(Field(type="code", pattern=r"\d{1,3}-\d{1,3}"), {"1234": UNREADABLE})
    assert_reads(Field(type="code", pattern="[A-Z0-9]{6}"), {"please refund abc123": "ABC123"})


def test_a_correction_leaves_the_value_that_was_meant():
    codes = """not A-1001, A-1002 | A-1002 instead of A-1001 | A-1001, sorry, A-1002
    | no es A-1001, es A-1002 | 不是A-1001是A-1002"""
    assert_reads(ORDER, {codes: "A-1002", "not A-1001": UNREADABLE})
    assert_reads(
        MONEY,
        {
            """not 30, 20 | 20 instead of 30 | change 30 to 20
    | 20 of the 30 EUR | 20 en vez de 30 | 30改成20""": "20.00"
        },
    )
    assert found(REFUND, "20, not 30 EUR") == {"amount": "20.00"}


def test_a_choice_is_picked_by_label_synonym_or_position():
    assert_reads(
        REASON,
        {
            "damaged | 1 | está dañada | no, it's broken | 损坏了": "damaged",
            "wrong_item | the second one | 第二个 | not damaged, wrong size | 尺码不对": "wrong_item",
            "I changed my mind | la tercera | no lo quiero | 我不想要": "unwanted",
            """it's not damaged | it didn't arrive broken | 没有损坏 | no llegó dañado
            | it arrived late | 我想要退款 | 7""": UNREADABLE,
            "damaged and the wrong size": Ambiguous(("damaged", "wrong_item")),
        },
    )
    sizes = Field(type="choice", options={"2": "2", "4": "4", "6": "6"})
    assert_reads(sizes, {"2 | size 2": "2", "3": UNREADABLE})


def test_the_other_types_are_read():
    assert_reads(YES_NO, {"true | yes it is | sí, claro | 是的": True, "False | no thanks | 没有": False})
    assert_reads(YES_NO, {"no idea | not sure | no sé | 不知道 | si llega hoy": UNREADABLE})
    assert_reads(SEATS, {"3 | three of us | 三个 | I'd like to order 3": 3, "2.5": Invalid("too_precise")})
    assert_reads(SEATS, {"0": Invalid("too_low"), "1,000": Invalid("too_high"), "it's for order 1001": UNREADABLE})
    assert_reads(Field(type="number", label="Size"), {"2,50 | 2.5kg | size 2.5 | two and a half": "2.5"})
    assert_reads(
        EMAIL, {"ana@Example.COM. | 邮箱是ａｎａ＠example.com谢谢": "ana@example.com", "ana@example": UNREADABLE}
    )


def test_text_is_trimmed_and_limited():
    assert read(Field(), "  Gran Vía 10\n", DESK) == Value("Gran Vía 10")
    assert read(Field(), "x" * (MAX_TEXT_CHARS + 1), DESK) == Invalid("too_long")
    assert_reads(Field(pattern=r"\d{5}"), {"２８０１３": "28013", "Madrid | ": UNREADABLE})


def test_exactly_takes_only_a_message_that_is_nothing_but_the_value():
    assert exactly(ORDER, "it's a-1001, thanks", DESK) == Value("A-1001")
    assert exactly(MONEY, "$5", DESK) == Invalid("foreign_currency")
    assert exactly(REASON, "2", DESK) == Value("wrong_item")
    more = [
        (ORDER, "where is A-1001"),
        (MONEY, "20?"),
        (YES_NO, "yes but later"),
        (REASON, "not damaged"),
        (Field(), "x"),
    ]
    assert [exactly(field, message, DESK) for field, message in more] == [None] * len(more)


@pytest.mark.parametrize(
    ("message", "values"),
    [
        ("sorry just 20, only the lid broke", {"amount": "20.00"}),
        ("yes but only 20 EUR", {"amount": "20.00"}),
        ("只退20就行", {"amount": "20.00"}),
        ("refund A-1001 for 20", {"order": "A-1001", "amount": "20.00"}),
        (
            "reembolso de 1.234,50 EUR del A-1003, llegó dañado",
            {"order": "A-1003", "amount": "1234.50", "reason": "damaged"},
        ),
        ("my order\nA-1001\ncame 3 days ago", {"order": "A-1001", "arrived": "2027-03-07"}),
        ("on March 5 200 EUR went missing", {"arrived": "2027-03-05", "amount": "200.00"}),
        ("2 of the cups broke", {}),
        ("I ordered 3 but got only 2", {}),
        ("there's only 2 in the box", {}),
        ("what's wrong with my order", {}),
        ("sí, pero es el 3B", {}),
        ("20", {}),
    ],
)
def test_free_text_gives_only_what_it_plainly_says(message, values):
    assert found(REFUND, message) == values


def test_the_field_just_asked_needs_no_cue():
    assert found(REFUND, "20, it's A-1001", expecting="amount") == {"amount": "20.00", "order": "A-1001"}
    assert found(REFUND, "2", expecting="reason") == {"reason": "wrong_item"}
    assert found(EVERY_TYPE, "yes, 20 EUR", expecting="gift") == {"gift": True, "amount": "20.00"}


def test_no_words_serve_two_fields():
    trip = {
        "start": FUTURE,
        "end": FUTURE,
        "seats": SEATS,
        "budget": MONEY,
        "ref": Field(type="code", pattern=r"\d{4}"),
    }
    days = {"start": "2027-05-03", "end": "2027-05-07"}
    assert found(trip, "4 seats from 3 to 7 May 2027, 1500 EUR") == {**days, "seats": 4, "budget": "1500.00"}
    assert found(trip, "5月3日到7日") == found(trip, "del 3 al 7 de mayo") == days
    assert found(trip, "the end is 7 May") == {"end": "2027-05-07"}
    assert found(trip, "just 4, on 7 May") == {}


@pytest.mark.parametrize("words", ["5月3号入住，5月7号退房", "5月3号入住5月7号退房", "退房5月7号，入住5月3号"])
def test_a_label_names_the_date_in_its_own_clause(words):
    stay = {
        "start": Field(type="date", when="future", label="入住"),
        "end": Field(type="date", when="future", label="退房"),
    }
    assert found(stay, words) == {"start": "2027-05-03", "end": "2027-05-07"}


def test_a_value_is_traced_to_the_persons_words():
    said = [(text, DESK) for text in ("a1001 came 3 days ago, 2 cups broke", "两百五, or 1.234, or $50")]
    assert traces(ORDER, "A-1001", said) == Value("A-1001")
    assert traces(PAST, "2027-03-07", said) == Value("2027-03-07")
    assert traces(MONEY, "250", said) == Value("250.00")
    assert traces(MONEY, "1234.00", said) == Ambiguous(("1234.00", "1.23"))
    assert traces(MONEY, "50.00", said) == Invalid("foreign_currency")
    assert [traces(MONEY, invented, said) for invented in ("1001.00", "3.00", "2.00", "99.00")] == [None] * 4
    assert (traces(Field(), "Cups broke", said), traces(Field(), "plates broke", said)) == (Value("Cups broke"), None)


def test_a_programs_value_is_not_ambiguous():
    assert accept(Field(type="number"), Decimal("1.234"), DESK) == Value("1.234")
    assert accept(MONEY, Decimal("49.9"), DESK) == accept(MONEY, "49.900", DESK) == Value("49.90")
    assert accept(MONEY, Decimal("1.234"), DESK) == Invalid("too_precise")
    assert (
        accept(DAY, datetime(2027, 3, 5, 9), DESK) == accept(DAY, "2027-03-05T09:00:00Z", DESK) == Value("2027-03-05")
    )
    assert accept(YES_NO, False, DESK) == Value(False)
    assert {accept(MONEY, odd, DESK) for odd in (None, True, [1], Decimal("NaN"))} == {UNREADABLE}


def test_values_are_shown_in_the_persons_language():
    spanish = Context(WEDNESDAY, "EUR", "es")
    shown = [
        show(*value, spanish)
        for value in [(MONEY, "1234.50"), (DAY, "2027-03-05"), (REASON, "damaged"), (YES_NO, True)]
    ]
    assert shown == ["1.234,50\xa0€", "viernes, 5 de marzo de 2027", "Llegó dañado", "Sí"]
    assert (typed(MONEY, "20.50"), typed(DAY, "2027-03-10")) == (Decimal("20.50"), WEDNESDAY)


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
languages = st.sampled_from(["en", "es", "zh"])
FRAGMENTS = re.split(
    r"\s+",
    """0 5 20 1.234 1,5 2027 99999999999999999999 03/02 A-1001 - . , / : € $ k 万 百 两 点 块 月 年 号 周五
    前 不是 hundred and point million May Friday last days years ago in not just de con mil
    broken yes a@b.co ² ٣ İ x""",
)
messages = st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(FRAGMENTS), max_size=9))
SCHEMA = jsonschema.Draft202012Validator(json_schema(EVERY_TYPE) | {"required": []})


@seeded
@given(messages, st.sampled_from(list(EVERY_TYPE)))
def test_whatever_is_read_fits_the_schema_and_can_be_traced(message, name):
    field = EVERY_TYPE[name]
    SCHEMA.validate(
        {key: one.stored for key, one in find(EVERY_TYPE, message, DESK, name).items() if isinstance(one, Value)}
    )
    exactly(field, message, DESK)
    if isinstance(reading := read(field, message, DESK), Value):
        assert accept(field, reading.stored, DESK) == reading
        assert field is REASON or traces(field, reading.stored, [(message, DESK)]) == reading


@seeded
@given(st.decimals("0.01", "99999999", places=2), st.dates(date(1900, 1, 1), date(2199, 12, 31)), languages)
def test_what_is_shown_reads_back(amount, day, language):
    context = Context(WEDNESDAY, "EUR", language)
    for field, stored in ((MONEY, f"{amount:.2f}"), (DAY, day.isoformat())):
        assert read(field, show(field, stored, context), context) == Value(stored)


@pytest.mark.parametrize(
    "unit", ["1", "1 ", "1,", "one ", "万", "一", "A-", "A-1001 ", "a@", "not broken ", "5 May ", "€1"]
)
def test_the_work_on_a_long_repetitive_text_grows_no_faster_than_the_text(unit):
    fields = EVERY_TYPE | {"serial": Field(type="code", pattern="[A-Z0-9]+(-[A-Z0-9]+)*X")}

    def calls(repeats):
        with cProfile.Profile() as profile:
            find(fields, unit * repeats, DESK)
        return sum(entry.callcount for entry in profile.getstats())

    calls(1)  # the word lists are loaded once
    assert calls(400) < 5 * calls(100)
