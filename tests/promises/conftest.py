import pytest

from tests.bot.conftest import database, postgres  # noqa: F401
from tests.promises.world import World


@pytest.fixture
async def world(tmp_path):
    async with World(tmp_path) as world:
        yield world
