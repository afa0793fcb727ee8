from datetime import timedelta

import pytest

from tests.fakes.model import FakeModel
from tests.fakes.shop import Shop
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.staff.office import Office


@pytest.fixture
def layout():
    """Where staff work: `slack`, or a Telegram `forum` or plain `group`."""
    return "slack"


@pytest.fixture(scope="session")
def router_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
async def office(tmp_path, router_cache, layout, monkeypatch):
    monkeypatch.setattr("bot.workers.turns.ALBUM_WAIT", timedelta(0))
    async with FakeTelegram(rates=False) as telegram, FakeSlack(rates=False) as slack, Shop() as shop:
        office = Office(tmp_path / "desk", router_cache, telegram, slack, shop, layout)
        yield office
        await office.close()


@pytest.fixture
async def model(office):
    async with FakeModel() as model:
        office.environ |= model.environ
        yield model
        await office.close()
