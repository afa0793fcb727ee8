import os
import shutil

import pytest
from typer.testing import CliRunner

from bot.assembly import build_knowledge
from bot.cli import app
from bot.commands import init
from bot.settings import Settings
from tasks.loader import load_desk
from tests.fakes.serving import environment


@pytest.fixture
def frontdesk(monkeypatch):
    """Runs a command, and gives its exit status and all that it printed."""
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)

    def run(*arguments, typed="", **settings):
        result = CliRunner().invoke(app, list(map(str, arguments)), typed, env=settings, catch_exceptions=False)
        return result.exit_code, result.output

    return run


@pytest.fixture(scope="session")
def learnt_shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    init.run(folder, "shop")
    for path in (folder / "tests").iterdir():
        path.unlink()
    build_knowledge(load_desk(folder), Settings(folder, {})).close()
    return folder


@pytest.fixture
def shop(tmp_path, learnt_shop):
    """The shop that `init` writes, without its tests."""
    return shutil.copytree(learnt_shop, tmp_path / "shop")
