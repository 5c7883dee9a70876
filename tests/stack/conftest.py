import pytest

from tests.stack.support import Game, running_under
from tests.support.processes import DUMMY_KEY, Cotton, eventually


@pytest.fixture
def game(tmp_path, standin, project):
    with Game(tmp_path, standin, project) as game:
        yield game


@pytest.fixture
def embedded(tmp_path, standin):
    """The real CLI on an embedded stack of its own."""
    env = {
        "COTTON_HOME": tmp_path / "home",
        "ANTHROPIC_BASE_URL": standin.url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
    }
    with Cotton(tmp_path, env, forks=True) as runner:
        yield runner
    eventually(lambda: not running_under(tmp_path))
