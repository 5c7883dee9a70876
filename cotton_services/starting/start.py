"""The one way in which a script becomes a batch."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from cotton.registration.plan import Plan, Request
from cotton_model.estimate import Estimate
from cotton_services import register
from db.connection import Connection, Database, snapshot
from db.engine import batches
from db.engine.batches import Batch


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


async def start_batch(database: Database, job: Job, confirmation: Confirmation | None = None) -> Started:
    """Registers the job and commits its batch.

    The caller then runs the batch: with `Control.start`, on a worker of its own, or as its workflow.
    """
    if repeated := await job.recognize(database):
        return repeated
    async with database.connect() as conn:
        # What is read from the project is written back, so no other registration may come in between.
        project_id = await register.lock(conn, job.project)
        request = await job.request(conn)
        # A key that was seen before takes nothing in: a late repeat must not bring back an older script.
        key = request.idempotency_key
        if key and (first := await batches.with_key(conn, project_id, key)):
            return Started(request, first)
        plan = await job.plan(conn, request)
        job.admit(plan)
        if confirmation and (estimate := _estimate_above(plan, confirmation.above_usd)):
            # Nobody waits on the project's lock while a person thinks, so the plan is made again.
            await conn.rollback()
            confirmation.ask(estimate)
            await register.lock(conn, job.project)
            plan = await register.plan(conn, await job.request(conn))
        batch = await register.commit_plan(conn, plan)
        files = await job.registered(conn, plan, batch)
        await conn.commit()
    return Started(plan.request, batch, plan, files)


async def preview(database: Database, job: Job) -> Plan:
    """What `start_batch` would register. Nothing is written."""
    async with snapshot(database) as conn:
        return await job.plan(conn, await job.request(conn))


def _estimate_above(plan: Plan, limit_usd: Decimal) -> Estimate | None:
    if plan.settings.pseudo:
        return None
    estimate = register.estimate(plan)
    return estimate if estimate.cost_usd > limit_usd else None
