"""Fixtures for the whole suite. A server starts only when a test asks for it, once for all processes."""

import gc
import json
import os
import secrets
import socket
from contextlib import suppress
from functools import wraps
from pathlib import Path

import pytest

from stack.postgres import Postgres
from tests.support.engine import engine, idle_engine
from tests.support.processes import DUMMY_KEY, Cotton

__all__ = ["engine", "idle_engine"]

_INHERITED = ("ANTHROPIC_", "TEMPORAL_", "COTTON_", "PG")
_KEPT = ("COTTON_CACHE", "COTTON_PROGRAMS", "COTTON_TEST_")
_SERVER_FIXTURES = {"postgres_url", "temporal_server", "embedded", "fakes"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _SERVER_FIXTURES.intersection(item.fixturenames):
            item.add_marker("server")
    # A long test that started last would leave the other processes idle.
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


def pytest_collection_finish():
    # Every full collection would otherwise go through all the imported modules again.
    gc.freeze()


@pytest.fixture(scope="session")
def unanswered_address():
    """A loopback address that refuses connections, held so that nothing else can take it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory, unanswered_address):
    """No test sees the developer's key, servers or data, and a stray model request is refused on loopback."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper().startswith(_INHERITED) and not name.upper().startswith(_KEPT):
                patch.delenv(name)
        # Otherwise every command that a test starts compiles the whole program again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        # A proxy stays in place for the one download of the servers' programs.
        direct = ",".join(filter(None, ["127.0.0.1,localhost,::1", os.environ.get("NO_PROXY")]))
        patch.setenv("NO_PROXY", direct)
        patch.setenv("no_proxy", direct)
        patch.setenv("ANTHROPIC_BASE_URL", f"http://{unanswered_address}")
        folder = tmp_path_factory.mktemp("environment")
        patch.setenv("COTTON_HOME", str(folder / "home"))
        patch.setenv("TEMPORAL_CONFIG_FILE", str(folder / "temporal.toml"))
        yield


@pytest.fixture(autouse=True)
def _no_server_unless_marked(request, monkeypatch):
    """Keeps `-m "not server"` quick."""

    @wraps(Postgres.start)
    def refuse(*_):
        pytest.fail("this test starts servers of its own, so it needs @pytest.mark.server")

    if not request.node.get_closest_marker("server"):
        monkeypatch.setattr(Postgres, "start", refuse)


@pytest.fixture(scope="session")
def _shared_home(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "servers"


@pytest.fixture(scope="session")
def postgres_url(_shared_home):
    """The shared server, for `tests.support.servers.new_database`."""
    from tests.support import servers

    with servers.running_stack(_shared_home, temporal=False, settings=servers.THROWAWAY) as stack:
        servers.create_template(stack.postgres.url)
        yield stack.postgres.url


@pytest.fixture(scope="session")
def temporal_server(_shared_home):
    """The shared dev server, with `address` and `ui_url`."""
    from tests.support import servers

    with servers.running_stack(_shared_home, settings=servers.THROWAWAY) as stack:
        yield stack.temporal


@pytest.fixture(scope="session")
def temporal_address(temporal_server):
    return temporal_server.address


@pytest.fixture
def database_url(postgres_url):
    from tests.support.servers import new_database

    with new_database(postgres_url) as url:
        yield url


@pytest.fixture
async def database(database_url):
    from db.connection import open_database

    async with open_database(database_url) as opened:
        yield opened


@pytest.fixture
async def temporal(temporal_address, task_queue):
    from temporalio.service import RPCError

    from cotton.temporal import connect
    from workflows.reconcile import schedule_id

    client = await connect(temporal_address)
    yield client
    # The sweeps of tests that have ended would keep the shared server busy.
    with suppress(RPCError):
        await client.get_schedule_handle(schedule_id(task_queue)).delete()


@pytest.fixture
def task_queue(monkeypatch):
    name = f"cotton-{secrets.token_hex(6)}"
    monkeypatch.setenv("COTTON_TASK_QUEUE", name)
    return name


@pytest.fixture
def project():
    """A unique name, since workflow ids hold it and all tests share one Temporal."""
    return f"game-{secrets.token_hex(4)}"


@pytest.fixture
async def new_namespace(temporal, project):
    """Its name. It lacks Cotton's search attributes."""
    from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest

    request = RegisterNamespaceRequest(namespace=project)
    request.workflow_execution_retention_period.FromSeconds(3600)
    await temporal.workflow_service.register_namespace(request)
    return project


@pytest.fixture
def standin():
    from tests.support.standin import StandIn

    with StandIn() as server:
        yield server


@pytest.fixture
def cotton(tmp_path, database_url, temporal_address, task_queue, standin):
    """The real CLI in `tmp_path`, on the shared servers and the stand-in model."""
    env = {
        "COTTON_DATABASE_URL": database_url,
        "TEMPORAL_ADDRESS": temporal_address,
        "COTTON_TASK_QUEUE": task_queue,
        "ANTHROPIC_BASE_URL": standin.url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
    }
    with Cotton(tmp_path, env, forks=True) as runner:
        yield runner


@pytest.fixture
def cotton_alone(tmp_path):
    """The real CLI with no server and no key, for commands that need neither."""
    with Cotton(tmp_path, {}, forks=True) as runner:
        yield runner


@pytest.fixture
async def claude(standin):
    from cotton_model.claude import Claude

    client = Claude("sk-dummy-0123456789abcdef", standin.url)
    yield client
    await client.close()


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    """Writes the files and runs the command. Gives its status, and its report or else its message."""
    from cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        with pytest.raises(SystemExit) as exit_:
            main(["check", *arguments])
        out, err = capsys.readouterr()
        return exit_.value.code, json.loads(out) if out and "--json" in arguments else out + err

    return run


@pytest.fixture(scope="session")
def _game_database_url(postgres_url):
    from tests.support.servers import new_database

    with new_database(postgres_url) as url:
        yield url


def _open_game(folder, url, monkeypatch):
    from tests.support.game import Game

    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COTTON_DATABASE_URL", url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", DUMMY_KEY)
    return Game(folder, url)


@pytest.fixture
def game(tmp_path, _game_database_url, monkeypatch):
    """No Temporal and no model: the address is never dialled."""
    opened = _open_game(tmp_path / "game", _game_database_url, monkeypatch)
    opened.lose_database()
    monkeypatch.setenv("TEMPORAL_ADDRESS", "127.0.0.1:1")
    monkeypatch.setattr("cli.commands.translate._start", opened.work)
    return opened


@pytest.fixture
def live_game(tmp_path, database_url, temporal_address, task_queue, standin, monkeypatch):
    """Real workflows, and the real SDK against the stand-in."""
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_address)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", standin.url)
    return _open_game(tmp_path / "game", database_url, monkeypatch)


@pytest.fixture
def translated(game):
    """Three lines in German, exported."""
    game.configure()
    game.script(gate="The gate is open.", lamp="Light the lamp.", boat="The boat has sunk.")
    game("translate")
    return game
