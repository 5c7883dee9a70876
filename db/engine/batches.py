"""Batches."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import lru_cache

from pydantic import TypeAdapter

from cotton.engine.settings import BatchSettings
from cotton.engine.specs import BatchSpec
from cotton.engine.states import BatchKind, BatchState, Reason
from cotton.guidance.brief import Guide
from db.connection import Connection, Row, allocate_ids, as_json, execute, fetch_all, fetch_one


@dataclass(frozen=True, slots=True)
class Batch:
    id: int
    project_id: int
    project: str
    workflow_id: str
    file_ids: list[int]
    locales: list[str]
    settings: BatchSettings
    account: str | None
    rekey: bool
    urgent: bool
    state: BatchState
    reason: Reason | None
    error: str | None
    budget_usd: Decimal | None
    spent_usd: Decimal
    reserved_usd: Decimal
    uncertain_usd: Decimal
    failures: int
    failed_runs: list[int]
    rejections: int
    not_before: datetime | None
    actor: str
    created_at: datetime
    ended_at: datetime | None
    kind: BatchKind = BatchKind.TRANSLATE

    @property
    def is_inquiry(self) -> bool:
        return self.kind is not BatchKind.TRANSLATE

    @property
    def ended(self) -> bool:
        return self.state in (BatchState.FINISHED, BatchState.CANCELLED)

    @property
    def may_spend(self) -> bool:
        """In these pauses the window's lines are parked, so one that asks was resumed by itself."""
        parked = self.reason in (Reason.QUOTA, Reason.AUTH, Reason.ATTEMPTS_EXHAUSTED)
        return self.state is BatchState.RUNNING or (self.state is BatchState.PAUSED and parked)

    @property
    def submitting(self) -> bool:
        """A submission reaches past the window, so parked lines would not hold it back in a pause."""
        return self.settings.economy and self.state is BatchState.RUNNING

    @property
    def from_service(self) -> bool:
        """A service chose the workflow's id, and expects the translations in its result."""
        usual = f"batch/{self.project}/{self.id}"
        return self.workflow_id != usual and not self.workflow_id.startswith(f"{usual}@")

    @property
    def left_usd(self) -> Decimal | None:
        """What the budget has left before the reservations in flight."""
        return None if self.budget_usd is None else self.budget_usd - self.spent_usd - self.uncertain_usd


_BATCH = TypeAdapter(Batch)
_GUIDE = TypeAdapter(Guide)
_COLUMNS = ", ".join(f"b.{name}" for name in Batch.__annotations__ if name not in ("project", "settings"))
_SELECT = f"""SELECT {_COLUMNS}, CAST(b.settings AS text) AS settings, p.name AS project
              FROM batches b JOIN projects p ON p.id = b.project_id"""
_UNFINISHED = "b.state IN ('running', 'paused')"
_TRANSLATING = "b.kind = 'translate'"
_LOCK = "FOR NO KEY UPDATE OF b"


def _parse(rows: Sequence[Row]) -> list[Batch]:
    return [_BATCH.validate_python(row._asdict() | {"settings": _as_begun(row.settings)}) for row in rows]


@lru_cache(maxsize=64)
def _as_begun(stored: str) -> BatchSettings:
    """A batch that was stored before there was `on_major` let major findings pass, and goes on doing so."""
    settings = json.loads(stored)
    rubric = {"on_major": "pass"} | settings.get("rubric", {})
    return BatchSettings.model_validate(settings | {"rubric": rubric})


async def get(conn: Connection, batch_id: int, *, lock: bool = False) -> Batch:
    return _parse([await fetch_one(conn, f"{_SELECT} WHERE b.id = :id {_LOCK * lock}", id=batch_id)])[0]


async def lock_payer(conn: Connection, call_id: int) -> Batch:
    statement = f"{_SELECT} WHERE b.id = (SELECT batch_id FROM calls WHERE id = :call) {_LOCK}"
    return _parse([await fetch_one(conn, statement, call=call_id)])[0]


async def by_id(conn: Connection, batch_ids: Iterable[int]) -> dict[int, Batch]:
    ids = list(batch_ids)
    rows = await fetch_all(conn, f"{_SELECT} WHERE b.id = ANY (:ids)", ids=ids) if ids else []
    return {batch.id: batch for batch in _parse(rows)}


async def unfinished(
    conn: Connection, project_id: int | None = None, *, with_inquiries: bool = False
) -> list[Batch]:
    where = f"{_UNFINISHED} AND b.project_id = coalesce(:project, b.project_id)"
    where += "" if with_inquiries else f" AND {_TRANSLATING}"
    return _parse(await fetch_all(conn, f"{_SELECT} WHERE {where} ORDER BY b.id", project=project_id))


async def recent(conn: Connection, project_id: int, limit: int) -> list[Batch]:
    statement = f"{_SELECT} WHERE b.project_id = :project AND {_TRANSLATING} ORDER BY b.id DESC LIMIT :limit"
    return _parse(await fetch_all(conn, statement, project=project_id, limit=limit))


async def lock_on_account(conn: Connection, account: str) -> list[Batch]:
    statement = f"{_SELECT} WHERE b.account = :account AND {_UNFINISHED} ORDER BY b.id {_LOCK}"
    return _parse(await fetch_all(conn, statement, account=account))


async def with_key(conn: Connection, project_id: int, key: str) -> Batch | None:
    statement = f"{_SELECT} WHERE b.project_id = :project AND b.idempotency_key = :key"
    return next(iter(_parse(await fetch_all(conn, statement, project=project_id, key=key))), None)


def _scope(spec: BatchSpec) -> dict[str, object]:
    return {
        "project": spec.project_id,
        "files": sorted(spec.file_ids),
        "segments": None if spec.segment_ids is None else sorted(spec.segment_ids),
        "locales": sorted(spec.locales),
    }


async def lock_with_scope(conn: Connection, spec: BatchSpec) -> list[Batch]:
    """The unfinished batches that were ordered for the same lines."""
    statement = f"""
        {_SELECT} WHERE b.project_id = :project AND {_UNFINISHED} AND b.idempotency_key IS NULL
        AND {_TRANSLATING} AND b.file_ids = CAST(:files AS bigint[]) AND b.locales = CAST(:locales AS text[])
        AND b.segment_ids IS NOT DISTINCT FROM CAST(:segments AS bigint[]) ORDER BY b.id {_LOCK}"""
    return _parse(await fetch_all(conn, statement, **_scope(spec)))


async def lock_inquiries(conn: Connection, project_id: int, kind: BatchKind, subject: str) -> list[Batch]:
    statement = f"""{_SELECT} WHERE b.project_id = :project AND {_UNFINISHED}
                    AND b.kind = :kind AND b.subject = :subject ORDER BY b.id {_LOCK}"""
    return _parse(await fetch_all(conn, statement, project=project_id, kind=kind.value, subject=subject))


async def make_inquiry(conn: Connection, batch_id: int, kind: BatchKind, subject: str) -> None:
    statement = "UPDATE batches SET kind = :kind, subject = :subject WHERE id = :id"
    await execute(conn, statement, id=batch_id, kind=kind.value, subject=subject)


async def create(conn: Connection, spec: BatchSpec, *, urgent: bool) -> int:
    if spec.workflow_id:
        # A service has used an id again. The sweep could never restart the earlier batch under it.
        await execute(
            conn,
            f"""UPDATE batches b SET workflow_id = 'batch/' || p.name || '/' || b.id FROM projects p
                WHERE p.id = b.project_id AND b.workflow_id = :id AND {_UNFINISHED}""",
            id=spec.workflow_id,
        )
    [batch_id] = await allocate_ids(conn, "batches", 1)
    await execute(
        conn,
        """INSERT INTO batches (id, project_id, workflow_id, idempotency_key, file_ids, segment_ids, locales,
                                settings, guides, account, urgent, budget_usd, actor, source_locale, markup)
           SELECT :id, p.id, coalesce(:workflow_id, 'batch/' || name || '/' || :id), :key, :files, :segments,
                  :locales, CAST(:settings AS jsonb), CAST(:guides AS jsonb),
                  :account, :urgent, :budget, :actor, f.source_locale, f.markup
           FROM projects p LEFT JOIN files f ON f.id = :file AND f.content IS NULL WHERE p.id = :project""",
        id=batch_id,
        file=spec.file_ids[0] if len(spec.file_ids) == 1 else None,
        workflow_id=spec.workflow_id,
        key=spec.idempotency_key,
        settings=as_json(spec.settings),
        guides=as_json(dict(spec.guides)),
        account=spec.account,
        urgent=urgent,
        budget=spec.budget_usd,
        actor=spec.actor,
        **_scope(spec),
    )
    return batch_id


async def update_spec(conn: Connection, batch_id: int, spec: BatchSpec) -> None:
    """Takes a repeated spec's settings. A paused batch keeps its account, as only a resume changes that."""
    await execute(
        conn,
        """UPDATE batches SET settings = CAST(:settings AS jsonb), guides = CAST(:guides AS jsonb),
                  budget_usd = coalesce(:budget, budget_usd),
                  account = CASE WHEN state = 'running' THEN coalesce(:account, account) ELSE account END
           WHERE id = :id""",
        id=batch_id,
        settings=as_json(spec.settings),
        guides=as_json(dict(spec.guides)),
        budget=spec.budget_usd,
        account=spec.account,
    )


async def guide(conn: Connection, batch_id: int, locale: str) -> Guide:
    statement = "SELECT guides -> CAST(:locale AS text) AS guide FROM batches WHERE id = :id"
    return _GUIDE.validate_python((await fetch_one(conn, statement, id=batch_id, locale=locale)).guide or {})


async def set_state(
    conn: Connection, batch_id: int, state: BatchState, reason: Reason | None = None, error: str | None = None
) -> None:
    """An ended batch stays ended. Any change starts the counts of failures afresh."""
    await execute(
        conn,
        f"""UPDATE batches b SET state = :state, reason = :reason, error = :error,
                   failures = 0, failed_runs = '{{}}', rejections = 0, not_before = NULL,
                   rekey = rekey AND :running, ended_at = CASE WHEN :ended THEN now() END
            WHERE id = :id AND {_UNFINISHED}""",
        id=batch_id,
        state=state.value,
        reason=reason and reason.value,
        error=error,
        running=state is BatchState.RUNNING,
        ended=state in (BatchState.FINISHED, BatchState.CANCELLED),
    )


async def set_budget(conn: Connection, batch_id: int, budget_usd: Decimal) -> None:
    await execute(conn, "UPDATE batches SET budget_usd = :usd WHERE id = :id", id=batch_id, usd=budget_usd)


async def set_account(conn: Connection, batch_id: int, account: str, *, rekey: bool) -> None:
    statement = "UPDATE batches SET account = :account, rekey = :rekey WHERE id = :id"
    await execute(conn, statement, id=batch_id, account=account, rekey=rekey)


async def note_reply(conn: Connection, batch_id: int) -> None:
    await execute(
        conn,
        """UPDATE batches SET failures = 0, failed_runs = '{}', rejections = 0, not_before = NULL,
                  rekey = false, reason = nullif(reason, 'outage'),
                  error = CASE WHEN state = 'paused' THEN error END
           WHERE id = :id AND (failures > 0 OR rejections > 0 OR rekey)""",
        id=batch_id,
    )


async def note_failure(conn: Connection, batch_id: int, failed_runs: Sequence[int]) -> None:
    statement = "UPDATE batches SET failures = failures + 1, failed_runs = :runs WHERE id = :id"
    await execute(conn, statement, id=batch_id, runs=list(failed_runs))


async def note_rejection(conn: Connection, batch_id: int) -> None:
    """For programs that import it. A control call, not this count, decides whether a batch pauses."""
    await execute(conn, "UPDATE batches SET rejections = rejections + 1 WHERE id = :id", id=batch_id)


async def hold_for_outage(conn: Connection, batch_id: int, error: str, seconds: float) -> None:
    await execute(
        conn,
        """UPDATE batches SET reason = 'outage', error = :error,
                  not_before = now() + make_interval(secs => :seconds)
           WHERE id = :id AND state = 'running'""",
        id=batch_id,
        error=error,
        seconds=seconds,
    )
