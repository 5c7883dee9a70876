"""The embedded servers' life: started, shared, killed and stopped."""

import asyncio
import os
import shutil
import socket
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil
import psycopg
import pytest
from temporalio.common import SearchAttributePair, TypedSearchAttributes
from temporalio.service import RPCError

from cotton import cores
from cotton.environment import Environment
from cotton.temporal import PROJECT, connect
from stack import servers
from stack.postgres import Postgres
from stack.processes import Record, end
from stack.temporal import Temporal
from stack.temporal_file import KEPT_INDEXES
from tests.stack.support import query, running_under
from tests.support.processes import Cotton, eventually, eventually_async
from tests.support.scheduling import needs_policies, needs_two_cores
from tests.support.servers import running_stack

pytestmark = pytest.mark.server

HOLD = """
import asyncio, sys
from cotton.environment import Environment
from stack import servers

async def hold():
    async with servers(Environment(), temporal=False):
        print("temporalio" in sys.modules, flush=True)
        await asyncio.Event().wait()

asyncio.run(hold())
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """One awkward, private home for the module, since creating a cluster is the slow part."""
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    return private / "Zoë's $games" / ("long " * 30).strip()


@pytest.fixture
def env(home):
    yield Environment(home=home)
    assert running_under(home) == []


@pytest.fixture
def holder(env, tmp_path):
    """Another process that is using the embedded Postgres."""
    with Cotton(tmp_path, {"COTTON_HOME": env.home}, command=(sys.executable, "-c", HOLD)) as python:
        process = python.spawn()
        eventually(lambda: process.stdout or process.process.poll() is not None)
        assert process.stdout, process.stderr
        yield process
    eventually(lambda: not running_under(env.home))


async def test_data_outlives_the_servers(env):
    async with servers(env) as found:
        query(found.database_url, "CREATE TABLE kept AS SELECT 'こんにちは' AS text")
        await (await connect(found.temporal_address)).start_workflow("Any", id="kept", task_queue="unserved")
    assert running_under(env.home) == []
    async with servers(env) as found:
        assert query(found.database_url, "TABLE kept") == [("こんにちは",)]
        assert query(found.database_url, "SHOW fsync") == [("on",)]
        handle = (await connect(found.temporal_address)).get_workflow_handle("kept")
        assert (await handle.describe()).workflow_type == "Any"


async def test_temporal_keeps_few_indexes_and_still_finds_a_workflow_by_its_label(env):
    def in_file(statement, *values):
        with closing(sqlite3.connect(env.home / "stack/temporal/temporal.db")) as database:
            return database.execute(statement, values).fetchall()

    def looks_at_due_timers_alone():
        look = """SELECT data FROM timer_tasks WHERE shard_id = ? AND visibility_timestamp < ?
                  AND (visibility_timestamp >= ? AND task_id >= ? OR visibility_timestamp > ?)
                  ORDER BY visibility_timestamp, task_id LIMIT ?"""
        plan = in_file(f"EXPLAIN QUERY PLAN {look}", 1, "b", "a", 0, "a", 100)
        return "visibility_timestamp>?" in str(plan)

    indexes = "SELECT name FROM sqlite_master WHERE tbl_name = 'executions_visibility' AND sql LIKE '%INDEX%'"
    async with servers(env) as found:
        labels = TypedSearchAttributes([SearchAttributePair(PROJECT, "sought")])
        client = await connect(found.temporal_address)
        await client.start_workflow("Any", id="sought", task_queue="unserved", search_attributes=labels)
    assert {name for (name,) in in_file(indexes)} == set(KEPT_INDEXES)
    assert looks_at_due_timers_alone()

    # As in a file that an earlier version made.
    in_file("DROP TABLE sqlite_stat1")
    assert not looks_at_due_timers_alone()
    in_file("CREATE INDEX by_task_queue ON executions_visibility (task_queue)")
    async with servers(env) as found:
        client = await connect(found.temporal_address)

        async def sought():
            return [one.id async for one in client.list_workflows("CottonProject = 'sought'")]

        assert await eventually_async(sought) == ["sought"]
    assert {name for (name,) in in_file(indexes)} == set(KEPT_INDEXES)
    assert looks_at_due_timers_alone()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_postgres_is_unprivileged_and_folders_stay_closed(env):
    with running_stack(env.home, temporal=False) as stack:
        process = stack.postgres.process()
        assert 0 not in process.uids()
        assert "CapPrm:\t0000000000000000" in Path(f"/proc/{process.pid}/status").read_text()
        assert Path(process.cwd()).is_relative_to(env.home)
    for folder in (env.home.parents[1], env.home / "stack"):
        assert (stat.S_IMODE(folder.stat().st_mode), folder.stat().st_uid) == (0o700, os.geteuid())


@needs_policies
def test_the_servers_run_as_batch_work_and_the_command_does_not(env):
    with running_stack(env.home) as stack:
        servers = [stack.postgres.process(), stack.temporal.process()]
        assert [os.sched_getscheduler(server.pid) for server in servers] == [os.SCHED_BATCH] * 2
        assert os.sched_getscheduler(0) == os.SCHED_OTHER


@needs_two_cores
async def test_a_server_that_a_crowded_worker_revives_has_every_core(env, monkeypatch):
    monkeypatch.setattr(cores, "is_crowded", lambda own, idle: True)
    monkeypatch.setattr(cores, "HOLD_SECONDS", 600)
    allowed = os.sched_getaffinity(0)
    with running_stack(env.home, temporal=False) as stack:
        stack.postgres.stop()
        async with cores.one_core_when_crowded():
            await eventually_async(lambda: len(os.sched_getaffinity(0)) == 1)
            await asyncio.to_thread(stack.revive)
        assert os.sched_getaffinity(stack.postgres.process().pid) == allowed


def test_script_text_stays_out_of_the_log(env):
    with running_stack(env.home, temporal=False) as stack, pytest.raises(psycopg.errors.CheckViolation):
        query(
            stack.postgres.url, "CREATE TEMP TABLE t (x text CHECK (false)); INSERT INTO t VALUES ('spoiler')"
        )
    log = (env.home / "stack/postgres.log").read_text()
    assert "violates check constraint" in log
    assert "spoiler" not in log


def test_reading_postgres_neither_starts_nor_imports_temporal(env, holder):
    assert holder.stdout.strip() == "False"
    assert {process.name() for process in running_under(env.home)} == {"postgres"}


async def test_a_second_command_joins_and_outlasts_the_first(env, holder):
    started = Postgres(env.home / "stack").process()
    async with servers(env) as found:
        with psycopg.connect(found.database_url) as conn:
            holder.process.send_signal(2)
            assert holder.wait().exit_code != 0
            assert conn.execute("SELECT 1").fetchall() == [(1,)]
        assert Postgres(env.home / "stack").process() == started


async def test_commands_that_start_together_share_one_stack(tmp_path):
    both = asyncio.Barrier(2)

    async def use():
        async with servers(Environment(home=tmp_path)) as found:
            await both.wait()
            return found

    first, second = await asyncio.gather(use(), use())
    assert first == second
    assert running_under(tmp_path) == []


async def test_an_interrupted_start_leaves_nothing_running(env):
    async def use():
        async with servers(env):
            await asyncio.Event().wait()

    task = asyncio.create_task(use())
    await eventually_async(lambda: running_under(env.home), interval=0.005)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert running_under(env.home) == []


def test_killing_a_command_leaves_nothing_running(env, holder):
    assert running_under(env.home)
    holder.kill()
    eventually(lambda: not running_under(env.home))


@pytest.mark.parametrize("recorded", [True, False])
async def test_orphans_are_adopted_or_ended(env, holder, recorded):
    orphan = Postgres(env.home / "stack").process()
    for child in psutil.Process(holder.pid).children():
        end(child)
    holder.kill()
    if not recorded:
        (env.home / "stack/postgres.json").unlink()
    async with servers(env, temporal=False) as found:
        assert query(found.database_url, "SELECT 1") == [(1,)]
        assert (Postgres(env.home / "stack").process() == orphan) is recorded


async def test_killed_servers_come_back_at_the_same_address(env):
    both = (Postgres(env.home / "stack"), Temporal(env.home / "stack"))
    async with servers(env) as found:
        query(found.database_url, "CREATE TABLE committed AS SELECT 7")
        client = await connect(found.temporal_address)
        handle = await client.start_workflow("Any", id="committed", task_queue="unserved")
        for server in both:
            end(server.process())
        await eventually_async(lambda: all(server.process() for server in both))
        assert query(found.database_url, "TABLE committed") == [(7,)]
        assert (await handle.describe()).workflow_type == "Any"


def test_a_reused_process_id_is_left_alone_and_a_taken_port_avoided(env):
    with running_stack(env.home, temporal=False):
        path = env.home / "stack/postgres.json"
        record = Record.read(path)
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
        socket.create_server(("127.0.0.1", record.ports[0])),
    ):
        replace(record, pid=bystander.pid).write(path)
        with running_stack(env.home, temporal=False) as stack:
            assert query(stack.postgres.url, "SELECT 1") == [(1,)]
        assert bystander.poll() is None
        bystander.kill()


@pytest.mark.parametrize("damage", ["folder deleted", "file deleted", "never completed"])
async def test_temporal_comes_back_empty_without_its_data(env, damage):
    async with servers(env) as found:
        await (await connect(found.temporal_address)).start_workflow("Any", id=damage, task_queue="unserved")
    folder = env.home / "stack/temporal"
    if damage == "folder deleted":
        shutil.rmtree(folder)
    else:
        next(folder.glob("temporal.db" if damage == "file deleted" else "complete-*")).unlink()
    async with servers(env) as found:
        with pytest.raises(RPCError, match="not found"):
            await (await connect(found.temporal_address)).get_workflow_handle(damage).describe()


def test_a_copied_home_starts(env, tmp_path):
    with running_stack(env.home, temporal=False) as stack:
        query(stack.postgres.url, "CREATE TABLE copied AS SELECT 3")
    shutil.copytree(env.home, tmp_path / "copy")
    with running_stack(tmp_path / "copy", temporal=False) as stack:
        assert query(stack.postgres.url, "TABLE copied") == [(3,)]
