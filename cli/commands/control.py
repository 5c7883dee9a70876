"""`resume`, `pause`, `cancel`, `sweep` and `worker`."""

import asyncio
from decimal import Decimal
from typing import Annotated
from uuid import uuid4

import typer
from pydantic import ValidationError
from temporalio.client import WorkflowFailureError

import worker as workers
from activities.economy.collect import recall
from cli.follow import follow
from cli.options import Json, Project
from cli.outcome import conclude
from cli.render.output import emit, note, say
from cli.render.summary import describe
from cli.session import Session, session
from cotton import loop
from cotton.contracts import SWEEP_WORKFLOW, BudgetChange, SweepRequest, SweepResult
from cotton.engine.advice import advise
from cotton.engine.states import Reason
from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from cotton.temporal import connect
from cotton_services import summary
from cotton_services.control import Control
from cotton_services.identify import actor, require_project
from db.engine import batches, submissions
from db.engine.batches import Batch
from db.engine.workers import holders

Budget = Annotated[str | None, typer.Option(metavar="USD", help="The batch's new total.")]


def resume(budget: Budget = None, project: Project = None, as_json: Json = False) -> None:
    """Carry on the project's paused or interrupted batches, and write their files."""
    loop.run(_resume(project, _total(budget), as_json))


def pause(project: Project = None, as_json: Json = False) -> None:
    """Stop spending on the project's batches until `cotton resume`. Calls in flight finish."""
    asyncio.run(_stop(project, as_json, cancelling=False))


def cancel(project: Project = None, as_json: Json = False) -> None:
    """End the project's batches. Finished lines and paid turns are kept."""
    asyncio.run(_stop(project, as_json, cancelling=True))


def sweep(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Count, and change nothing.")] = False,
    project: Annotated[str | None, typer.Option(help="Ignored: a sweep covers every project.")] = None,
    as_json: Json = False,
) -> None:
    """Run one cycle of the sweep, which recovers drafts and batches that have lost their workflow."""

    async def run() -> SweepResult:
        async with session() as s:
            client = await workers.connect_worker(s.env, s.servers.temporal_address, metrics=False)
            async with workers.running(s.env, s.database, client, batch_ids=()):
                result: SweepResult = await client.execute_workflow(
                    SWEEP_WORKFLOW,
                    SweepRequest(dry_run=dry_run),
                    id=f"sweep/{uuid4()}",
                    task_queue=s.env.task_queue,
                    result_type=SweepResult,
                )
        return result

    try:
        result = asyncio.run(run())
    except WorkflowFailureError as error:
        raise CottonError(
            "The sweep failed and changed nothing. See its workflow in the Temporal UI."
        ) from error
    if as_json:
        emit(result.model_dump())
    else:
        say(
            f"{'Dry run: ' * dry_run}{result.checked} checked, {result.transitioned} transitioned "
            f"({result.to_needs_review} to needs_review, {result.to_needs_credential} to needs_credential), "
            f"{result.requeued} requeued, {result.batches_restarted} batches restarted."
        )


def worker() -> None:
    """Work for every project on COTTON_DATABASE_URL and TEMPORAL_ADDRESS until stopped."""
    loop.run(workers.serve(Environment()))


def _total(budget: str | None) -> Decimal | None:
    try:
        return None if budget is None else BudgetChange.model_validate({"budget_usd": budget}).budget_usd
    except ValidationError:
        raise InputError(
            f"cannot read --budget {budget!r}", "Give the new total in USD, such as 25."
        ) from None


async def _control(s: Session) -> Control:
    return Control(s.database, await connect(s.servers.temporal_address, lazy=True), s.env.task_queue)


async def _resume(project: str | None, budget_usd: Decimal | None, as_json: bool) -> None:
    async with session() as s:
        async with s.database.begin() as conn:
            project_id = (await require_project(conn, project)).id
            unfinished = await batches.unfinished(conn, project_id)
            shown = unfinished or await batches.recent(conn, project_id, 1)
            for batch in unfinished:
                if batch.account and not s.env.account and not await holders(conn, batch.id):
                    raise InputError(
                        "ANTHROPIC_API_KEY is not set", "Set it, or start a worker that has a key."
                    )
        if not shown:
            raise InputError("the project has no batch to resume", "Run `cotton translate`.")
        if not unfinished:
            unused = "" if budget_usd is None else " So --budget was not used; give it to `cotton translate`."
            note(f"Nothing is paused or interrupted.{unused}")
        # One total is for one batch: the latest that is out of money, or else the latest.
        funded = max(shown, key=lambda batch: (batch.reason is Reason.BUDGET, batch.id))
        control = await _control(s)
        for batch in unfinished:
            total = budget_usd if batch is funded else None
            await control.resume(batch.id, actor=actor(), budget_usd=total, account=s.env.account)
        await follow(s.env, s.servers, s.database, [batch.id for batch in unfinished])
        await conclude(s, project, [batch.id for batch in shown], as_json)


async def _stop(project: str | None, as_json: bool, *, cancelling: bool) -> None:
    async with session() as s:
        async with s.database.begin() as conn:
            found = await require_project(conn, project)
            unfinished = await batches.unfinished(conn, found.id)
        control = await _control(s)
        for batch in unfinished:
            await (control.cancel if cancelling else control.pause)(batch.id, actor=actor())
        await _recall(s, unfinished)
        async with s.database.begin() as conn:
            result = await summary.of_project(conn, found)
    if as_json:
        emit(result.model_dump(mode="json"))
        return
    describe(result)
    say(advise(result.state, result.reason, result.error) if unfinished else "No batch was running.")


async def _recall(s: Session, stopped: list[Batch]) -> None:
    """With no worker up, only this command can tell the provider to stop on --economy work."""
    for batch in stopped:
        async with s.database.begin() as conn:
            submitted = await submissions.awaited(conn, batch.id)
        if submitted and s.env.api_key:
            from cotton_model.claude import Claude

            claude = Claude(s.env.api_key.get_secret_value(), s.env.base_url, s.env.workspace_id)
            try:
                await recall(s.database, claude, batch.id)
            finally:
                await claude.close()
