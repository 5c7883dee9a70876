"""The stored counts, and what the sweep deletes."""

from alembic import command
from alembic.config import Config

from cotton.contracts import SweepRequest
from db import migrations, upkeep
from db.connection import execute, fetch_all
from db.reports import statistics
from db.tables import metadata
from db.tables.counts import COUNTS
from tests.support.counts import MISCOUNTS, miscounts
from tests.support.engine import script

DECIDE = """INSERT INTO decisions (line_id, action, actor, text_before, text_after, state_before,
                                   state_after, score)
            SELECT id, '{}', 'ana', text, {}, '{}', 'approved', score FROM lines WHERE id <= {}"""


async def sizes(engine, names):
    return {name: await engine.value(f"SELECT count(*) FROM {name}") for name in names}


async def test_counts_follow_every_kind_of_write_and_survive_folding(engine):
    await engine.run(script(4), to=("de", "fr"))
    for statement in [
        DECIDE.format("approve", "text", "translated", 3),
        DECIDE.format("edit", "'Anders.'", "approved", 2),
        DECIDE.format("send_back", "NULL", "translated", 1),
        "UPDATE decisions SET undone = true WHERE line_id = 2 AND action = 'approve'",
        "DELETE FROM decisions WHERE action = 'send_back'",
        "UPDATE lines SET reason = 'flagged', made_from = 'other', text = 'Ü' WHERE id <= 3",
        "UPDATE lines SET project_id = NULL WHERE locale = 'fr'",
        "UPDATE judgments SET passed = false, score = 0, failed_gates = '[\"meaning\"]' WHERE run_id = 1",
        "UPDATE runs SET state = 'superseded' WHERE id = 1",
        "UPDATE calls SET ended_at = ended_at - interval '3 hours' WHERE id = 1",
    ]:
        await engine.execute(statement)
        assert await miscounts(engine.database) == [], statement
        async with engine.database.begin() as conn:
            await upkeep.tidy(conn)
        assert await miscounts(engine.database) == [], statement
    assert all((await sizes(engine, [table.name for table in COUNTS])).values())

    await engine.execute("UPDATE line_counts SET stale = stale + 1")
    assert await miscounts(engine.database)


async def test_removed_segments_are_not_in_the_figures(engine):
    batch = await engine.run(script(3))
    await engine.execute("UPDATE lines SET made_from = 'other', reason = 'flagged', text = 'Tor'")
    await engine.execute("UPDATE segments SET removed_at = now() WHERE position = 0")

    [german] = await statistics.by_locale(engine.database, batch.project_id)

    assert (german.total, german.stale, german.flagged, german.first_turn_total) == (2, 2, 2, 3)
    assert german.provenance["machine"].characters == 6


async def test_writers_of_the_same_count_and_the_sweep_wait_for_nobody(engine):
    await engine.run(script(3))
    await engine.stop_workers()
    database = engine.database
    async with database.begin() as one, database.begin() as two, database.begin() as sweep:
        for conn in (one, two, sweep):
            await execute(conn, "SET LOCAL lock_timeout = '1ms'")
        for conn, row in ((one, 1), (two, 2), (one, 3)):
            await execute(conn, f"UPDATE lines SET state = 'needs_review' WHERE id = {row}")
            await execute(conn, f"UPDATE runs SET cost_usd = 1 WHERE id = {row}")
            await upkeep.tidy(sweep)
        await upkeep.tidy(two)
    assert await miscounts(database) == []


async def test_the_migration_counts_what_is_there(engine):
    await engine.run(script(3))
    await engine.execute(DECIDE.format("approve", "text", "translated", 2))
    await engine.stop_workers()

    def migrate_again(conn):
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", migrations.__path__[0])
        command.stamp(config, "0021")
        command.upgrade(config, "0022")

    async with engine.database.begin() as conn:
        await execute(conn, "DROP INDEX segments_removed, segments_to_rerecord")
        for table in COUNTS:
            functions = (f"{table.name}_on_{event}" for event in ("insert", "update", "delete", "truncate"))
            await execute(conn, f"DROP FUNCTION {', '.join(functions)} CASCADE")
            await execute(conn, f"DROP TABLE {table.name}")
        await conn.run_sync(migrate_again)
        assert await fetch_all(conn, MISCOUNTS) == []
    assert all((await sizes(engine, [table.name for table in COUNTS])).values())


async def test_the_sweep_deletes_what_is_outlived_and_nothing_else(engine):
    await engine.pause_sweeps()
    await engine.run(script(2))
    for statement in [
        """INSERT INTO sweeps (token, requeued, created_at)
           SELECT 'day ' || days || ' did ' || did, did, now() - make_interval(days => days)
           FROM unnest(ARRAY[0, 2, 31]) days, unnest(ARRAY[0, 1]) did""",
        "INSERT INTO sign_ins VALUES ('old', 't', now()), ('live', 't', now() + interval '1 hour')",
        "INSERT INTO workers (id, seen_at) VALUES ('gone', now() - interval '2 days')",
        "INSERT INTO prefixes SELECT fingerprint, 'cold', now() - interval '2 days' FROM accounts",
        "INSERT INTO paces (batch_id, lines_left, at) SELECT id, 99, now() - interval '2 days' FROM batches",
        *(
            f"UPDATE {name} SET created_at = '2001-01-01'"
            for name in ("state_log", "calls", "events", "runs")
        ),
    ]:
        await engine.execute(statement)
    passing = {"sweeps", "sign_ins", "workers", "prefixes", "paces", *(table.name for table in COUNTS)}
    lasting = await sizes(engine, metadata.tables.keys() - passing)

    async def left():
        rows = await engine.rows(
            """SELECT token FROM sweeps WHERE token LIKE 'day%' UNION SELECT digest FROM sign_ins
               UNION SELECT id FROM workers WHERE id = 'gone'
               UNION SELECT prefix FROM prefixes WHERE prefix = 'cold'
               UNION SELECT 'pace' FROM paces WHERE lines_left = 99
               UNION SELECT 'unfolded' FROM line_counts WHERE NOT total"""
        )
        return sorted(row.token for row in rows)

    async def sweep(request):
        queue = engine.task_queue
        await engine.client.execute_workflow("ReconcileDrafts", request, id=queue, task_queue=queue)

    before = await left()
    await sweep(SweepRequest(dry_run=True))
    assert await left() == before
    await sweep(SweepRequest())
    assert await left() == ["day 0 did 0", "day 0 did 1", "day 2 did 1", "live"]
    assert await sizes(engine, lasting) == lasting
