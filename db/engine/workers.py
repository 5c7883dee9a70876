"""Which workers are up, and which accounts they hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from db.connection import Connection, execute, fetch_all

BEAT_SECONDS = 2
_LIVE = f"seen_at > now() - interval '{4 * BEAT_SECONDS} seconds'"
# No worker has been heard for three beats, so it may be Postgres that was away. Null if there is none.
SILENCE = f"(SELECT max(seen_at) < now() - interval '{3 * BEAT_SECONDS} seconds' FROM workers)"


@dataclass(frozen=True, slots=True)
class Holder:
    account: str
    foreground: bool
    # A foreground worker's own.
    batch_ids: tuple[int, ...] = ()

    def serves(self, batch_id: int | None) -> bool:
        return not self.foreground or batch_id in self.batch_ids


async def beat(
    conn: Connection, worker_id: str, account: str | None, batch_ids: Sequence[int] | None
) -> None:
    """The first worker to end a silence adds its length to the leases, since none could be renewed."""
    await execute(
        conn,
        f"""WITH extended AS (
                UPDATE calls SET lease_until = lease_until + (now() - (SELECT max(seen_at) FROM workers))
                WHERE id = ANY (array(
                    SELECT id FROM calls WHERE outcome IS NULL AND lease_until IS NOT NULL AND {SILENCE}
                    AND EXISTS (SELECT FROM workers WHERE id = :id) FOR NO KEY UPDATE SKIP LOCKED)))
            INSERT INTO workers (id, account, batch_ids) VALUES (:id, :account, :batches)
            ON CONFLICT (id) DO UPDATE SET seen_at = now()""",
        id=worker_id,
        account=account,
        batches=None if batch_ids is None else list(batch_ids),
    )


async def leave(conn: Connection, worker_id: str) -> None:
    statement = "DELETE FROM workers WHERE id = :id OR seen_at < now() - interval '1 day'"
    await execute(conn, statement, id=worker_id)


async def with_keys(conn: Connection) -> list[Holder]:
    """The live workers with a key, newest first."""
    statement = f"""SELECT account, batch_ids FROM workers WHERE {_LIVE} AND account IS NOT NULL
                    ORDER BY started_at DESC"""
    rows = await fetch_all(conn, statement)
    return [Holder(account, ids is not None, tuple(ids or ())) for account, ids in rows]


async def holders(conn: Connection, batch_id: int | None) -> list[Holder]:
    """Those of them that may work for the batch."""
    return [holder for holder in await with_keys(conn) if holder.serves(batch_id)]


async def background_account(conn: Connection) -> str | None:
    return next((holder.account for holder in await holders(conn, None)), None)


async def any_background(conn: Connection) -> bool:
    return bool(await fetch_all(conn, f"SELECT 1 FROM workers WHERE {_LIVE} AND batch_ids IS NULL LIMIT 1"))
