"""A command gives up on a server that is away, and not because its own process was stopped."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from cli import follow
from cli.full_disk import DiskWatch
from cotton.errors import CottonError
from cotton_services import progress


async def watch(monkeypatch, silences):
    """Temporal leaves one look unanswered for each of so many seconds, and then the batch ends."""
    clock, silences = SimpleNamespace(now=1_000.0), list(silences)

    async def moving(*_):
        return silences

    async def look(*_):
        return progress.Look(len(silences), Decimal(0), "")

    async def keep_started(*_):
        if silences:
            clock.now += silences.pop(0)
            raise TimeoutError

    monkeypatch.setattr(follow, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(follow, "POLL_SECONDS", 0)
    monkeypatch.setattr(follow, "_keep_started", keep_started)
    monkeypatch.setattr(progress, "moving", moving)
    monkeypatch.setattr(progress, "look", look)
    await follow._watch(SimpleNamespace(database=None), [1], DiskWatch(None))


async def test_a_night_asleep_is_not_held_against_the_servers(monkeypatch, capsys):
    await watch(monkeypatch, [8 * 3_600, 1, 1])

    assert capsys.readouterr().err.splitlines()[-1].startswith("3/3 lines")


async def test_a_server_that_stays_silent_ends_the_command(monkeypatch):
    with pytest.raises(CottonError, match="Temporal has stopped answering"):
        await watch(monkeypatch, [15] * 5)


async def test_progress_has_the_rate_and_the_time_left(monkeypatch, capsys):
    await watch(monkeypatch, [15] * 3)

    assert "lines a minute, under a minute left" in capsys.readouterr().err
