import pytest

from tests.support.fake_activities import skipping_time


@pytest.fixture
async def fakes():
    async with skipping_time() as made:
        yield made
