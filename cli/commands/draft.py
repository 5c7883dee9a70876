"""`cotton draft`."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cli import inquiring, options
from cli.outcome import NEEDS_PERSON, PAUSED
from cli.render import draft as report
from cli.render import left_out
from cli.render.output import note, say
from cli.session import Session, session
from cotton import loop
from cotton.checkout.config import Config, find_checkout, validate
from cotton.engine.states import BatchState
from cotton.environment import Environment
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton_services import register
from cotton_services.checkout.draft_job import DraftJob
from cotton_services.checkout.guidance_files import guidance_names
from cotton_services.drafting import Drafting
from db.connection import snapshot
from db.engine import workers


def draft(
    paths: Annotated[list[str] | None, Argument(metavar="[PATH]...", help="Files, folders or globs.")] = None,
    to: options.To = None,
    glossary: options.Glossary = None,
    cast: options.Cast = None,
    model: Annotated[str | None, Option(metavar="M", help="The model.")] = None,
    budget: Annotated[
        Decimal | None, Option(parser=options.usd, metavar="USD", help="The draft's total.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the cost; write and spend nothing.")] = False,
    yes: Annotated[bool, Option("--yes", help="Confirm a run of over USD 10.")] = False,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    text_fields: options.TextFields = None,
    project: options.Project = None,
    as_json: options.Json = False,
) -> None:
    """Propose a glossary, a cast sheet and a synopsis. Without a key, list the candidates and speakers."""
    checkout = find_checkout(Path(paths[0]) if paths else None, project)
    settings = checkout.settings(options.given(model=model))
    register.priced(settings)
    given = checkout.config.given(Config) | options.given(budget_usd=budget, to=parse_list(to) or None)
    checkout = replace(checkout, config=validate(Config, given))
    if dry_run and settings.pseudo:
        raise InputError("pseudo-localization has no price", "Pass --model with the model that would draft.")
    patterns = [checkout.relative(path) for path in paths] if paths else list(checkout.config.sources)
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields)
    job = DraftJob.read(checkout, patterns, flags, guidance_names(checkout, glossary, cast), settings)
    if not dry_run:
        job.files.check_writable()
    for line in left_out.files(job.left_out):
        (note if as_json else say)(line)
    loop.run(_preview(job, as_json) if dry_run else _draft(job, yes=yes, as_json=as_json))


def _has_servers(env: Environment) -> bool:
    """Where there are none yet, there is no worker's key and no stored answer to start them for."""
    return bool(env.database_url or env.home.exists())


async def _completed(opened: Session, job: DraftJob) -> DraftJob:
    async with snapshot(opened.database) as conn:
        return await job.completed(conn)


async def _preview(job: DraftJob, as_json: bool) -> None:
    if _has_servers(Environment()):
        async with session(temporal=False) as opened:
            drafting = (await _completed(opened, job)).drafting()
            estimate = await inquiring.estimate(opened, drafting.inquiry)
    else:
        drafting = job.drafting()
        estimate = drafting.estimate()
    report.preview(job, drafting.plan, estimate, as_json)


async def _draft(job: DraftJob, *, yes: bool, as_json: bool) -> None:
    env = Environment()
    has_key = bool(env.account)
    if _has_servers(env):
        async with session(temporal=False) as opened, snapshot(opened.database) as conn:
            job = await job.completed(conn)
            has_key = has_key or bool(await workers.background_account(conn))
    drafting = job.drafting()
    if has_key and not job.settings.pseudo:
        await _with_model(job, drafting, yes=yes, as_json=as_json)
    else:
        drafted = drafting.without_model()
        report.show(job, drafted, job.files.write(drafted, job.checkout.config.to), Decimal(0), as_json)


async def _with_model(job: DraftJob, drafting: Drafting, *, yes: bool, as_json: bool) -> None:
    answered = None
    if drafting.inquiry.prompts:
        async with session() as opened:
            answered = await inquiring.ask(opened, drafting.inquiry, yes=yes)
        if (batch := answered.batch).state is not BatchState.FINISHED:
            # Half a draft would change what is new, and so the questions whose answers are kept.
            report.stopped(job, batch, inquiring.advice(batch), as_json)
            raise Exit(PAUSED if batch.state is BatchState.PAUSED else NEEDS_PERSON)
    drafted = drafting.draft(answered)
    written = job.files.write(drafted, job.checkout.config.to)
    report.show(job, drafted, written, answered.batch.spent_usd if answered else Decimal(0), as_json)
    if drafted.unanswered:
        raise Exit(NEEDS_PERSON)
