import os
from uuid import uuid4

import pytest
from sqlalchemy import make_url

from tests.bot.bench import Bench


@pytest.fixture
async def postgres():
    """The URL of a new, empty database, on the server that FRONTDESK_TEST_POSTGRES names."""
    if not (server := os.environ.get("FRONTDESK_TEST_POSTGRES")):
        pytest.skip("FRONTDESK_TEST_POSTGRES is not set")
    import asyncpg

    url, name = make_url(server).set(drivername="postgresql"), f"frontdesk_{uuid4().hex}"
    admin = await asyncpg.connect(url.render_as_string(hide_password=False))
    await admin.execute(f"CREATE DATABASE {name}")
    yield url.set(database=name).render_as_string(hide_password=False)
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture(params=["sqlite", "postgres"] if os.environ.get("FRONTDESK_TEST_POSTGRES") else ["sqlite"])
def database(request, tmp_path):
    return request.getfixturevalue("postgres") if request.param == "postgres" else tmp_path / "frontdesk.db"


@pytest.fixture
def bench(database):
    return Bench(database)
