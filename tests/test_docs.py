"""The manual's examples are loaded, and run wherever they need no server or model."""

import asyncio
import json
import os
import re
import runpy
import shlex
from pathlib import Path

import pytest
from pydantic import ValidationError
from typer.main import get_command
from typer.testing import CliRunner

from bot.cli import app
from bot.env_file import OWN_NAMES, read_env
from tasks.calls import Call, CallsFile
from tasks.desk import Profile
from tasks.loader.yaml_file import read_yaml
from tasks.pipeline import Pipeline
from tasks.task import Task
from tests.fakes.model import FakeModel
from tests.fakes.serving import KEY, Serve, environment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Each format, with what a fragment of it may leave out.
FORMATS = [
    (Profile, {"name": "x"}),
    (CallsFile, {}),
    (Task, {"description": "x"}),
    (Pipeline, {}),
    (Call, {"connection": "x", "post": "/x", "reference": "id"}),
]
NEEDS_MORE = {"serve", "extract", "run", "move-to-postgres", "forget", "--live", "--model", "ID"}


def blocks(page, *languages):
    return [
        text
        for kind, text in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        if kind in languages
    ]


def files_in(page):
    """The YAML blocks that start by naming their file."""
    found = (re.match(r"# (\S+\.yaml)\n(.*)", text, re.S) for text in blocks(page, "yaml"))
    return dict(each.groups() for each in found if each)


def write(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, "utf-8")


def each_page_with(*languages):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, *languages)], ids=lambda page: page.name)


def frontdesk(*arguments, typed=""):
    result = CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, f"frontdesk {shlex.join(arguments)}\n{result.output}"


def fits(data, model, rest):
    try:
        return bool(model.model_validate(rest | data))
    except ValidationError:
        return False


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)


@each_page_with("yaml")
def test_yaml_loads(page):
    """A block that names its file goes into the shop, unless the page builds a whole desk."""
    named = files_in(page)
    for text in blocks(page, "yaml"):
        Path("block.yaml").write_text(text, "utf-8")
        if not text.startswith("# ") or text.startswith("# desk.yaml"):
            data = read_yaml(Path("block.yaml")).data
            assert any(fits(data, *each) for each in FORMATS), text
    if not named.get("desk.yaml", "").startswith("name:"):
        named.pop("desk.yaml", None)
        frontdesk("init", "desk")
    write("desk", named)
    if named:
        frontdesk("check", "desk")
    if scripts := [name for name in named if name.startswith("tests/")]:
        frontdesk("test", "desk", *scripts)


@each_page_with("sh", "console")
def test_commands_run_or_at_least_parse(page):
    text = "".join(blocks(page, "sh", "console")).replace("\\\n", "")
    commands = re.findall(r'^(?:\$ )?(?:echo "(.*)" \| )?frontdesk (.*?)(?: > \S+)?$', text, re.M)
    if commands and not any(line.startswith("init my-desk") for _, line in commands):
        frontdesk("init", "my-desk")
        for path in set(Path("my-desk/tests").iterdir()) - {Path("my-desk/tests/refund.yaml")}:
            path.unlink()  # they have a test of their own
        frontdesk("chat", "my-desk", typed="refund A-1001, it arrived broken\n1\n")
    Path("labelled.csv").write_text("text,label\nmoney back,refund", "utf-8")
    for typed, line in commands:
        name, *arguments = words = shlex.split(line.replace("DESK", "my-desk"), comments=True)
        if NEEDS_MORE.isdisjoint(words):
            frontdesk(*words, typed=typed)
        else:
            get_command(app).commands[name].make_context(name, arguments)


async def test_requests_are_answered_as_shown():
    """Those that need a model get one that answers nothing of use, and so a 422."""
    frontdesk("init", "my-desk")
    write("my-desk", {"tasks/call_notes.yaml": blocks(ROOT / "docs/extraction.md", "yaml")[0]})
    page = ROOT / "docs/api.md"
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").replace("$FRONTDESK_API_KEY", KEY).splitlines()
    answers = []
    async with FakeModel(default="no") as model, Serve(Path("my-desk").resolve(), **model.environ) as server:
        for _, url, *rest in (shlex.split(line) for line in lines if line.startswith("curl ")):
            options = dict(zip(rest[::2], rest[1::2], strict=True))
            method, path = "POST" if "-d" in options else "GET", url.removeprefix("http://127.0.0.1:8080")
            headers = dict([options["-H"].split(": ")])
            async with server.client.request(method, path, data=options.get("-d"), headers=headers) as response:
                assert response.status == (422 if re.search("extract|pipelines", path) else 200), path
                answers.append(await response.json())
    shown = [json.loads(text) for text in blocks(page, "json")]
    assert shown[0] == answers[0]
    assert all(each.keys() in [answer.keys() for answer in answers] for each in shown)


def test_the_settings_in_the_manual_are_those_that_are_read():
    table = "".join(re.findall(r"^\|[^|]*", (ROOT / "docs/operations.md").read_text("utf-8"), re.M))
    assert set(re.findall(r"`([A-Z]+_[A-Z_]+)`", table)) == set(OWN_NAMES)
    for text in (text for page in PAGES for text in blocks(page, "ini") if "[Unit]" not in text):
        Path(".env").write_text(text, "utf-8")
        assert {setting.name for setting in read_env(Path(".env"))} <= set(OWN_NAMES)


@each_page_with("python")
async def test_python_runs(page, monkeypatch):
    """Each is run as a module of a desk, beside a model that answers nothing of use."""
    frontdesk("init", "my-desk")
    Path("example").mkdir()
    Path("example/ledger.py").touch()
    monkeypatch.syspath_prepend(Path.cwd())
    async with FakeModel(default="no") as model:
        for name, value in model.environ.items():
            monkeypatch.setenv(name, value)
        for text in blocks(page, "python"):
            Path("example/block.py").write_text(text, "utf-8")
            await asyncio.to_thread(runpy.run_path, "example/block.py", run_name="example.block")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        found = page.parent / target if target else page
        assert found.exists(), target
        headings = re.findall(r"^#+ (.*)", found.read_text("utf-8"), re.M) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
