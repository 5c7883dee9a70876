"""Accounts: whether one may be spent on, and how fast."""

from dataclasses import asdict, dataclass
from datetime import datetime

from pydantic import TypeAdapter

from cotton.engine.states import AccountState, Reason
from cotton.engine.throttle import Throttle
from db.connection import Connection, as_json, execute, fetch_one

_THROTTLE = TypeAdapter(Throttle)
IS_WARM = """EXISTS (SELECT FROM prefixes p WHERE p.account = :account AND p.prefix = {}
                                              AND p.used_at > now() - interval '270 seconds')"""
_MARK_WARM = """INSERT INTO prefixes (account, prefix) VALUES (:account, :prefix)
                ON CONFLICT (account, prefix) DO UPDATE SET used_at = now()"""


@dataclass(frozen=True, slots=True)
class Account:
    fingerprint: str
    state: AccountState
    reason: Reason | None
    error: str | None
    state_since: datetime
    throttle: Throttle
    # The database's clock, which all workers share.
    now: datetime


async def ensure(conn: Connection, fingerprint: str) -> None:
    statement = "INSERT INTO accounts (fingerprint) VALUES (:account) ON CONFLICT DO NOTHING"
    await execute(conn, statement, account=fingerprint)


async def get(conn: Connection, fingerprint: str, *, lock: bool = False) -> Account:
    """The lock comes before any batch's, and puts all of the account's reservations in one order."""
    return await _find(conn, ":key", fingerprint, lock=lock)


async def lock_payer(conn: Connection, call_id: int) -> Account:
    return await _find(conn, "(SELECT account FROM calls WHERE id = :key)", call_id, lock=True)


async def _find(conn: Connection, fingerprint: str, key: object, *, lock: bool) -> Account:
    row = await fetch_one(
        conn,
        f"""SELECT a.*, clock_timestamp() AS now
            FROM (SELECT * FROM accounts WHERE fingerprint = {fingerprint} {"FOR NO KEY UPDATE" * lock}) a""",
        key=key,
    )
    return Account(
        row.fingerprint,
        AccountState(row.state),
        row.reason and Reason(row.reason),
        row.error,
        row.state_since,
        _THROTTLE.validate_python(row._asdict()),
        row.now,
    )


async def set_state(
    conn: Connection,
    fingerprint: str,
    state: AccountState,
    reason: Reason | None = None,
    error: str | None = None,
) -> None:
    await execute(
        conn,
        """UPDATE accounts SET state = :state, reason = :reason, error = :error,
                  state_since = clock_timestamp()
           WHERE fingerprint = :account""",
        account=fingerprint,
        state=state.value,
        reason=reason and reason.value,
        error=error,
    )


async def set_throttle(
    conn: Connection, fingerprint: str, throttle: Throttle, *, warm: str | None = None
) -> None:
    """It also marks the prefix `warm`, since every reply does both under the account's lock."""
    await execute(
        conn,
        f"""{"" if warm is None else f"WITH marked AS ({_MARK_WARM})"}
            UPDATE accounts SET concurrency = :concurrency, refusals = :refusals, not_before = :not_before,
                   requests_at = :requests_at, tokens_at = :tokens_at, urgent_until = :urgent_until,
                   wary = :wary, allowances = CAST(:allowances AS jsonb)
            WHERE fingerprint = :account""",
        account=fingerprint,
        prefix=warm,
        **asdict(throttle) | {"allowances": as_json(throttle.allowances)},
    )


async def is_warm(conn: Connection, fingerprint: str, prefix: str) -> bool:
    """Whether the provider should still have the prefix in its five-minute cache."""
    statement = f"SELECT {IS_WARM.format(':prefix')}"
    return bool((await fetch_one(conn, statement, account=fingerprint, prefix=prefix))[0])


async def mark_warm(conn: Connection, fingerprint: str, prefix: str) -> None:
    await execute(conn, _MARK_WARM, account=fingerprint, prefix=prefix)
