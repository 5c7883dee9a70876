"""`cotton translate`."""

import asyncio
import sys
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from importlib import import_module
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Argument, Option

from cli import collector, options, outcome
from cli.asking import confirm
from cli.render import left_out, preview, report
from cli.render.output import note, say, shown, usd
from cli.session import Session, session
from cotton import loop
from cotton.checkout.config import Config, find_checkout, validate
from cotton.environment import Environment, actor
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton.registration.plan import Selection
from cotton_model.estimate import Estimate
from cotton_services import api_keys, lookup, register, summary, withdrawing
from cotton_services.checkout import recognition
from cotton_services.checkout.guidance_files import guidance_names
from cotton_services.file_estimates import by_file
from cotton_services.starting import start
from cotton_services.starting.checkout_job import CheckoutJob
from db.connection import snapshot
from db.engine.batches import Batch

ASK_ABOVE_USD = Decimal(10)


@collector.paused()
def translate(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help="Files, folders or globs.")] = None,
    to: options.To = None,
    glossary: options.Glossary = None,
    cast: options.Cast = None,
    model: Annotated[
        str | None, Option(metavar="M", help="The model, or `pseudo`, which needs no key.")
    ] = None,
    judge_model: Annotated[str | None, Option(metavar="M", help="The judge, if not the same model.")] = None,
    pivot: Annotated[str | None, Option(metavar="LOCALE", help="Translate through this locale.")] = None,
    max_turns: Annotated[int | None, Option(metavar="N", help="Candidates for a line.")] = None,
    line_budget: Annotated[
        Decimal | None, Option(parser=options.usd, metavar="USD", help="A line's ceiling.")
    ] = None,
    budget: Annotated[
        Decimal | None, Option(parser=options.usd, metavar="USD", help="The batch's total.")
    ] = None,
    pack_size: Annotated[int | None, Option(metavar="N", help="Lines in a request.")] = None,
    judge_pack_size: Annotated[int | None, Option(metavar="N", help="Lines in a judge's request.")] = None,
    economy: Annotated[bool, Option("--economy", help="Half the price; replies can take hours.")] = False,
    redo: Annotated[bool, Option("--redo", help="Translate the selected lines again.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the changes and the cost; do nothing.")] = False,
    detach: Annotated[bool, Option("--detach", help="Leave the batch to a running worker.")] = False,
    yes: Annotated[bool, Option("--yes", help="Confirm a run of over USD 10, or emptying a file.")] = False,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    copies: options.Copies = None,
    out: options.Out = None,
    in_place: options.InPlace = False,
    file: options.Files = None,
    key: options.Keys = None,
    state: options.States = None,
    locale: options.Locales = None,
    stale: options.Stale = False,
    project: options.Project = None,
    as_json: options.Json = False,
    text_fields: options.TextFields = None,
    reference: Annotated[
        list[str] | None, Option(metavar="LOCALES", help="Show these locales' approved text to the model.")
    ] = None,
) -> None:
    """Translate what is new or has changed, and write the files."""
    checkout = find_checkout(Path(paths[0]) if paths else None, project)
    chosen = options.given(
        model=model, judge_model=judge_model, pivot=pivot, max_turns=max_turns, line_budget_usd=line_budget,
        pack_size=pack_size, judge_pack_size=judge_pack_size, economy=economy,
    )  # fmt: skip
    if reference:
        chosen["reference"] = parse_list(reference)
    settings = checkout.settings(chosen)
    register.priced(settings)
    given = checkout.config.given(Config) | options.given(budget_usd=budget, to=parse_list(to) or None)
    config = validate(Config, given)
    selection = lookup.selection(checkout, file, key, state, locale, stale)
    if selection != Selection() and not redo:
        raise InputError(
            "--file, --key, --state, --locale and --stale select lines for --redo",
            "Add --redo, or name target locales with --to.",
        )
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields) | options.writing(
        checkout, out, in_place
    )
    flags |= options.given(copies=copies)
    patterns = [checkout.relative(path) for path in paths] if paths else list(config.sources)
    checkout, tell = replace(checkout, config=config), note if as_json else say
    job = CheckoutJob.read(
        checkout,
        patterns,
        flags,
        guidance_names(checkout, glossary, cast),
        settings,
        actor=actor(),
        redo=selection if redo else None,
        allow_empty=yes or dry_run,
        exports_needed=() if paths else recognition.exports_needed(checkout),
    )
    for line in (*left_out.exports_needed(job.exports_needed), *left_out.files(job.left_out)):
        tell(line)
    if dry_run:
        asyncio.run(_preview(job, as_json))
    else:
        ask = not yes and config.budget_usd is None
        loop.run(_translate(job, pseudo=settings.pseudo, detach=detach, ask=ask, as_json=as_json))


async def _preview(job: CheckoutJob, as_json: bool) -> None:
    async with session(temporal=False) as opened:
        await _warn_of_removed(opened, job)
        plan = await start.preview(opened.database, job)
    estimate = register.estimate(plan)
    files = by_file(plan, estimate)
    preview.show(plan, estimate, _shown(job, job.destinations), as_json, files, _unseen(job))


async def _translate(job: CheckoutJob, *, pseudo: bool, detach: bool, ask: bool, as_json: bool) -> NoReturn:
    api_keys.refuse_before_first_run(Environment(), pseudo=pseudo, detach=detach)
    async with session() as opened:
        account = await api_keys.account_for_command(
            opened.database, opened.env, pseudo=pseudo, detach=detach
        )
        await _warn_of_removed(opened, job)
        confirmation = start.Confirmation(ASK_ABOVE_USD, _confirm) if ask else None
        on_work = None if pseudo or detach else _load_model_client
        started = await start.start_batch(opened.database, job.paid_by(account), confirmation, on_work)
        if started.plan:
            more = report.announce(started.plan, as_json)
        else:
            more = report.announce_repeat(started.request, as_json)
        more |= _unseen(job)
        batch, files, repeated = started.batch, started.files, started.plan is None
        # A large script's plan is not kept in memory while the batch runs.
        del started
        if not batch.ended:
            await _start(opened, batch, detach)
        if files is None and not detach:
            await outcome.conclude(
                opened, None, [batch.id], as_json, checkout=job.checkout, more=more, read=job.asked.sources
            )
        async with snapshot(opened.database) as conn:
            result = await summary.of_batch(conn, batch.id)
        if repeated and files is not None:
            result = result.unpaid(job.asked.budget_usd)
        outcome.finish(result, _shown(job, files or ()), as_json, more)


def _load_model_client() -> None:
    """That takes most of a second, which it can share with Postgres storing the batch."""
    asyncio.get_running_loop().run_in_executor(None, import_module, "anthropic")


async def _warn_of_removed(opened: Session, job: CheckoutJob) -> None:
    async with opened.database.connect() as conn:
        for warning in await withdrawing.brought_back(conn, job.asked):
            note(warning)


def _unseen(job: CheckoutJob) -> dict[str, object]:
    return {"files_left_out": job.left_out, "exports_needed": job.exports_needed}


def _shown(job: CheckoutJob, paths: Iterable[str]) -> list[str]:
    return [shown(job.checkout.root, path) for path in paths]


def _confirm(estimate: Estimate) -> None:
    remedy = "Pass --budget USD to cap it, or --yes."
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"this run is estimated at {usd(estimate.cost_usd)}", remedy)
    if not confirm(f"{preview.priced(estimate)} Go on?"):
        raise InputError("the run was not confirmed, and nothing was registered", remedy)


async def _start(opened: Session, batch: Batch, detach: bool) -> None:
    # Only a run with work to do loads the worker and the model's client.
    if detach:
        from cotton.temporal import connect
        from cotton_services.control import Control

        client = await connect(opened.servers.temporal_address, lazy=True)
        await Control(opened.database, client, opened.env.task_queue).start(batch.id)
    else:
        from cli.follow import follow

        with collector.resumed():
            await follow(opened.env, opened.servers, opened.database, [batch.id])
