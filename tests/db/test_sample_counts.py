"""A sample's population, from the stored counts, against a count of the lines one by one."""

import hashlib
import importlib
import random
from dataclasses import astuple

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations

from cotton_services import sampling
from db.connection import fetch_all, fetch_one
from db.script import samples
from tests.support.engine import script

_ITS_SEGMENT = "id = (SELECT segment_id FROM lines WHERE id = {})"
WRITES = [
    "UPDATE lines SET text = text || '!' WHERE id = {}",
    "UPDATE lines SET text = rtrim(text, '!') WHERE id = {}",
    "UPDATE lines SET made_from = 'other' WHERE id = {}",
    "UPDATE lines SET made_from = inputs, reason = NULL, state = 'translated' WHERE id = {}",
    "UPDATE lines SET state = 'needs_review' WHERE id = {}",
    "UPDATE lines SET reason = 'skipped' WHERE id = {}",
    "UPDATE lines SET origin = 'human' WHERE id = {}",
    "UPDATE lines SET origin = 'machine' WHERE id = {}",
    f"UPDATE segments SET removed_at = now() WHERE {_ITS_SEGMENT}",
    f"UPDATE segments SET removed_at = NULL WHERE {_ITS_SEGMENT}",
]
GERMAN = """SELECT l.*, EXISTS (SELECT FROM runs WHERE line_id = l.id AND id > :run) AS redone
            FROM lines l JOIN segments s ON s.id = l.segment_id WHERE locale = 'de' AND removed_at IS NULL"""


async def recount(conn):
    sample = await fetch_one(conn, "SELECT * FROM samples ORDER BY id DESC LIMIT 1")
    drawn_as = {id: digest.hex for id, digest in zip(sample.line_ids, sample.digests, strict=True)}
    uncovered = present = stale = 0
    for line in await fetch_all(conn, GERMAN, run=sample.after_run):
        unreviewed = (line.state, line.origin) == ("translated", "machine") and line.reason != "skipped"
        fresh = line.made_from == line.inputs
        same = drawn_as.get(line.id) == hashlib.md5(line.text.encode()).hexdigest()
        uncovered += unreviewed and not (same and fresh and not line.redone)
        present += unreviewed or line.id in drawn_as
        stale += unreviewed and not fresh
    return len(drawn_as), uncovered, present, stale


@pytest.fixture
def counted(monkeypatch):
    counted, figures_of = [], samples.figures_of

    def noting(outcomes, population, tries):
        counted.append(astuple(population))
        return figures_of(outcomes, population, tries)

    monkeypatch.setattr(samples, "figures_of", noting)
    return counted


async def test_the_population_follows_every_kind_of_write(engine, counted):
    batch, dice = await engine.run(script(12), to=("de", "fr")), random.Random(14)
    for step in range(120):
        await engine.execute(dice.choice(WRITES).format(dice.randint(1, 24)))
        if step == 70:
            await engine.run(script(12), to=("de", "fr"))
        async with engine.database.begin() as conn:
            if step in (10, 50):
                await sampling.draw(conn, batch.project_id, "de", actor="ana", size=2, new=True)
            if await samples.latest(conn, batch.project_id, "de"):
                assert counted[-1] == await recount(conn), step
    assert all(len(set(figure)) > 1 for figure in zip(*counted, strict=True))


async def test_only_lines_that_change_after_a_draw_are_noted(engine):
    batch = await engine.run(script(3), to=("de", "fr"))
    for _ in range(2):
        async with engine.database.begin() as conn:
            await sampling.draw(conn, batch.project_id, "de", actor="ana", new=True)
        assert await engine.rows("SELECT locale FROM sample_changes") == []

        await engine.execute("UPDATE lines SET text = 'Tor' WHERE segment_id = 1")

        assert await engine.rows("SELECT locale FROM sample_changes") == [("de",)]


async def test_a_sample_from_before_changes_were_noted_is_counted_rightly(engine, counted):
    def upgrade(conn):
        with Operations.context(MigrationContext.configure(conn)):
            importlib.import_module("db.migrations.versions.0024_sample_changes").upgrade()

    batch = await engine.run(script(12), to=("de",))
    async with engine.database.begin() as conn:
        await sampling.draw(conn, batch.project_id, "de", actor="ana", size=2, new=True)
    for gone in ("FUNCTION note_sample_change", "TABLE sample_changes", "INDEX lines_skipped, runs_closed"):
        await engine.execute(f"DROP {gone} CASCADE")
    for line, write in enumerate(WRITES, 1):
        await engine.execute(write.format(line))

    async with engine.database.begin() as conn:
        await conn.run_sync(upgrade)
        await samples.latest(conn, batch.project_id, "de")
        assert counted[-1] == await recount(conn)
    assert counted[-1][1] > 0
