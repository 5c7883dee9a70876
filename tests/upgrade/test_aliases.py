"""Programs that use released paths and names keep working, and are told today's."""

import subprocess
import sys

import pytest

from cotton.aliases.table import MOVED
from cotton.engine.window import OpenRun
from cotton.guidance.cast import CastEntry
from tests.support.processes import ROOT


def run(code):
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    ("statement", "today"),
    [
        ("from cotton.cast import CastEntry", "cotton.guidance.cast"),
        ("from cotton import cast", "cotton.guidance.cast"),
        ("from cotton.lines import *; Line, Segment", "cotton.script.lines"),
        ("from cotton.markup import Line", "cotton.markup.line.MarkedText"),
        # These two are the program's first import, so nothing has loaded `cotton` yet.
        ("import db.batches; db.batches.get", "db.engine.batches"),
        ("from activities.model.claude import Claude", "cotton_model.claude"),
    ],
)
def test_a_program_is_warned_at_its_own_line(statement, today):
    warnings = [line for line in run(statement).stderr.splitlines() if "DeprecationWarning" in line]
    assert any(line.startswith("<string>:1:") and f"use {today}." in line for line in warnings)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_old_path_gives_the_same_class_and_a_patch_reaches_it(monkeypatch):
    from cotton import cast, window
    from cotton.engine import window as today

    assert cast.CastEntry is CastEntry
    before = today.MAX_FINISHING
    with monkeypatch.context() as patch:
        patch.setattr(window, "MAX_FINISHING", 1)
        assert today.MAX_FINISHING == 1
    assert before == today.MAX_FINISHING
    assert not hasattr(cast, "nothing")


def test_a_renamed_field_is_given_and_read_by_its_released_name():
    with pytest.deprecated_call(match="use `advancing`"):
        run = OpenRun(1, 1, "judge", "draft", True, lively=True)
    with pytest.deprecated_call(match="use advancing"):
        assert run.lively is run.advancing is True


def test_no_file_stands_at_a_path_that_has_moved():
    paths = (ROOT / f"{row.replace('.', '/')}.py" for row in MOVED if ":" not in row)
    assert [path for path in paths if path.exists()] == []
