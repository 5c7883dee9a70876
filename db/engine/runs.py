"""Runs, and the changes of state that their lines follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from cotton.engine.policy import Progress, chain_links
from cotton.engine.specs import RunSpec
from cotton.engine.states import LineState, Reason, Step
from cotton.guidance.brief import Brief
from db.connection import Connection, Row, allocate_ids, as_json, copy_rows, execute, fetch_all, fetch_one
from db.locks import PROJECT_IS_FREE

# Completes a statement whose CTE `moving` lists line ids. Approved lines never move.
_FOLLOW = """
    old AS (SELECT id, state FROM lines WHERE id IN (SELECT line_id FROM moving)
            AND state <> :state AND state = ANY (:from_states) ORDER BY id FOR NO KEY UPDATE),
    changed AS (UPDATE lines l SET state = :state, reason = :line_reason, version = version + 1
                FROM old WHERE l.id = old.id RETURNING l.id, old.state)
    INSERT INTO state_log (line_id, from_state, to_state, reason, actor)
    SELECT id, state, :state, :reason, :actor FROM changed"""
_OPEN_STATES = ["pending", "draft", "needs_credential"]
_MANY_ROWS = 1_000


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    batch_id: int
    segment_id: int
    locale: str
    proposal: bool
    pack: int
    state: str
    reason: str | None
    error: str | None
    progress: Progress
    attempts: int
    attempt_token: str | None
    call_id: int | None
    closed: bool
    gathering: bool = False

    @property
    def needs_call(self) -> bool:
        return not (self.progress.step is Step.FINALIZE or self.closed or self.call_id or self.gathering)


def progress_of(row: Row) -> Progress:
    return _progress(row.step, row.turn, row.ending, row.bad_replies, row.failures, row.pack_limit)


@lru_cache(maxsize=256)
def _progress(
    step: str, turn: int, ending: str | None, bad_replies: int, failures: int, pack_limit: int | None
) -> Progress:
    return Progress(Step(step), turn, Reason(ending) if ending else None, bad_replies, failures, pack_limit)


def parse(row: Row) -> Run:
    return Run(
        row.id,
        row.batch_id,
        row.segment_id,
        row.locale,
        row.proposal,
        row.pack,
        row.state,
        row.reason,
        row.error,
        progress_of(row),
        row.attempts,
        row.attempt_token,
        row.call_id,
        row.closed_at is not None,
        row.gathering,
    )


COLUMNS = """r.id, r.batch_id, r.pack, r.state, r.reason, r.error, r.step, r.turn, r.ending, r.bad_replies,
             r.failures, r.pack_limit, r.attempts, r.attempt_token, r.call_id, r.closed_at,
             r.segment_id, r.locale, r.proposal, r.gathering"""


async def get(conn: Connection, run_id: int, *, lock: bool = False) -> Run:
    statement = f"SELECT {COLUMNS} FROM runs r WHERE id = :id {'FOR NO KEY UPDATE' * lock}"
    return parse(await fetch_one(conn, statement, id=run_id))


async def lock_all(conn: Connection, run_ids: Sequence[int], *, wait: bool) -> list[Run]:
    """Without `wait`, it skips a run that is locked or whose project is, and so cannot deadlock."""
    rows = await fetch_all(
        conn,
        f"""SELECT {COLUMNS} FROM runs r JOIN batches b ON b.id = r.batch_id
            WHERE r.id = ANY (:runs) AND {"true" if wait else PROJECT_IS_FREE}
            ORDER BY r.id FOR NO KEY UPDATE OF r {"" if wait else "SKIP LOCKED"}""",
        runs=list(run_ids),
    )
    return [parse(row) for row in rows]


async def open_on(conn: Connection, file_ids: Sequence[int], locales: Sequence[str]) -> Sequence[Row]:
    """`id`, `line_id`, `batch_id`, `inputs` and `proposal` of the open runs on these lines."""
    return await fetch_all(
        conn,
        """SELECT r.id, r.line_id, r.batch_id, r.inputs, r.proposal FROM runs r
           JOIN segments s ON s.id = r.segment_id
           WHERE s.file_id = ANY (:files) AND r.locale = ANY (:locales) AND r.closed_at IS NULL""",
        files=list(file_ids),
        locales=list(locales),
    )


async def open_for(conn: Connection, line_ids: Sequence[int]) -> Sequence[Row]:
    """The same for a few lines, named one by one."""
    statement = """SELECT id, line_id, batch_id, inputs, proposal FROM runs
                   WHERE line_id = ANY (:lines) AND closed_at IS NULL"""
    return await fetch_all(conn, statement, lines=list(line_ids))


async def create(
    conn: Connection,
    batch_id: int,
    packs: Sequence[Sequence[RunSpec]],
    pivot: str | None,
    *,
    actor: str,
    twins: Sequence[Sequence[RunSpec]] = (),
) -> None:
    """Opens a run for each line and sets the lines pending. Ids follow the order of the packs.

    The lines of `twins` wait for the result of their first twin in `packs`.
    """
    paid, packs = len(packs), [*packs, *twins]
    count = sum(map(len, packs))
    ids = iter(await allocate_ids(conn, "runs", count))
    nothing = Brief()

    pack_ids = [[next(ids) for _ in pack] for pack in packs]
    links = chain_links(packs)
    originals: dict[int, int] = {}

    def rows(at: int) -> list[tuple[object, ...]]:
        pack, run_ids = packs[at], pack_ids[at]
        follows = pack_ids[at - 1][0] if links[at] else None
        for run_id, line in zip(run_ids, pack, strict=True):
            originals.setdefault(line.twins, run_id)
        step = "pivot" if pivot not in (None, pack[0].locale) else "generate"
        return [
            (
                *(run_id, run_ids[0], follows, batch_id, step, line.line_id, line.segment_id, line.locale),
                *(line.entry.text, line.inputs, line.proposal),
                "{}" if line.brief == nothing else as_json(line.brief),
                originals[line.twins] if at >= paid else None,
            )
            for run_id, line in zip(run_ids, pack, strict=True)
        ]

    columns = ["id", "pack", "follows", "batch_id", "step", "line_id", "segment_id", "locale"]
    columns += ["source", "inputs", "proposal", "brief", "twin_of"]
    await copy_rows(conn, "runs", columns, (row for at in range(len(packs)) for row in rows(at)))
    if count > _MANY_ROWS:
        # Plans made for the table as it was would scan it whole.
        await execute(conn, "ANALYZE runs")
    await execute(
        conn,
        f"""WITH moving AS (SELECT line_id FROM runs WHERE batch_id = :batch AND closed_at IS NULL
                            AND NOT in_window AND NOT proposal), {_FOLLOW}""",
        batch=batch_id,
        state="pending",
        from_states=["translated", "needs_review"],
        line_reason=None,
        reason="new_run",
        actor=actor,
    )


async def supersede(conn: Connection, line_ids: Sequence[int], *, reason: str, actor: str) -> None:
    """Closes the lines' open runs, which can then write nothing."""
    if not line_ids:
        return
    # A claim locks a batch and then its runs. The caller may need the batch later, so it goes first here too.
    await execute(
        conn,
        """SELECT FROM batches WHERE id IN (SELECT batch_id FROM runs WHERE line_id = ANY (:lines)
                                            AND closed_at IS NULL) ORDER BY id FOR NO KEY UPDATE""",
        lines=list(line_ids),
    )
    await execute(
        conn,
        f"""WITH moving AS (
                UPDATE runs SET state = 'superseded', reason = :reason, closed_at = now(), call_id = NULL
                WHERE line_id = ANY (:lines) AND closed_at IS NULL RETURNING line_id), {_FOLLOW}""",
        lines=list(line_ids),
        state="pending",
        from_states=_OPEN_STATES,
        line_reason=None,
        reason=reason,
        actor=actor,
    )


async def move(
    conn: Connection, run_ids: Sequence[int], state: LineState, reason: str | None, *, actor: str
) -> None:
    """Moves open runs among pending, draft and needs_credential, and their lines with them."""
    if not run_ids:
        return
    await execute(
        conn,
        f"""WITH moved AS (
                UPDATE runs SET state = :state, reason = :line_reason, progress_at = now(), in_window = true,
                       dispatched_at = CASE WHEN :drafting THEN coalesce(dispatched_at, now()) END
                WHERE id = ANY (:runs) AND closed_at IS NULL RETURNING line_id, proposal),
            moving AS (SELECT line_id FROM moved WHERE NOT proposal), {_FOLLOW}""",
        runs=list(run_ids),
        state=state.value,
        drafting=state is LineState.DRAFT,
        from_states=_OPEN_STATES,
        line_reason=None if reason == "resume" else reason,
        reason=reason,
        actor=actor,
    )


async def count_attempts(conn: Connection, counts: Sequence[tuple[int, int, str, str]]) -> None:
    """Each count is a run's id, its attempts so far, and the attempt's token and workflow id."""
    if not counts:
        return
    ids, attempts, tokens, workflows = map(list, zip(*counts, strict=True))
    await execute(
        conn,
        """UPDATE runs r SET attempts = c.attempts, attempt_token = c.token, workflow_id = c.workflow_id
           FROM unnest(CAST(:ids AS bigint[]), CAST(:attempts AS int[]), CAST(:tokens AS text[]),
                       CAST(:workflows AS text[])) c (id, attempts, token, workflow_id)
           WHERE r.id = ANY (:ids) AND r.id = c.id""",
        ids=ids,
        attempts=attempts,
        tokens=tokens,
        workflows=workflows,
    )


async def reset_attempts(conn: Connection, run_ids: Sequence[int]) -> None:
    statement = "UPDATE runs SET attempts = 0, attempt_token = NULL, error = NULL WHERE id = ANY (:runs)"
    await execute(conn, statement, runs=list(run_ids))


async def note_error(conn: Connection, run_ids: Sequence[int], error: str) -> None:
    await execute(
        conn, "UPDATE runs SET error = :error WHERE id = ANY (:runs)", runs=list(run_ids), error=error
    )


async def touch(conn: Connection, run_id: int) -> None:
    await execute(conn, "UPDATE runs SET progress_at = now() WHERE id = :id", id=run_id)


async def advance(conn: Connection, progress: dict[int, Progress]) -> None:
    """Stores where each run now stands, and ends any claim on it. One that starts a turn leaves its pack."""
    if not progress:
        return
    await execute(
        conn,
        """UPDATE runs r SET step = p.step, turn = p.turn, ending = p.ending, bad_replies = p.bad_replies,
                  failures = p.failures, pack_limit = p.pack_limit, call_id = NULL, progress_at = now(),
                  gathering = p.turn > r.turn
           FROM jsonb_each(CAST(:progress AS jsonb)) AS e, jsonb_to_record(e.value)
                AS p (step text, turn int, ending text, bad_replies int, failures int, pack_limit int)
           WHERE r.id = ANY (:runs) AND r.id = CAST(e.key AS bigint)""",
        runs=list(progress),
        progress=as_json(progress),
    )


async def end_flagged(conn: Connection, batch_id: int) -> bool:
    """Sends the batch's idle runs that have a flagged candidate to their last step. False if it has none."""
    ended = await fetch_all(
        conn,
        """UPDATE runs SET step = 'finalize', ending = 'flagged', progress_at = now() WHERE id = ANY (array(
                SELECT id FROM runs r WHERE batch_id = :batch AND closed_at IS NULL AND step <> 'finalize'
                AND turn > 1 AND call_id IS NULL
                AND EXISTS (SELECT FROM judgments j WHERE j.run_id = r.id AND j.flagged)
                ORDER BY id FOR NO KEY UPDATE)) RETURNING id""",
        batch=batch_id,
    )
    return bool(ended)


async def rejoin_packs(conn: Connection, batch_id: int) -> None:
    """Forgets the splits and doubts of a batch's runs, once the fault has proved to be none of theirs."""
    await execute(
        conn,
        """UPDATE runs SET pack_limit = NULL, ending = NULL WHERE id = ANY (array(
               SELECT id FROM runs WHERE batch_id = :batch AND closed_at IS NULL AND step <> 'finalize'
               AND (pack_limit IS NOT NULL OR ending IS NOT NULL) ORDER BY id FOR NO KEY UPDATE))""",
        batch=batch_id,
    )


async def adopt(conn: Connection, run_ids: Sequence[int], batch_id: int) -> None:
    """Hands runs that nobody is working on to another batch, with their turns."""
    await execute(
        conn,
        """UPDATE runs SET batch_id = :batch, attempts = 0, attempt_token = NULL, dispatched_at = NULL,
                  ending = CASE WHEN step = 'finalize' THEN ending END
           WHERE id = ANY (:runs) AND closed_at IS NULL""",
        runs=list(run_ids),
        batch=batch_id,
    )


@dataclass(frozen=True, slots=True)
class StoredTurn:
    """A run, and what one of its turns has stored."""

    run: Run
    generated: bool
    passed: bool | None
    spent_usd: Decimal
    # A call that has claimed the run is still within its lease.
    claimed: bool


async def stored_turns(conn: Connection, run_ids: Sequence[int], turn: int) -> list[StoredTurn]:
    """The subquery hides the number of runs from Postgres, which would otherwise plan this anew each time."""
    rows = await fetch_all(
        conn,
        f"""SELECT {COLUMNS}, c.turn IS NOT NULL AS generated, j.passed,
                   coalesce(j.spent_usd, r.cost_usd) AS spent_usd,
                   (SELECT coalesce(lease_until > now(), true) FROM calls WHERE id = r.call_id) IS TRUE
                   AS claimed
            FROM unnest((SELECT CAST(:runs AS bigint[]))) asked (id),
                 LATERAL (SELECT * FROM runs WHERE id = asked.id OFFSET 0) r
            LEFT JOIN LATERAL (SELECT * FROM candidates WHERE run_id = r.id AND turn = :turn OFFSET 0) c
                 ON true
            LEFT JOIN LATERAL (SELECT * FROM judgments WHERE run_id = r.id AND turn = :turn OFFSET 0) j
                 ON true""",
        runs=list(dict.fromkeys(run_ids)),
        turn=turn,
    )
    return [StoredTurn(parse(row), row.generated, row.passed, row.spent_usd, row.claimed) for row in rows]
