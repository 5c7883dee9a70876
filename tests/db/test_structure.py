"""The schema against its migrations, and the invariants that it holds."""

import pytest
from sqlalchemy.exc import IntegrityError

from cotton.errors import CottonError
from db.connection import execute, fetch_all, open_database
from db.migrations import head
from db.tables import metadata
from tests.support.engine import script

CATALOG = """
    SELECT concat_ws(' ', table_name, column_name, udt_name, numeric_precision, numeric_scale, is_nullable,
                     column_default, is_identity, generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'alembic_version'
    UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename <> 'alembic_version'
    UNION ALL SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid)) FROM pg_constraint
              WHERE connamespace = 'public'::regnamespace AND conrelid <> 'alembic_version'::regclass"""


async def test_the_migrations_produce_exactly_the_declared_schema(database):
    async with database.begin() as conn:
        assert await fetch_all(conn, "SELECT version_num FROM alembic_version") == [(head(),)]
        migrated = set(await fetch_all(conn, CATALOG))
        await conn.run_sync(metadata.drop_all)
        assert not await fetch_all(conn, CATALOG)
        await conn.run_sync(metadata.create_all)
        assert set(await fetch_all(conn, CATALOG)) == migrated


async def test_a_database_from_a_newer_cotton_is_refused(database, database_url):
    async with database.begin() as conn:
        await execute(conn, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(CottonError, match="Upgrade Cotton"):
        async with open_database(database_url):
            pass


async def test_postgres_holds_the_invariants(engine):
    await engine.run(script(1))
    for statement in [
        "UPDATE judgments SET failed_gates = '[\"meaning\"]'",
        "UPDATE lines SET text = NULL, origin = NULL",
        "UPDATE lines SET state = 'approved'",
        "UPDATE runs SET attempts = 4",
        "UPDATE batches SET reserved_usd = -1",
        "INSERT INTO events (project_id, run_id, type, turn) SELECT 1, run_id, type, turn FROM events",
    ]:
        with pytest.raises(IntegrityError):
            await engine.execute(statement)
