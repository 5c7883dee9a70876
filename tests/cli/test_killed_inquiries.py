"""An audit and a draft whose process is killed with a call in flight."""

import threading

import psycopg
import pytest

from tests.support.drafting import FERRY
from tests.support.processes import eventually

COMMANDS = {
    "audit": (("audit", "script.csv", "--locale", "de", "--pack-size", "1"), {"lines": 4}),
    "draft": (("draft", "script.csv", "--to", "de"), {"terms": 6, "speakers": 3, "scenes": 2}),
}
LEDGER = """SELECT b.spent_usd, b.uncertain_usd, b.reserved_usd,
                   (SELECT count(*) FROM calls WHERE outcome IS NOT NULL) FROM batches b"""


@pytest.mark.long
@pytest.mark.parametrize("name", COMMANDS)
def test_the_same_command_finishes_it_and_asks_again_only_for_the_lost_call(
    name, cotton, standin, tmp_path, database_url, project
):
    command, whole = COMMANDS[name]
    (tmp_path / "script.csv").write_text(FERRY, encoding="utf-8")
    timing = "[timing]\nlease = 3\npoll = 0.2\nretry = 0.1\n"
    (tmp_path / "cotton.toml").write_text(f'project = "{project}"\n{timing}')
    calls, killed = cotton(*command, "--dry-run", "--json").json["calls"], threading.Event()

    def ledger():
        with psycopg.connect(database_url) as conn:
            return conn.execute(LEDGER).fetchone()

    def hold_the_last(request):
        if len(standin.requests) >= calls and request is standin.requests[calls - 1]:
            killed.wait(60)

    standin.intercept = hold_the_last
    running = cotton.spawn(*command)
    eventually(lambda: len(standin.requests) == calls and ledger()[3] == calls - 1, timeout=60)
    running.kill()
    killed.set()

    result = cotton(*command, "--json")

    assert (result.exit_code, len(standin.requests)) == (0, calls + 1), result
    assert {field: result.json[field] for field in whole} == whole
    spent, uncertain, reserved, _ = ledger()
    assert (reserved, result.json["cost_usd"]) == (0, float(spent))
    assert spent < standin.billed_usd <= spent + uncertain
