from datetime import date
from decimal import Decimal
from urllib.parse import quote

import pytest

from tasks.expressions import ExpressionError, condition_names, fill, holds, names, render

SCOPE = {
    "order": {
        "items": [{"name": "Lid", "price": Decimal("0.10")}, {"name": "Pot", "price": Decimal("0.20")}],
        "total": "49.90",
        "refunded": "0.00",
        "delivered_on": "2027-03-05",
        "placed_at": "2027-03-09T23:30:00Z",
        "note": None,
    },
    "amount": Decimal("49.90"),
    "gift": True,
    "date": date(2027, 3, 5),
    "today": date(2027, 3, 10),
    "user": {"id": "telegram:42"},
    "_language": "en",
    "_currency": "EUR",
    "_timezone": "Europe/Madrid",
}


@pytest.mark.parametrize(
    "condition",
    [
        "missing",
        "not missing",
        "missing == 1",
        "missing != 1",
        "missing is none",
        "missing in []",
        "1 in [1, missing]",
        "{'a': missing}",
        "missing or true",
        "true and missing",
        "order.missing == user.missing",
        "order['missing'] > 1",
        "order.note.deeper",
        "order.keys",
        "order.items[5]",
        "[] | first",
        "order.items | map(attribute='missing') | list",
        "order.items | selectattr('missing') | list",
        "amount | default(missing)",
    ],
)
def test_an_undefined_value_never_counts_as_false(condition):
    with pytest.raises(ExpressionError):
        holds(condition, SCOPE)


@pytest.mark.parametrize(
    "condition",
    [
        "missing is not defined",
        "order.missing.deeper is undefined",
        "order.missing | default(3) == 3",
        "not (user.account is defined and user.account == 'x')",
        "order.note is none",
        "not order.items | selectattr('price', '>', 5)",
        "user.id.upper().startswith('TELEGRAM') and date(date).endswith('2027')",
        "0.1 + 0.2 == 0.3",
        "amount == 49.90 and amount * 1.1 == 54.89",
        "1 / 10 * 3 == 0.3",
        "order.items | sum(attribute='price') == 0.3",
        "order.items | length == 2",
        "order.refunded == 0 and order.total == amount and amount + order.refunded < 50",
        "'9.00' < '10.00'",
        "'007' != 7",
        "order.delivered_on == date and order.delivered_on < today and date in ['2027-03-05']",
        "today - order.delivered_on == 5 and order.delivered_on + 5 == today",
        "days_since(order.delivered_on) == 5 and date | days_until == -5",
        "days_since(order.placed_at) == 0",  # already the 10th in Madrid
        "0 < amount <= 49.90 and not 0 < amount < 10",
        "min(amount, 20) == 20 and 2.345 | round(2) == 2.35",
    ],
)
def test_conditions_are_exact_and_read_what_services_send(condition):
    assert holds(condition, SCOPE) is True


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("today == 'yesterday'", "a date such as 2027-03-05"),
        ("order.note > 3", "cannot compare an empty value with a number"),
        ("gift == 'yes'", "true or false"),
        ("order.total + order.refunded", "digits as text"),
        ("amount / 0", "divide by zero"),
        ("'abc' | int", "a number is needed"),
        ("amount = 3", "=="),
        ("amount > 1 && gift", "Write `and`"),
        ("amount > €5", "bare number"),
        ("user.id == “x”", "straight quotes"),
        ("{{ amount > 3 }}", "without {{ }}"),
        ("dayssince(date) > 3", "Did you mean `days_since`"),
        ("amount is defind", "Did you mean `defined`"),
        ("amount >", "missing at the end"),
    ],
)
def test_a_mistake_names_its_cause(condition, cause):
    with pytest.raises(ExpressionError) as caught:
        holds(condition, SCOPE)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "template",
    [
        "{{ amount.__class__ }}",
        "{{ order.items.append(1) }}",
        "{{ order.items[0].name * 1000000000 }}",
        "{% include 'desk.yaml' %}",
        "{{ order.items[0].name.upper }}",
    ],
)
def test_a_template_cannot_reach_outside_or_change_its_scope(template):
    with pytest.raises(ExpressionError):
        fill(template, SCOPE)
    assert len(SCOPE["order"]["items"]) == 2


def test_one_whole_placeholder_keeps_its_type():
    tree = {"a": "{{ amount }}", "b": ["{{ gift }}", 3], "c": "{{ order.note }}", "d": "{{ amount }} {{ date }}"}
    assert fill(tree, SCOPE) == {"a": Decimal("49.90"), "b": [True, 3], "c": None, "d": "49.90 2027-03-05"}


def test_a_list_made_by_a_filter_is_a_list():
    assert fill("{{ order.items | map(attribute='name') }}", SCOPE) == ["Lid", "Pot"]


def test_inserted_text_is_never_expanded():
    scope = SCOPE | {"said": "{{ user.id }} {% if 1 %}"}
    assert fill("{{ said }}", scope) == render("{{ said }}", scope) == "{{ user.id }} {% if 1 %}"


def test_escaping_applies_to_values_and_not_to_the_template():
    scope = {"id": "a/b?c"}
    assert fill("/orders/{{ id }}", scope, lambda text: quote(text, safe="")) == "/orders/a%2Fb%3Fc"
    assert fill("{{ id }}", scope, lambda text: quote(text, safe="")) == "a%2Fb%3Fc"


@pytest.mark.parametrize(
    ("currency", "amount", "units"), [("EUR", "1234.50", 123450), ("JPY", "500", 500), ("KWD", "1.234", 1234)]
)
def test_cents_follow_the_currency(currency, amount, units):
    scope = {"amount": Decimal(amount), "_currency": currency}
    assert fill("{{ amount | cents }}", scope) == units
    assert fill("{{ amount | cents | from_cents }}", scope) == Decimal(amount)


@pytest.mark.parametrize(
    ("template", "language", "text"),
    [
        ("{{ amount | money }}", "en", "€49.90"),
        ("{{ money(order.total) }}", "es", "49,90\xa0€"),
        ("{{ amount }}", "es", "49,90"),
        ("{{ date }}", "es", "5 de marzo de 2027"),
        ("{{ order.delivered_on | date }}", "zh", "2027年3月5日"),
        ("{{ date | iso }}", "zh", "2027-03-05"),
        ("[{{ order.note }}{{ 'x' if not gift }}]", "en", "[]"),
        ("{{ 'a\n  b' | one_line }} {{ 'abcdefgh' | truncate(5) }}", "en", "a b abcd…"),
        ("{{ '<b>&' | html }}", "en", "&lt;b&gt;&amp;"),
        ("{{ 'a' | pick({'a': {'en': 'one', 'es': 'uno'}}) }} {{ 'z' | pick({'a': 1}, 'other') }}", "es", "uno other"),
        ("{% for item in order.items %}{{ loop.index }}{{ item.name }}{% endfor %}", "en", "1Lid2Pot"),
    ],
)
def test_people_read_values_in_their_language(template, language, text):
    assert text in render(template, SCOPE | {"_language": language})


def test_names_leave_out_helpers_and_a_templates_own_variables():
    tree = {"a": ["{{ money(order.total) }}"], "b": "{% for item in basket %}{{ item }}{{ date }}{% endfor %}"}
    assert names(tree) == {"order", "basket", "date"}
    assert condition_names("order.owner == user['account']") == {"order", "user", "user.account"}
