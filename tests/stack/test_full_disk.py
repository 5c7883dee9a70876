"""A disk that really is full: a small file system in memory, where the tests may mount one."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager, nullcontext, suppress

import pytest

from cli import full_disk
from cotton import space
from cotton.checkout import disk
from cotton.errors import CottonError
from tests.stack.support import query, running_under
from tests.support.processes import COTTON, eventually

IMPATIENT = (*COTTON[:-1], f"from cli import full_disk; full_disk.PATIENCE_SECONDS = 1; {COTTON[-1]}")


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("cannot mount a file system here")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder, leaving=0):
    """Gives the function that makes room again."""
    filler = folder / "filler"
    with filler.open("ab", buffering=0) as file:
        with suppress(OSError):
            while True:
                file.write(bytes(2**20))
        file.truncate(max(file.tell() - leaving, 0))
    return filler.unlink


def assert_advised(result, place):
    assert result.exit_code == 1, result.stderr
    assert f"The disk that holds {place}" in result.stderr.splitlines()[-1]
    assert "Free some space" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.long
def test_the_servers_disk_fills_at_the_first_start_and_twice_in_a_batch(embedded, game, standin):
    with small_disk(embedded.folder / "home", 200) as home:
        free = fill(home, leaving=20 * 2**20)
        assert_advised(embedded(*game.TRANSLATE), home)
        free()

        # Nobody makes room, so the command gives up.
        embedded.command = IMPATIENT
        running = embedded.spawn(*game.TRANSLATE)
        game.wait_held(running)
        game.wait_half_done(embedded, running)
        free = fill(home)
        assert_advised(running.wait(), home)
        assert running_under(home) == []
        fill(home)
        assert_advised(embedded(*game.TRANSLATE), home)
        free()

        # A paid reply arrives while there is no room for it, and is kept until there is.
        embedded.command = COTTON
        running = embedded.spawn(*game.TRANSLATE)
        game.wait_held(running, 2)
        free = fill(home)
        game.release()
        eventually(lambda: full_disk.HOLDING in running.stderr)
        free()
        game.assert_finished(running.wait())
        assert len(standin.asked("judge")) == 3


def test_the_exports_disk_fills_in_a_batch(cotton, game, standin):
    with small_disk(cotton.folder / "translations", 1) as out:
        running = cotton.spawn(*game.TRANSLATE)
        game.wait_held(running)
        free = fill(out)
        game.release()
        assert_advised(running.wait(), out)
        assert [path.name for path in out.rglob("*") if path.is_file()] == ["filler"]
        free()
        game.assert_finished(cotton(*game.TRANSLATE))
        assert len(standin.asked("judge")) == 2


def test_a_server_of_ones_own_says_that_its_disk_is_full(cotton, game, database_url):
    """Its disk is out of a test's reach, so a trigger raises the error that PostgreSQL would."""

    def refuse(table):
        query(database_url, f"CREATE TRIGGER no BEFORE INSERT ON {table} EXECUTE FUNCTION no_space()")
        return lambda: query(database_url, f"DROP TRIGGER no ON {table}")

    body = "BEGIN RAISE disk_full; END"
    query(database_url, f"CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS '{body}'")
    cotton.command = IMPATIENT
    game.release()
    # Registration copies its rows in, and a batch reserves each call.
    for table in ("segments", "calls"):
        free = refuse(table)
        assert_advised(cotton(*game.TRANSLATE), "PostgreSQL's data")
        free()
    game.assert_finished(cotton(*game.TRANSLATE))


@pytest.mark.parametrize(
    ("number", "words"),
    [(errno.ENOSPC, "Free some space"), (errno.EDQUOT, "Free some space"), (errno.EFBIG, "Raise the limit")],
)
def test_a_write_that_fails_names_its_cause_and_keeps_the_old_file(tmp_path, monkeypatch, number, words):
    def refuse(_):
        raise OSError(number, os.strerror(number))

    path = tmp_path / "de.po"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(CottonError, match=words):
        disk.write(path, b"new")
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("terminal", [False, True])
def test_a_batch_gives_up_only_when_unattended_and_stuck(monkeypatch, capsys, terminal):
    clock = iter(range(0, 1000, 20))
    monkeypatch.setattr(full_disk, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    watch = full_disk.DiskWatch(None)
    for progress in (1, 1, 2, 2):
        watch.saw(progress)
        watch.refused()
        watch.check()
    watch.refused()
    with nullcontext() if terminal else pytest.raises(space.DiskFull):
        watch.check()
    assert capsys.readouterr().err.count(full_disk.HOLDING) == 1
