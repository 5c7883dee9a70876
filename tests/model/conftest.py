import pytest

from cotton_model.claude import Claude
from tests.support.engine import engine, idle_engine

__all__ = ["engine", "idle_engine"]


@pytest.fixture
async def claude(standin):
    client = Claude("sk-dummy-0123456789abcdef", standin.url)
    yield client
    await client.close()
