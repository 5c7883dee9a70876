"""Ctrl-C at each stage of a first run. test_programs has the download, and test_commands the batch."""

import asyncio
import io
import signal
import sys

import pytest
import typer

from cli.asking import confirm
from tests.stack.support import running_under
from tests.support.processes import COTTON

# Each run gets further than the one before. A second press does not wait for the work in hand.
STAGES = [
    ("cli.main:import_module", 1),
    ("stack.account:run_in", 1),
    ("alembic.op:create_index", 1),
    ("psycopg:AsyncCursor.copy", 1),
    ("os:fsync", 2),
]


@pytest.mark.skipif(sys.platform == "win32", reason="signals a process group")
@pytest.mark.long
def test_every_stage_stops_cleanly_and_the_next_run_finishes(embedded, game, standin):
    game.release()
    embedded.command = (sys.executable, "-P", "-m", "tests.support.interrupter")
    for function, presses in STAGES:
        result = embedded(function, presses, *game.TRANSLATE, start_new_session=True)
        assert result.exit_code == 130, (function, result.stderr)
        assert "Traceback" not in result.stderr
        assert "Error" not in result.stderr
        assert running_under(embedded.folder) == []
        assert not [path for path in embedded.folder.glob("translations/**/*") if path.is_file()]
    embedded.command = COTTON
    game.assert_finished(embedded(*game.TRANSLATE))
    assert len(standin.asked("judge")) == 2


def test_one_press_ends_a_question(monkeypatch):
    class Terminal(io.StringIO):
        def readline(self):
            signal.raise_signal(signal.SIGINT)
            return "y\n"

    async def ask():
        return confirm("Go on?")

    monkeypatch.setattr(sys, "stdin", Terminal())
    with pytest.raises(typer.Exit) as stopped:
        asyncio.run(ask())
    assert stopped.value.exit_code == 130
