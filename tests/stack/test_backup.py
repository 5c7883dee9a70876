"""Follows docs/backup.md, with a batch unfinished."""

import os
import re
import sys
from pathlib import Path

import pytest

from cotton.environment import Environment
from stack.processes import run_aside
from stack.programs import POSTGRES, locate
from tests.stack.support import running_under
from tests.support.processes import ROOT, Cotton, eventually
from tests.support.servers import new_database

BACK_UP, RESTORE, BACK_UP_OWN, RESTORE_OWN = re.findall(
    r"```sh\n(.*?)```", (ROOT / "docs/backup.md").read_text(encoding="utf-8"), re.DOTALL
)


def follow(cotton, block, *tools, **env):
    path = os.pathsep.join(map(str, [Path(sys.executable).parent, *tools, *os.get_exec_path()]))
    with Cotton(cotton.folder, cotton.env | env | {"PATH": path}, command=("sh", "-ec")) as shell:
        result = shell(block)
    assert result.exit_code == 0, result.stderr
    return result


@pytest.mark.long
def test_the_embedded_stack_is_restored_in_a_new_home(embedded, game):
    running = embedded.spawn(*game.TRANSLATE)
    game.wait_half_done(embedded, running)
    follow(embedded, BACK_UP)
    running.kill()
    eventually(lambda: not running_under(embedded.folder))

    game.release()
    embedded.env["COTTON_HOME"] = embedded.folder / "new home"
    game.assert_finished(follow(embedded, RESTORE))


def test_own_servers_are_restored_on_a_new_database_and_temporal(cotton, game, postgres_url, new_namespace):
    tools = run_aside(locate(POSTGRES, Environment()))
    running = cotton.spawn(*game.TRANSLATE)
    game.wait_half_done(cotton, running)
    follow(cotton, BACK_UP_OWN, tools)
    running.kill()

    game.release()
    with new_database(postgres_url, "template0") as url:
        cotton.env |= {"COTTON_DATABASE_URL": url, "TEMPORAL_NAMESPACE": new_namespace}
        game.assert_finished(follow(cotton, RESTORE_OWN, tools))


@pytest.mark.parametrize(
    ("arguments", "env", "said"),
    [
        ([], {}, "No command"),
        (["pg_dumb"], {}, "no program `pg_dumb`"),
        (["pg_dump"], {"COTTON_DATABASE_URL": "postgresql://127.0.0.1/unused"}, "not in use"),
    ],
)
def test_a_tool_that_cannot_run_is_refused(tmp_path, arguments, env, said):
    with Cotton(tmp_path, env | {"COTTON_HOME": tmp_path}, command=(sys.executable, "-m", "stack")) as stack:
        result = stack(*arguments)
    assert result.exit_code == 2
    assert said in result.stderr
    assert not list(tmp_path.iterdir())
