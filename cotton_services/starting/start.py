"""The one way in which a script becomes a batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

from cotton.registration.overlap import overlaps
from cotton.registration.plan import Plan, Request
from cotton_model.estimate import Estimate
from cotton_services import register
from cotton_services.across import compare
from db.connection import Connection, Database, Row, snapshot
from db.engine import batches, experience
from db.engine.batches import Batch
from db.locks import lock_decisions
from db.reports import overview
from db.script import deciding

# After so many plans that decisions have overtaken, people wait for the next.
_OPEN_TRIES = 2


@dataclass(frozen=True, slots=True)
class Started:
    request: Request
    batch: Batch
    # None if the job repeats an earlier one, so that nothing was registered.
    plan: Plan | None = None
    # The exports, if there was nothing to translate and they are written already.
    files: Sequence[str] | None = None


@dataclass(frozen=True, slots=True)
class Confirmation:
    """Above this estimate a person is asked. `ask` raises if they decline."""

    above_usd: Decimal
    ask: Callable[[Estimate], None]


class Job(ABC):
    """What someone wants translated. `start_batch` calls these methods in the order in which they stand."""

    # Whether `registered` is left out if people have decided on any line since the plan read it.
    needs_every_line: ClassVar[bool] = False

    @property
    @abstractmethod
    def project(self) -> str: ...

    async def recognize(self, database: Database) -> Started | None:
        """The earlier job that this one repeats, if that shows without comparing lines."""
        return None

    @abstractmethod
    async def request(self, conn: Connection) -> Request:
        """The request, completed with what the project remembers."""

    async def plan(self, conn: Connection, request: Request) -> Plan:
        """Refuses what even a dry run refuses."""
        return await register.plan(conn, request)

    def admit(self, plan: Plan) -> None:
        """Refuses what may be estimated but not run."""
        return

    async def registered(self, conn: Connection, plan: Plan, batch: Batch) -> list[str] | None:
        """Runs in the transaction that registers the plan. Returns the exports, if it writes them."""
        return None


async def start_batch(
    database: Database,
    job: Job,
    confirmation: Confirmation | None = None,
    on_work: Callable[[], object] | None = None,
) -> Started:
    """Registers the job and commits its batch.

    The caller then runs the batch: with `Control.start`, on a worker of its own, or as its workflow.
    People go on deciding meanwhile. If they decide on a line that the plan writes, it is made again.
    `on_work` is called as soon as it is known that there are lines to translate.
    """
    if repeated := await job.recognize(database):
        return repeated
    overtaken, first_mark = 0, None
    async with database.connect() as conn:
        while True:
            # What is read from the project is written back, so no other registration may come in between.
            project_id = await register.lock(conn, job.project, people=overtaken >= _OPEN_TRIES)
            mark = await deciding.last_decision(conn, project_id)
            first_mark = mark if first_mark is None else first_mark
            request = await job.request(conn)
            # A key that was seen before takes nothing in: a late repeat must not bring back an older script.
            key = request.idempotency_key
            if key and (first := await batches.with_key(conn, project_id, key)):
                return Started(request, first)
            plan = await job.plan(conn, request)
            job.admit(plan)
            if on_work and plan.due_lines:
                on_work()
            if confirmation and (estimate := await _estimate_above(conn, plan, confirmation.above_usd)):
                # Nobody waits on the project's lock while a person thinks, so the plan is made again.
                await conn.rollback()
                confirmation.ask(estimate)
                confirmation = None
                continue
            batch = await register.commit_plan(conn, plan)
            await lock_decisions(conn, project_id)
            decided = await deciding.decided_since(conn, project_id, first_mark)
            unseen = {(line.segment_id, line.locale) for line in decided if line.decision_id > mark}
            if overlaps(plan, unseen):
                await conn.rollback()
                overtaken += 1
                continue
            await compare(conn, project_id, _by_locale(decided))
            files = None if unseen and job.needs_every_line else await job.registered(conn, plan, batch)
            await conn.commit()
            return Started(plan.request, batch, plan, files)


def _by_locale(lines: Sequence[Row]) -> dict[str, list[int]]:
    locales = sorted({line.locale for line in lines})
    return {locale: [line.id for line in lines if line.locale == locale] for locale in locales}


async def preview(database: Database, job: Job) -> Plan:
    """What `start_batch` would register. Nothing is written."""
    async with snapshot(database) as conn:
        return await _experienced(conn, await job.plan(conn, await job.request(conn)))


async def _experienced(conn: Connection, plan: Plan) -> Plan:
    if plan.due_lines and (project_id := await overview.project_id(conn, plan.request.project)):
        plan.experience = await experience.of_project(conn, project_id)
    return plan


async def _estimate_above(conn: Connection, plan: Plan, limit_usd: Decimal) -> Estimate | None:
    if plan.settings.pseudo:
        return None
    estimate = register.estimate(await _experienced(conn, plan))
    return estimate if estimate.cost_usd > limit_usd else None
