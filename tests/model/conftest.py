import pytest

from activities.model.claude import Claude


@pytest.fixture
async def claude(standin):
    client = Claude("sk-dummy-0123456789abcdef", standin.url)
    yield client
    await client.close()
