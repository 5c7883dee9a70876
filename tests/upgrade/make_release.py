"""Makes the upgrade tests' fixtures by running a release: python -m tests.upgrade.make_release CHECKOUT

The release runs in this Python environment, with the stand-in as its model.
"""

import argparse
import asyncio
import getpass
import json
import lzma
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

from cotton.environment import Environment
from cotton.temporal import connect
from stack.processes import run_aside
from stack.programs import POSTGRES, locate
from tests.support.processes import eventually, eventually_async
from tests.support.standin import StandIn
from tests.upgrade import game, saved, surface, week_after
from tests.upgrade.outputs import Outputs

PATIENCE = 300
HOST = f"@{socket.gethostname()}"
# Of the same length, since it replaces bytes inside Temporal's encoded rows.
NO_HOST = "@".ljust(len(HOST), "h")


def finish_two_locales(cotton):
    """Leaves approvals, a waiver, a lock, an edit in an export, a proposal and a removed line."""
    run = Outputs(cotton).run
    run("translate", expect=3)
    approve = ("approve", "--locale", "de", "--by", "editor")
    run(*approve, "greet")
    run(*approve, "song", "--text", "Kennen Sie Lieder?")
    run(*approve, "toll", "--text", "Die Maut beträgt {coins} Pfennige.", "--waive", "forbidden_term")
    run("lock", "ask")
    path = cotton.folder / "translations/de/menu.json"
    menu = json.loads(path.read_text(encoding="utf-8"))
    menu["menu"]["quit"] = "An Land gehen"
    path.write_text(json.dumps(menu, indent=2) + "\n", encoding="utf-8")
    script = cotton.folder / "script.csv"
    patched = re.sub(r"(?m)^cut,.*\n", "", script.read_text(encoding="utf-8")).replace(
        "any songs", "any stories"
    )
    script.write_text(patched, encoding="utf-8")
    run("translate", expect=3)
    run("export", "--review", "queue.xlsx", "--locale", "de")
    return run("token", "create", "editor", "--role", "reviewer", "--locale", "de")["token"]


def pause_a_batch(cotton, standin):
    paused = threading.Event()
    standin.intercept = lambda request: paused.wait() and None
    running = cotton.spawn("translate", "--to", game.PAUSED)
    eventually(lambda: game.asked(standin, game.PAUSED, "translate"), timeout=PATIENCE)
    Outputs(cotton).run("pause")
    paused.set()
    assert running.wait(PATIENCE).exit_code == 4


def park_a_line(cotton, standin):
    standin.intercept = lambda request: "no_credit" if request.kind == "judge" else None
    # On a key of its own, since a lack of credit stops the whole account.
    env = {"ANTHROPIC_API_KEY": "dummy-key-without-credit"}
    Outputs(cotton).run("translate", cwd=cotton.folder.with_name("dock"), env=env, expect=4)


async def stop_mid_turn(cotton, standin):
    """Kills the worker while a line's second candidate is being judged. Returns the open histories."""

    def judging_again():
        return len(game.asked(standin, game.MID_TURN, "judge")) > 1

    async def parked():
        return (await client.count_workflows("CottonState = 'needs_credential'")).count

    standin.intercept = lambda request: "timeout" if judging_again() else None
    worker = cotton.spawn("worker")
    client = await connect(cotton.env["TEMPORAL_ADDRESS"])
    await client.start_workflow(
        "TranslateBatch", game.REQUEST, id=game.REQUEST["project"], task_queue="cotton"
    )
    await eventually_async(parked, timeout=PATIENCE, interval=0.5)
    await eventually_async(judging_again, timeout=PATIENCE, interval=0.5)
    worker.kill()
    query = "ExecutionStatus = 'Running' AND WorkflowType IN ('TranslateBatch', 'TranslateSegment')"
    return [history async for history in client.list_workflows(query).map_histories()]


def dump_database(cotton, folder, standin):
    pg_dump = run_aside(locate(POSTGRES, Environment())) / "pg_dump"
    command = [pg_dump, "--no-owner", "--column-inserts", cotton.env["COTTON_DATABASE_URL"]]
    dump = subprocess.run(command, check=True, capture_output=True).stdout.decode()
    # These two lines are for psql alone.
    dump = re.sub(r"(?m)^\\(un)?restrict .*\n", "", dump)
    return dump.replace(str(folder / "games"), saved.GAMES).replace(saved.account(standin), saved.ACCOUNT)


def without_host(path):
    """The bytes of a stopped Temporal's SQLite file, in which workers are named after their machine."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.create_function("scrub", 1, lambda value: value.replace(HOST.encode(), NO_HOST.encode()))
        db.execute("DELETE FROM cluster_membership")
        # A worker's sticky queue has its name, and is of no use once it is dead.
        queues = """SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c
                    WHERE t.type = 'table' AND c.name = 'task_queue_id'"""
        for (table,) in db.execute(queues).fetchall():
            db.execute(f"DELETE FROM {table} WHERE instr(task_queue_id, ?)", [HOST.encode()])
        columns = """SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c
                     WHERE t.type = 'table' AND c.type LIKE '%BLOB' AND c.pk = 0"""
        for table, column in db.execute(columns).fetchall():
            db.execute(f"UPDATE {table} SET {column} = scrub({column}) WHERE typeof({column}) = 'blob'")
        db.execute("PRAGMA journal_mode = DELETE")
        db.execute("VACUUM")
    return path.read_bytes()


def require_anonymous(data, checkout):
    private = (
        HOST,
        f"{tempfile.gettempdir()}/",
        str(checkout),
        sys.prefix,
        f"{Path.home()}/",
        f"'{getpass.getuser()}'",
    )
    found = [text for text in private if text.encode() in data]
    assert not found, f"a fixture would hold {found}"
    return data


def leave_work(checkout, folder, release):
    for name, text in game.FILES.items():
        (folder / "games" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "games" / name).write_bytes(text.encode())
    with StandIn() as standin, saved.installation(folder, standin, checkout) as cotton:
        game.direct(standin)
        token = finish_two_locales(cotton)
        pause_a_batch(cotton, standin)
        park_a_line(cotton, standin)
        histories = asyncio.run(stop_mid_turn(cotton, standin))
        dump = dump_database(cotton, folder, standin)
    shutil.copytree(folder / "games", release / "games")
    (release / "database.sql.xz").write_bytes(lzma.compress(require_anonymous(dump.encode(), checkout)))
    temporal = folder / "home/stack/temporal"
    data = require_anonymous(without_host(temporal / "temporal.db"), checkout)
    (release / "temporal").mkdir()
    (release / "temporal/temporal.db.xz").write_bytes(lzma.compress(data))
    shutil.copy(next(temporal.glob("complete-*")), release / "temporal")
    recorded = {one.workflow_id: json.loads(one.to_json().replace(HOST, NO_HOST)) for one in histories}
    saved.write(release, "histories", recorded)
    running = {one.workflow_id: one.run_id for one in histories}
    saved.write(release, "left", {"token": token, "running": running, "paid": game.calls(standin)})


def record_answers(checkout, folder, release):
    with StandIn() as standin, saved.restored(release, folder, standin, checkout) as cotton:
        outputs = Outputs(cotton)
        week_after.look(outputs)
        require_anonymous(json.dumps(outputs).encode(), checkout)
        saved.write(release, "answers", outputs)
        week_after.carry_on(outputs, standin, release)
    (release / "json_fields.tsv").write_text(surface.render(outputs.fields()), encoding="utf-8")


def list_surface(checkout, release):
    for name in ("surface", "names"):
        with (release / f"{name}.tsv").open("wb") as rows:
            command = [sys.executable, "-P", Path(__file__).with_name(f"{name}.py"), checkout]
            subprocess.run(command, env=os.environ | {"PYTHONPATH": str(checkout)}, stdout=rows, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a checkout of the release")
    checkout = parser.parse_args().checkout.resolve()
    for name in list(os.environ):
        if re.match("ANTHROPIC_|TEMPORAL_|PG|COTTON_(?!CACHE|PROGRAMS)", name):
            del os.environ[name]
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = f"127.0.0.1,{os.environ.get('NO_PROXY', '')}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        release = folder / "release"
        release.mkdir()
        (release / ".gitattributes").write_text("* -text\n", encoding="utf-8")
        leave_work(checkout, folder / "before", release)
        record_answers(checkout, folder / "after", release)
        list_surface(checkout, release)
        shutil.copytree(release, saved.RELEASE, dirs_exist_ok=True)


if __name__ == "__main__":
    main()
