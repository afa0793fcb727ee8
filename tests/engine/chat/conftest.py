from contextlib import AsyncExitStack, closing

import pytest

from engine.knowledge import Knowledge
from tasks import bundled
from tasks.loader import load_desk
from tests.engine.chat.talk import edited_shop, talking
from tests.fakes.model import FakeModel


@pytest.fixture(scope="session")
def learnt(tmp_path_factory):
    return tmp_path_factory.mktemp("learnt")


@pytest.fixture(scope="session")
def shop(learnt):
    desk = load_desk(bundled.folder("shop"))
    with closing(Knowledge.load(desk, learnt)) as knowledge:
        yield desk, knowledge


@pytest.fixture
async def open_chat(shop, learnt, tmp_path):
    """Any `files` are changes to the shop."""
    async with AsyncExitStack() as stack:

        async def start(model=False, **files):
            desk, knowledge = shop
            if files:
                desk = edited_shop(tmp_path / "desk", **files)
                knowledge = stack.enter_context(closing(Knowledge.load(desk, learnt)))
            server = await stack.enter_async_context(FakeModel()) if model else None
            return await stack.enter_async_context(talking(desk, knowledge, tmp_path, server))

        yield start


@pytest.fixture(params=["embedded", "model"])
async def chat(request, open_chat):
    return await open_chat(model=request.param == "model")


@pytest.fixture
async def model_chat(open_chat):
    return await open_chat(model=True)


@pytest.fixture
async def plain_chat(open_chat):
    return await open_chat()
