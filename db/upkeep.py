"""Keeping small the tables that would otherwise grow with time alone."""

import sqlalchemy as sa

from db.connection import Connection, execute
from db.locks import try_upkeep
from db.tables.counts import COUNTS

# By table, the rows that nothing reads any more. No line's history and no part of the ledger belongs here.
_OUTLIVED = {
    # One that found nothing is of no use once later ones are there to show that the sweep runs.
    "sweeps": """created_at < now() - interval '30 days'
                 OR created_at < now() - interval '1 day'
                    AND to_needs_review + to_needs_credential + requeued + batches_restarted = 0""",
    "sign_ins": "expires_at <= now()",
    "workers": "seen_at < now() - interval '1 day'",
    "prefixes": "used_at < now() - interval '1 day'",
    "paces": "at < now() - interval '1 day'",
}


async def tidy(conn: Connection) -> None:
    """Waits for nobody: it passes over locked rows, and leaves all to another that is already tidying."""
    if not await try_upkeep(conn):
        return
    for table in COUNTS:
        await execute(conn, _folding(table))
    for name, outlived in _OUTLIVED.items():
        chosen = f"SELECT ctid FROM {name} WHERE {outlived} FOR UPDATE SKIP LOCKED"
        await execute(conn, f"DELETE FROM {name} WHERE ctid = ANY (array({chosen}))")


def _folding(table: sa.Table) -> str:
    keys, figures = ", ".join(table.info["keys"]), table.info["figures"]
    return f"""WITH changes AS (DELETE FROM {table.name} WHERE NOT total RETURNING *)
               INSERT INTO {table.name} AS t ({keys}, {", ".join(figures)}, total)
               SELECT {keys}, {", ".join(f"sum({one})" for one in figures)}, true FROM changes GROUP BY {keys}
               ON CONFLICT ({keys}) WHERE total
               DO UPDATE SET {", ".join(f"{one} = t.{one} + excluded.{one}" for one in figures)}"""
