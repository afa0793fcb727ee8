import asyncio
import json
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
from typer.testing import CliRunner

from bot.cli import app
from tasks import bundled, jsonio
from tasks.expressions import render
from tasks.loader.yaml_file import read_yaml
from tests.fakes import serving
from tests.fakes.telegram import FakeTelegram

MANUAL = (Path(__file__).parents[2] / "docs/desk.md").read_text("utf-8")


def frontdesk(*arguments, **environ):
    result = CliRunner().invoke(app, list(map(str, arguments)), env=environ, catch_exceptions=False)
    return result.exit_code, result.output


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def shop(tmp_path):
    frontdesk("init", tmp_path / "shop")
    return tmp_path / "shop"


@pytest.fixture
def bikes(tmp_path):
    """The desk that the manual builds up."""
    for name, text in re.findall(r"```yaml\n# (?!my-desk)(\S+)\n(.*?)```", MANUAL, re.S):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


@pytest.mark.parametrize("template", bundled.TEMPLATES)
def test_a_new_desk_passes_its_check(tmp_path, template):
    assert frontdesk("init", tmp_path, "--template", template)[0] == 0
    status, output = frontdesk("check", tmp_path)
    assert status == 0, output
    assert not re.findall("warning: (?!This example reads).*", output)
    assert {".env", ".frontdesk/"} <= set((tmp_path / ".gitignore").read_text().split())
    assert "TELEGRAM_BOT_TOKEN=" in (tmp_path / ".env.example").read_text()


def test_each_file_fits_the_schema_that_it_names_for_editors(shop):
    for path in shop.rglob("*.yaml"):
        schema = json.loads((path.parent / re.match(r".*\$schema=(.*)", path.read_text("utf-8"))[1]).read_text("utf-8"))
        data = json.loads(jsonio.dumps(read_yaml(path).data))
        validator = jsonschema.Draft202012Validator(schema)
        validator.validate(data)
        assert not validator.is_valid(data | {"misspelt": 1})


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert "Kept your" in frontdesk("init", tmp_path, "--template", "minimal")[1]
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    status, output = frontdesk("init", tmp_path)
    assert status == 1 and "already has" in output
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
    assert before[tmp_path / ".gitignore"] == b"mine"


def test_check_lists_mistakes_in_tasks_tests_and_articles_together(shop):
    edit(shop / "tasks/dispute.yaml", "hand_to: support", "hand_to: suport")
    edit(shop / "tests/dispute.yaml", "handed_to", "handedto")
    (shop / "articles/café.md").write_bytes("# Café".encode("cp1252"))
    status, output = frontdesk("check", shop)
    assert status == 1
    assert re.search(r"tasks/dispute.yaml:\d+: .*Did you mean `support`", output)
    assert "Did you mean `handed_to`" in output and f"{shop}/articles/café.md:1:" in output
    assert "3 errors" in output


def test_check_warns_of_what_is_probably_not_meant(shop):
    edit(shop / "tasks/refund.yaml", "order.refundable == 0", "order.coupon == 0")
    edit(shop / "tasks/refund.yaml", '["not_shipped", "shipped"]', '["not_shipped", "Shipped", "Delivered"]')
    edit(shop / "tasks/refund.yaml", 'reason: "{{ reason }}"', "reason: reason")
    edit(shop / "tasks/refund.yaml", "en: Changed my mind", "en: Arrived damaged")
    edit(shop / "desk.yaml", "terminal:support\n", "slack:support\n")
    edit(shop / "calls.yaml", "\ncalls:", "\nconnections: {x: {url: '${X_URL}', auth: {bearer: hush-hush}}}\ncalls:")
    (shop / "tasks/link.yaml").write_text("description: A link.\noutput_schema: {properties: {a: {format: url}}}")
    (shop / "stray.yaml").write_text("description: A task.")
    (shop / "articles/prices.docx").touch()
    (shop / "articles/empty.md").write_text("# Empty")
    (shop / ".env").write_text("\n\nTELEGRAM_TOKEN=hush-hush\nXURL=http://x\n")
    edit(shop / ".env.example", "SLACK_BOT_TOKEN=", "SLACK_BOT_TOKEN=hush-hush")
    edit(shop / "tasks/refund.yaml", 'order.status == "delivered" and days', "days")
    edit(shop / "tasks/refund.yaml", ", es: Motivo", "")
    edit(shop / "tasks/cancel_order.yaml", "order.customer == user.id", "order.id == order_id")
    edit(shop / "tasks/dispute.yaml", "I am opening a chargeback", "where is my parcel, has the order shipped yet")
    edit(shop / "tasks/dispute.yaml", "burned my hand", "burned my hand, order #12")
    edit(shop / "desk.yaml", "holidays: []", "audiences: {all: {channels: [terminal], articles: [faq]}}")
    (shop / "tasks/new.yaml.txt").touch()
    status, output = frontdesk("check", shop)
    assert status == 0 and "hush-hush" not in output, output
    for warning in (
        "`order.coupon` has no value. If the service sends it",
        "is `delivered` and never `Delivered`",
        "sends the words `reason`",
        "same label as `damaged`",
        "does not look like a channel's id",
        "put X_SECRET=… in .env",
        "format `url`. Did you mean `uri`",
        "stray.yaml:1: warning: This is never read. Move it into tasks/",
        "prices.docx:1: warning: This is never read",
        "empty.md:1: warning: This article has no text",
        "returns.md:1: warning: No audience gets",
        ".env:3: warning: Nothing reads `TELEGRAM_TOKEN`. Did you mean `TELEGRAM_BOT_TOKEN`",
        "Did you mean `X_URL`",
        "Move `SLACK_BOT_TOKEN` to .env",
        "a date is needed, not an empty value",
        "`label` has no translation for es",
        "does not mention `user`",
        "reads more like `order_status`",
        "from the # on is a comment",
        "no folder articles/faq",
        "new.yaml.txt:1: warning: This is never read",
    ):
        assert warning in output
    assert frontdesk("check", shop, "--strict")[0] == 1


def test_a_rule_that_is_sure_to_fail_is_an_error_beside_the_others(shop):
    edit(shop / "tasks/refund.yaml", "order.refundable == 0", "order.refundible == 0")
    edit(shop / "tasks/refund.yaml", "order.refunded > 100", 'order.refunded > "a lot"')
    edit(shop / "tasks/refund.yaml", "hand_to: support", "hand_to: suport")
    edit(shop / "tasks/refund.yaml", ", es: Motivo", "")
    (shop / ".env").write_text("FRONTDESK_LISTEN=localhost\n")
    status, output = frontdesk("check", shop)
    assert status == 1 and "4 errors, 1 warning." in output, output
    for error in (
        "mean `order.refundable`",
        "compare a number with text",
        "mean `support`",
        ".env:1: FRONTDESK_LISTEN",
    ):
        assert error in output


@pytest.mark.parametrize(
    "line", ["SHOP_TOKEN: hush", "SHOP_TOKEN hush", "hush", "SHOP_TOKEN=“hush”", 'SHOP_TOKEN="hush']
)
def test_a_setting_that_cannot_be_read_is_named_by_its_line_alone(bikes, line):
    (bikes / ".env").write_text(f"# Tokens\n\n{line}\n", "utf-8")
    status, output = frontdesk("log", bikes)
    assert status == 1 and ".env:3: " in output and "hush" not in output


def test_a_slip_in_naming_the_desk_or_a_result_file_costs_nothing(bikes):
    assert f"Did you mean `{bikes}`" in frontdesk("check", bikes / "tasks")[1]
    before = (bikes / "desk.yaml").read_bytes()
    for command, option in ("test", "--junit"), ("report", "--html"):
        assert frontdesk(command, bikes, option, bikes / "desk.yaml")[0] == 1
    assert (bikes / "desk.yaml").read_bytes() == before


def test_check_refuses_a_rule_that_forgets_a_field_is_optional(bikes):
    task = "description: x\nfields: {n: {type: integer, optional: true}}\nrules: [{if: n > 3, refuse: x}]\nreply: x"
    (bikes / "tasks/count.yaml").write_text(task)
    assert "count.yaml:3: This cannot be worked out without n" in frontdesk("check", bikes)[1]


async def test_a_pipe_that_is_not_utf8_loses_no_message(bikes):
    (bikes / "tasks/退款.yaml").write_text("description: x\nhand_to: 客服", "utf-8")
    status, output = await serving.frontdesk("check", bikes, PYTHONIOENCODING="cp1252")
    assert status == 1 and "退款.yaml:2: There is no team called `客服`" in output


def test_check_knows_the_parts_that_are_added_to_a_result(bikes):
    edit(bikes / "calls.yaml", "post:", "reference: id, link: 'https://bikes.example/{{ result.id }}', post:")
    edit(bikes / "tasks/repair_refund.yaml", "{{ result.id }}", "{{ result.reference }} {{ result.link }}")
    status, output = frontdesk("check", bikes)
    assert status == 0 and "worked out" not in output, output


def test_a_request_is_printed_without_its_secrets(bikes):
    arguments = ("check", bikes, "--request", "repair_refund", "--set", "number=4411")
    status, output = frontdesk(*arguments, "--set", "repair.price=12.5", WORKSHOP_TOKEN="hush-hush")
    assert status == 0
    assert "GET ${WORKSHOP_URL}/repairs/4411" in output and "Bearer ${WORKSHOP_TOKEN}" in output
    assert "POST ${WORKSHOP_URL}/repairs/4411/refunds" in output and '{"cents":1250}' in output
    assert "hush-hush" not in output
    assert "Did you mean `amount`" in frontdesk(*arguments, "--set", "amout=3")[1]
    assert "allowed value" in frontdesk(*arguments, "--set", "amount=-3")[1]


def test_a_live_check_names_the_settings_that_are_missing(bikes):
    status, output = frontdesk("check", bikes, "--live", SLACK_BOT_TOKEN="", WORKSHOP_URL="")
    assert status == 1
    assert "SLACK_BOT_TOKEN is not set" in output and "WORKSHOP_URL is not set" in output


async def test_a_live_check_tries_the_staff_group(shop):
    async with FakeTelegram() as telegram:
        status, output = await asyncio.to_thread(frontdesk, "check", shop, "--live", **telegram.environ)
        assert status == 0, output
        edit(shop / "desk.yaml", "desk: terminal:support", "desk: telegram:-100404")
        status, output = await asyncio.to_thread(frontdesk, "check", shop, "--live", **telegram.environ)
    assert status == 1
    assert "telegram:-100404" in output


def test_the_manuals_everyday_changes_work_and_its_test_proves_them(shop):
    [(name, proof)] = re.findall(r"```yaml\n# my-desk/(\S+)\n(.*?)```", MANUAL, re.S)
    (shop / name).write_text(proof, "utf-8")
    for patch in re.findall(r"```diff\n(.*?)```", MANUAL, re.S):
        old, new = ("\n".join(line[1:] for line in patch.splitlines() if line[0] != sign) for sign in "+-")
        assert frontdesk("test", shop, name)[0] == 1
        edit(next(path for path in shop.rglob("*.yaml") if old in path.read_text("utf-8")), old, new)
    for command in "check", "test":
        status, output = frontdesk(command, shop)
        assert status == 0, output


def test_the_manuals_helpers_give_what_it_says():
    scope = {"today": date(2027, 3, 10), "amount": Decimal("49.90"), "_language": "en", "_currency": "EUR"}
    rows = re.findall(r"^\| `(\w+\(.*\))` \| `(.*?)` \|", MANUAL, re.M)
    assert len(rows) > 10
    assert [(call, render(f"{{{{ {call} }}}}", scope)) for call, _ in rows] == rows
