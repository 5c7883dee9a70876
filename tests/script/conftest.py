import pytest

from tests.script.game import Game
from tests.support.processes import DUMMY_KEY
from tests.support.servers import new_database


@pytest.fixture(scope="package")
def _database_url(postgres_url):
    with new_database(postgres_url) as url:
        yield url


def _open(folder, url, monkeypatch):
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COTTON_DATABASE_URL", url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", DUMMY_KEY)
    return Game(folder, url)


@pytest.fixture
def game(tmp_path, _database_url, monkeypatch):
    """No Temporal and no model: the address is never dialled."""
    opened = _open(tmp_path / "game", _database_url, monkeypatch)
    opened.lose_database()
    monkeypatch.setenv("TEMPORAL_ADDRESS", "127.0.0.1:1")
    monkeypatch.setattr("cli.commands.translate._start", opened.work)
    return opened


@pytest.fixture
def live_game(tmp_path, database_url, temporal_address, task_queue, standin, monkeypatch):
    """Real workflows, and the real SDK against the stand-in."""
    monkeypatch.setenv("TEMPORAL_ADDRESS", temporal_address)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", standin.url)
    return _open(tmp_path / "game", database_url, monkeypatch)


@pytest.fixture
def translated(game):
    """Three lines in German, exported."""
    game.configure()
    game.script(gate="The gate is open.", lamp="Light the lamp.", boat="The boat has sunk.")
    game("translate")
    return game
