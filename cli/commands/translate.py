"""`cotton translate`."""

import asyncio
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated, NoReturn

from typer import Argument, Option

from cli import options, outcome
from cli.asking import confirm
from cli.render import report
from cli.render.output import counted, emit, say, usd
from cli.session import Session, session
from cotton import loop
from cotton.checkout.config import Checkout, Config, find_checkout, validate
from cotton.checkout.workspace import Workspace
from cotton.delivery import release
from cotton.engine.settings import BatchSettings
from cotton.environment import Environment
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton.registration.plan import Plan, Request, Selection
from cotton.registration.removals import refuse_emptying, removals
from cotton.script.patch import KINDS
from cotton_model.estimate import Estimate
from cotton_services import checkout_files, export, register, repeats, summary
from cotton_services.identify import actor
from db.connection import Connection, snapshot
from db.engine import batches, workers
from db.engine.batches import Batch
from db.script import projects

ASK_ABOVE_USD = Decimal(10)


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
) -> None:
    """Translate what is new or has changed, and write the files."""
    checkout = find_checkout(Path(paths[0]) if paths else None, project)
    chosen = options.given(
        model=model, judge_model=judge_model, pivot=pivot, max_turns=max_turns, line_budget_usd=line_budget,
        pack_size=pack_size, judge_pack_size=judge_pack_size, economy=economy,
    )  # fmt: skip
    settings = checkout.settings(chosen)
    register.priced(settings)
    given = checkout.config.given(Config) | options.given(budget_usd=budget, to=parse_list(to) or None)
    config = validate(Config, given)
    selection = checkout_files.selection(checkout, file, key, state, locale, stale)
    if selection != Selection() and not redo:
        raise InputError(
            "--file, --key, --state, --locale and --stale select lines for --redo",
            "Add --redo, or name target locales with --to.",
        )
    flags = options.reading(
        source_locale, markup, encoding, columns, skip, text_fields
    ) | checkout_files.writing(checkout, out, in_place)
    flags |= options.given(copies=copies)
    patterns = [checkout.relative(path) for path in paths] if paths else list(config.sources)
    run = _prepare(
        replace(checkout, config=config),
        patterns,
        flags,
        checkout_files.guidance_names(checkout, glossary, cast),
        settings,
        allow_empty=yes or dry_run,
    )
    run = replace(run, request=replace(run.request, redo=selection if redo else None))
    if dry_run:
        asyncio.run(_preview(run, as_json))
    else:
        loop.run(_translate(run, detach=detach, ask=not yes and config.budget_usd is None, as_json=as_json))


@dataclass(frozen=True, slots=True)
class _Run:
    """A command's input, checked as far as it can be without a server."""

    checkout: Checkout
    request: Request
    settings: BatchSettings
    guides: checkout_files.Guides
    workspace: Workspace
    destinations: list[str]

    async def completed(self, conn: Connection, account: str | None = None) -> Request:
        guides = self.guides.completed(await projects.find(conn, self.checkout.project))
        return replace(self.request, account=account, guidance=guides.guidance, checkout=guides.remembered)

    def shown(self, paths: Iterable[str]) -> list[str]:
        return [checkout_files.shown(self.checkout.root, path) for path in paths]


def _prepare(
    checkout: Checkout,
    patterns: list[str],
    flags: checkout_files.Flags,
    names: dict[str, str],
    settings: BatchSettings,
    *,
    allow_empty: bool,
) -> _Run:
    config = checkout.config
    if not patterns:
        raise InputError(
            "no script was named", "Give its path, or run `cotton init` to keep it in cotton.toml."
        )
    if not config.to:
        raise InputError("no target locale was named", "Pass --to de,ja, or set `to` in cotton.toml.")
    paths = checkout_files.find_sources(checkout, patterns, flags, list(names.values()))
    sources = [checkout_files.read(checkout, path, flags, config.to) for path in paths]
    if not (allow_empty or any(source.entries for source in sources)):
        raise _no_text(paths[0], " If it is meant to lose all its segments, pass --yes.")
    guides = checkout_files.Guides.read(checkout, sources[0], names)
    workspace = Workspace(checkout.root, sources, patterns)
    destinations = workspace.check(names.values(), pseudo=settings.pseudo)
    request = Request(
        checkout.project,
        sources,
        actor(),
        settings=settings,
        files=workspace,
        budget_usd=config.budget_usd,
        allow_empty=allow_empty,
    )
    return _Run(checkout, request, settings, guides, workspace, destinations)


def _no_text(path: str, more: str = "") -> InputError:
    return InputError("there is no text to translate", f"Check the file and its columns.{more}", file=path)


async def _plan(conn: Connection, request: Request) -> Plan:
    plan = await register.plan(conn, request)
    if not (any(source.entries for source in request.sources) or removals(plan)):
        raise _no_text(request.sources[0].path)
    refuse_emptying(plan, "--yes")
    if request.redo:
        # Finding no stale line is an answer; finding no such key is a mistake.
        named = replace(request.redo, states=(), stale=False)
        if not any(named.has(*line) for source in request.sources for line in plan.lines(source)):
            raise InputError("no line matches --file, --key and --locale", "`cotton lines` lists them.")
    return plan


async def _preview(run: _Run, as_json: bool) -> None:
    async with session(temporal=False) as opened, snapshot(opened.database) as conn:
        plan = await _plan(conn, await run.completed(conn))
    estimate = register.estimate(plan)
    if as_json:
        figures = {
            "lines": estimate.lines,
            "calls": estimate.calls,
            "cost_usd": estimate.cost_usd,
            "seconds": estimate.seconds,
        }
        listed = {str(kind): plan.patch.of(kind) for kind in KINDS}
        emit(
            {
                "project": run.checkout.project,
                "dry_run": True,
                **figures,
                "destinations": run.shown(run.destinations),
                **report.as_json(plan),
                **listed,
                "stale": release.stale(plan),
            }
        )
        return
    for line in (
        *report.sources(run.request, plan.patch),
        *report.changes(plan),
        *report.findings(plan),
        _priced(estimate),
    ):
        say(line)
    for path in run.shown(run.destinations):
        say(f"Would write {path}")
    say("This was a dry run: nothing was registered or spent.")


def _priced(estimate: Estimate) -> str:
    minutes = estimate.seconds / 60
    time = f"{minutes / 60:.1f} hours" if minutes > 90 else counted(max(round(minutes), 1), "minute")
    if not estimate.lines:
        return "Nothing to translate."
    work = f"{counted(estimate.lines, 'line')} to translate in about {counted(estimate.calls, 'call')}"
    return f"{work}: an estimated {usd(estimate.cost_usd)} and {time}."


async def _translate(run: _Run, *, detach: bool, ask: bool, as_json: bool) -> NoReturn:
    env = Environment()
    if not (env.database_url or env.home.exists()):
        _account(env, run.settings, [], False, detach)
    async with session() as opened:
        async with opened.database.connect() as conn:
            accounts = [holder.account for holder in await workers.holders(conn, None)]
            account = _account(env, run.settings, accounts, await workers.any_background(conn), detach)
            request = await run.completed(conn, account)
            repeat = await repeats.recognize(conn, request, run.workspace)
            batch = await batches.get(conn, repeat.batch_id) if repeat else None
        if repeat and batch:
            files, more = repeat.files, report.announce_repeat(request, as_json)
        else:
            plan, batch, files = await _register(opened, run, account, ask)
            more = report.announce(plan, as_json)
            del plan
        if not batch.ended:
            await _start(opened, batch, detach)
        if files is None and not detach:
            await outcome.conclude(opened, None, [batch.id], as_json, checkout=run.checkout, more=more)
        async with snapshot(opened.database) as conn:
            result = await summary.of_batch(conn, batch.id)
        if repeat and files is not None:
            unpaid = {"cost_usd": Decimal(0), "uncertain_usd": Decimal(0), "budget_usd": request.budget_usd}
            result = result.model_copy(update=unpaid)
        outcome.finish(result, run.shown(files or ()), as_json, more)


def _account(
    env: Environment, settings: BatchSettings, accounts: list[str], any_background: bool, detach: bool
) -> str | None:
    if detach and not any_background:
        raise InputError(
            "--detach needs a worker, and none is up", "Start `cotton serve` or `cotton worker` first."
        )
    if settings.pseudo:
        return None
    if env.api_key:
        # It loads the HTTP client, which a dry run never needs.
        from cotton_model.credentials import require_usable

        require_usable(env.api_key.get_secret_value(), env.base_url)
    if env.account is None and not accounts:
        remedy = "Set it, or pass --model pseudo to try Cotton without a key, or --dry-run for an estimate."
        raise InputError("ANTHROPIC_API_KEY is not set", remedy)
    if detach and env.account and env.account not in accounts:
        remedy = "Give a worker this key, or unset ANTHROPIC_API_KEY here to use the worker's own."
        raise InputError("no running worker holds this command's key", remedy)
    return env.account or accounts[0]


async def _register(
    opened: Session, run: _Run, account: str | None, ask: bool
) -> tuple[Plan, Batch, list[str] | None]:
    """Registers the run. If that leaves nothing to do, its files are written at once."""
    async with opened.database.connect() as conn:
        await register.lock(conn, run.checkout.project)
        plan = await _plan(conn, await run.completed(conn, account))
        if ask and not run.settings.pseudo and (estimate := register.estimate(plan)).cost_usd > ASK_ABOVE_USD:
            # Nobody waits on the project's lock while a person thinks.
            await conn.rollback()
            _confirm(estimate)
            await register.lock(conn, run.checkout.project)
            plan = await register.plan(conn, await run.completed(conn, account))
        batch = await register.commit_plan(conn, plan)
        written = None
        if batch.ended and not plan.due_lines:
            written = await export.write_for_batch(conn, plan, run.workspace, batch)
        elif not batch.ended:
            await repeats.note_unfinished(conn, plan, run.workspace, batch)
        await conn.commit()
    return plan, batch, written


def _confirm(estimate: Estimate) -> None:
    remedy = "Pass --budget USD to cap it, or --yes."
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"this run is estimated at {usd(estimate.cost_usd)}", remedy)
    if not confirm(f"{_priced(estimate)} Go on?"):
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

        await follow(opened.env, opened.servers, opened.database, [batch.id])
