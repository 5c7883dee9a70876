"""The ledger: a call is reserved before it is made and settled after."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from cotton.engine.states import Step
from db.connection import Connection, execute, fetch_all, fetch_one
from db.engine.accounts import IS_WARM
from db.engine.workers import SILENCE

# The outcome of a call that may have been billed. Its reservation stays, as uncertain spending.
UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Call:
    id: int
    batch_id: int
    account: str
    submission_id: int | None
    step: Step
    model: str
    prefix: str
    reserved_usd: Decimal
    outcome: str | None
    created_at: datetime
    # In the order of the request's lines.
    run_ids: list[int]
    turns: list[int]
    prompt_version: str = ""
    # An inquiry's call has these in place of runs.
    question_ids: list[int] = field(default_factory=list)
    # Of the runs' sources, in bytes.
    lengths: list[int] = field(default_factory=list)

    @property
    def carried_ids(self) -> list[int]:
        return self.question_ids or self.run_ids


@dataclass(frozen=True, slots=True)
class InFlight:
    batch_id: int
    prefix: str
    # Whether the provider had, or by now has, the prefix in its cache.
    warm: bool = False


async def in_flight(conn: Connection, account: str) -> list[InFlight]:
    """The account's direct calls. Submissions have limits of their own."""
    statement = f"""SELECT batch_id, prefix, {IS_WARM.format("c.prefix")} FROM calls c
                    WHERE account = :account AND outcome IS NULL AND lease_until IS NOT NULL"""
    return [InFlight(*row) for row in await fetch_all(conn, statement, account=account)]


async def reserve(
    conn: Connection,
    *,
    batch_id: int,
    account: str,
    step: Step,
    model: str,
    prompt_version: str,
    prefix: str,
    reserved_usd: Decimal,
    run_ids: Sequence[int],
    lease_seconds: float | None,
    submission_id: int | None = None,
    question_ids: Sequence[int] = (),
) -> int:
    """Records the call, sets its worst case aside and claims its runs or questions."""
    row = await fetch_one(
        conn,
        """WITH call AS (
               INSERT INTO calls (batch_id, account, submission_id, step, model, prompt_version, prefix,
                                  reserved_usd, question_ids, created_at, lease_until)
               VALUES (:batch, :account, :submission, :step, :model, :version, :prefix, :usd, :questions,
                       clock_timestamp(), clock_timestamp() + make_interval(secs => :lease)) RETURNING id),
           budget AS (UPDATE batches SET reserved_usd = reserved_usd + :usd WHERE id = :batch),
           claimed AS (UPDATE runs SET call_id = (SELECT id FROM call), progress_at = now()
                       WHERE id = ANY (:runs) RETURNING id, turn),
           asked AS (UPDATE questions SET call_id = (SELECT id FROM call) WHERE id = ANY (:questions)),
           shared AS (INSERT INTO shares (call_id, position, run_id, turn)
                      SELECT call.id, array_position(CAST(:runs AS bigint[]), claimed.id), claimed.id, turn
                      FROM call, claimed)
           SELECT id FROM call""",
        batch=batch_id,
        account=account,
        submission=submission_id,
        step=step.value,
        model=model,
        version=prompt_version,
        prefix=prefix,
        usd=reserved_usd,
        runs=list(run_ids),
        questions=list(question_ids),
        lease=lease_seconds,
    )
    return int(row.id)


async def get(conn: Connection, call_id: int, *, lock: bool = False) -> Call:
    row = await fetch_one(
        conn,
        f"""SELECT id, batch_id, account, submission_id, step, model, prompt_version, prefix, reserved_usd,
                   outcome, created_at, question_ids,
                   array(SELECT run_id FROM shares WHERE call_id = :id ORDER BY position) AS run_ids,
                   array(SELECT turn FROM shares WHERE call_id = :id ORDER BY position) AS turns,
                   array(SELECT (SELECT octet_length(source) FROM runs WHERE id = run_id)
                         FROM shares WHERE call_id = :id ORDER BY position) AS lengths
            FROM calls WHERE id = :id {"FOR NO KEY UPDATE" * lock}""",
        id=call_id,
    )
    return Call(**{**row._asdict(), "step": Step(row.step)})


async def renew(conn: Connection, call_id: int, seconds: float) -> None:
    statement = """UPDATE calls SET lease_until = clock_timestamp() + make_interval(secs => :seconds)
                   WHERE id = :id"""
    await execute(conn, statement, id=call_id, seconds=seconds)


async def lapsed(conn: Connection) -> list[int]:
    """Calls whose worker has stopped renewing their lease, although Postgres could be reached."""
    statement = f"""SELECT id FROM calls WHERE outcome IS NULL AND lease_until < now()
                    AND {SILENCE} IS NOT TRUE ORDER BY id"""
    return [row.id for row in await fetch_all(conn, statement)]


async def predates_config_fault(conn: Connection, call: Call) -> bool:
    statement = """SELECT EXISTS (SELECT FROM calls WHERE batch_id = :batch AND outcome = 'config'
                                                      AND ended_at >= :made)"""
    return bool((await fetch_one(conn, statement, batch=call.batch_id, made=call.created_at))[0])


async def claimed_runs(conn: Connection, run_ids: Sequence[int]) -> set[int]:
    """Those of the runs that are in a call."""
    statement = "SELECT id FROM runs WHERE id = ANY (:runs) AND call_id IS NOT NULL"
    return {row.id for row in await fetch_all(conn, statement, runs=list(run_ids))}


async def close(
    conn: Connection,
    call: Call,
    outcome: str,
    *,
    cost_usd: Decimal = Decimal(0),
    tokens: Mapping[str, int] | None = None,
    request_id: str | None = None,
    error: str | None = None,
    shares: Sequence[Decimal] = (),
) -> None:
    """Turns a reservation into spending, uncertain spending or nothing, and frees the call's runs.

    `shares` has each run's part of the cost.
    """
    kinds = ("input", "output", "cache_write_5m", "cache_write_1h", "cache_read", "thinking")
    await execute(
        conn,
        """WITH budget AS (UPDATE batches SET reserved_usd = reserved_usd - :released,
                                  uncertain_usd = uncertain_usd + :doubted, spent_usd = spent_usd + :cost
                           WHERE id = :batch),
           s (run_id, usd) AS (SELECT * FROM unnest(CAST(:runs AS bigint[]), CAST(:shares AS numeric[]))),
           shared AS (UPDATE shares SET cost_usd = s.usd FROM s
                      WHERE call_id = :id AND shares.run_id = s.run_id AND s.usd IS NOT NULL),
           freed AS (UPDATE runs SET call_id = nullif(call_id, :id), cost_usd = cost_usd + coalesce(s.usd, 0)
                     FROM s WHERE id = ANY (:runs) AND id = s.run_id AND (call_id = :id OR s.usd IS NOT NULL))
           UPDATE calls SET outcome = :outcome, cost_usd = :cost, request_id = :request_id, error = :error,
                  input_tokens = :input, output_tokens = :output, cache_write_5m_tokens = :cache_write_5m,
                  cache_write_1h_tokens = :cache_write_1h, cache_read_tokens = :cache_read,
                  thinking_tokens = :thinking, ended_at = now()
           WHERE id = :id""",
        id=call.id,
        batch=call.batch_id,
        runs=call.run_ids,
        shares=list(shares),
        released=call.reserved_usd * (call.outcome is None),
        doubted=call.reserved_usd * ((outcome == UNKNOWN) - (call.outcome == UNKNOWN)),
        cost=cost_usd,
        outcome=outcome,
        request_id=request_id,
        error=error,
        **{kind: (tokens or {}).get(f"{kind}_tokens", 0) for kind in kinds},
    )


async def share_cost(conn: Connection, call: Call, shares: Sequence[Decimal]) -> None:
    """For programs that import it. `close` takes the shares."""
    await execute(
        conn,
        """WITH s (run_id, usd) AS (
               SELECT * FROM unnest(CAST(:runs AS bigint[]), CAST(:shares AS numeric[]))),
           shared AS (UPDATE shares SET cost_usd = s.usd FROM s
                      WHERE call_id = :id AND shares.run_id = s.run_id)
           UPDATE runs SET cost_usd = cost_usd + s.usd FROM s WHERE id = ANY (:runs) AND id = s.run_id""",
        id=call.id,
        runs=call.run_ids,
        shares=list(shares),
    )


async def source_lengths(conn: Connection, call: Call) -> list[int]:
    """For programs that import it."""
    return (await get(conn, call.id)).lengths
