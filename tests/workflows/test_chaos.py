import pytest

from tests.support.chaos import KILLS, chaos


@pytest.mark.timeout(400)
@pytest.mark.server
@pytest.mark.long
async def test_kills_of_workers_and_servers_lose_and_double_nothing(tmp_path):
    report = await chaos(tmp_path, lines=160, seed=1, pack_size=8, timeout=360)

    assert sorted(report.kills) == sorted(KILLS) and report.faults
    report.check()
