"""The embedded stack under the real command line."""

import os
import signal
import subprocess
import sys

import pytest

from cotton.environment import Environment
from stack.postgres import Postgres
from stack.processes import end
from stack.programs import POSTGRES, TEMPORAL, locate_all
from stack.temporal import Temporal
from tests.stack.support import running_under
from tests.support.processes import COTTON, eventually


@pytest.mark.long
def test_a_batch_carries_on_after_ctrl_c_and_kill_9_of_the_command_and_of_both_servers(embedded, game):
    for times, number in enumerate([signal.SIGINT, signal.SIGKILL], start=1):
        running = embedded.spawn(*game.TRANSLATE, start_new_session=True)
        game.wait_held(running, times)
        game.wait_half_done(embedded, running)
        # To the whole group, as a terminal does.
        os.killpg(running.pid, number)
        assert "Traceback" not in running.wait().stderr
        eventually(lambda: not running_under(embedded.folder))

    running = embedded.spawn(*game.TRANSLATE)
    game.wait_held(running, 3)
    servers = [server(embedded.folder / "home/stack") for server in (Postgres, Temporal)]
    before = [server.process() for server in servers]
    assert embedded("status", "--json").json["counts"]["translated"] == 1
    assert [server.process() for server in servers] == before

    for process in before:
        end(process)
    game.release()
    result = running.wait()
    game.assert_finished(result)
    assert result.json["state"] == "finished"
    assert running_under(embedded.folder) == []


async def test_an_ordinary_user_runs_the_main_job_on_existing_programs(embedded, game):
    if os.geteuid() == 0:
        # A real account could not reach an interpreter or checkout under root's home.
        as_user = ("unshare", "--user", "--map-user=1000", "--map-group=1000")
        if sys.platform != "linux" or subprocess.run([*as_user, "true"], capture_output=True).returncode:
            pytest.skip("root cannot become an ordinary user here")
        embedded.command = (*as_user, *COTTON)
    folders = await locate_all(Environment())
    for package in (POSTGRES, TEMPORAL):
        (embedded.folder / package.program).symlink_to(folders[package] / package.program)
    env = {"COTTON_PROGRAMS": embedded.folder, "COTTON_CACHE": embedded.folder / "cache"}

    result = embedded(*game.TRANSLATE, "--model=pseudo", env=env)

    assert result.exit_code == 0, result.stderr
    assert result.json["counts"]["translated"] == 2
    assert (embedded.folder / "home/stack/postgres").stat().st_uid == os.geteuid()
    assert not (embedded.folder / "cache").exists()
