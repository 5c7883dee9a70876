"""`resume`, `pause`, `cancel`, `sweep` and `worker`."""

import asyncio
from decimal import Decimal
from typing import Annotated
from uuid import uuid4

import typer
from pydantic import ValidationError
from temporalio.client import WorkflowFailureError

import worker as workers
from cli import auditing, inquiring
from cli.follow import follow
from cli.options import Json, Project
from cli.outcome import PAUSED, conclude
from cli.render.output import emit, note, say
from cli.render.summary import describe
from cli.session import Session, session
from cotton import loop
from cotton.checkout.config import find_checkout
from cotton.contracts import SWEEP_WORKFLOW, BudgetChange, SweepRequest, SweepResult
from cotton.engine.advice import advise
from cotton.environment import Environment, actor
from cotton.errors import CottonError, InputError
from cotton.temporal import connect
from cotton_services import project_control, summary
from cotton_services.control import Control
from cotton_services.lookup import require_project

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
            found = await require_project(conn, project)
        resumed = await project_control.resume(
            await _control(s), found.id, actor=actor(), account=s.env.account, budget_usd=budget_usd
        )
        if not resumed.batch_ids:
            unused = "" if budget_usd is None else " So --budget was not used; give it to `cotton translate`."
            note(f"Nothing is paused or interrupted.{unused}")
        await follow(s.env, s.servers, s.database, resumed.batch_ids)
        if resumed.inquiry_ids:
            await auditing.after_resume(s, resumed.batch_ids, find_checkout(project=project).root, as_json)
        if not resumed.to_conclude:
            await inquiring.conclude(s, resumed.inquiry_ids, as_json)
        paused = await inquiring.report(s, resumed.inquiry_ids, note if as_json else say)
        try:
            await conclude(s, project, resumed.to_conclude, as_json)
        except typer.Exit as ended:
            raise typer.Exit(PAUSED if paused else ended.exit_code) from None


async def _stop(project: str | None, as_json: bool, *, cancelling: bool) -> None:
    async with session() as s:
        async with s.database.begin() as conn:
            found = await require_project(conn, project)
        stopped = await project_control.stop(
            await _control(s), s.env, found.id, actor=actor(), cancelling=cancelling
        )
        async with s.database.begin() as conn:
            result = await summary.of_project(conn, found)
        if as_json:
            emit(result.model_dump(mode="json"))
            await inquiring.report(s, stopped, note)
            return
        describe(result)
        if (
            advice := advise(result.state, result.reason, result.error)
            if stopped
            else "No batch was running."
        ):
            say(advice)
        await inquiring.report(s, stopped, say)
