"""`cotton audit`: the judge on anyone's translations. It changes no line."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cli import auditing, inquiring, options
from cli.render import scorecard
from cli.render.output import counted, note
from cli.session import session
from cotton import loop
from cotton.checkout import disk
from cotton.checkout.config import find_checkout
from cotton.delivery.file_pairs import Reading, read_translations
from cotton.environment import Environment, actor
from cotton.errors import InputError
from cotton.locales import parse_list
from cotton_services import api_keys
from cotton_services.audits.audit import Audit, AuditSpec, open_audit, plan_audit
from cotton_services.audits.scorecards import fill_in
from cotton_services.checkout.guidance_files import guidance_names


def audit(
    source: Annotated[
        Path, Argument(metavar="SOURCE", help="The source file or folder. It may hold translations.")
    ],
    translations: Annotated[
        list[Path] | None, Argument(metavar="[TRANSLATION]...", help="Translated files or folders.")
    ] = None,
    locale: options.Locales = None,
    sample: Annotated[int | None, Option(metavar="N", min=1, help="Judge N lines, drawn at random.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Another number draws another sample.")] = 0,
    labels: Annotated[
        str | None, Option(metavar="COLUMN", help="Measure the judge against people's ratings.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write the scorecard as a page.")] = None,
    budget: Annotated[
        Decimal | None, Option(parser=options.usd, metavar="USD", help="The audit's total.")
    ] = None,
    model: Annotated[str | None, Option("--model", "--judge-model", metavar="M", help="The judge.")] = None,
    pack_size: Annotated[
        int | None, Option("--pack-size", "--judge-pack-size", metavar="N", help="Lines in a request.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the cost; do nothing.")] = False,
    yes: Annotated[bool, Option("--yes", help="Confirm a run of over USD 10.")] = False,
    partial: Annotated[bool, Option("--partial", help="Go on though a file cannot be read.")] = False,
    glossary: options.Glossary = None,
    cast: options.Cast = None,
    source_locale: options.From = None,
    markup: options.Markup = None,
    encoding: options.Encoding = None,
    columns: options.Columns = None,
    skip: options.Skip = None,
    text_fields: options.TextFields = None,
    project: options.Project = None,
    as_json: options.Json = False,
    verdict: Annotated[
        str | None, Option(metavar="FORM", help="`full` asks for every gate and score of a clean line too.")
    ] = None,
) -> None:
    """Have the model judge any translations, and give an MQM scorecard. No line is changed."""
    checkout = find_checkout(source if source.is_dir() else source.parent, project)
    chosen = options.given(judge_model=model, pack_size=pack_size, judge_pack_size=pack_size, verdict=verdict)
    spec = AuditSpec(
        checkout.settings(chosen),
        guidance_names(checkout, glossary, cast),
        checkout.config.budget_usd if budget is None else budget,
        sample,
        seed,
        labels,
        title=", ".join(path.resolve().name for path in translations or [source]),
        page=checkout.relative(report) if report else None,
    )
    if report:
        _require_page(report)
    flags = options.reading(source_locale, markup, encoding, columns, skip, text_fields)
    reading = read_translations(checkout, source, translations or (), flags, parse_list(locale))
    _require_read(reading, partial=partial)
    planned = plan_audit(checkout, reading, spec)
    if dry_run:
        loop.run(_preview(planned, as_json))
    else:
        loop.run(_audit(planned, checkout.root, yes=yes, as_json=as_json))


def _require_page(path: Path) -> None:
    """The suffix also keeps a slip from replacing one of the game's files."""
    if path.suffix.lower() not in (".html", ".htm"):
        remedy = "End its name in .html. For JSON, pass --json."
        raise InputError("the report is a web page", remedy, file=str(path))
    try:
        disk.check_writable(path, str(path))
    except InputError as error:
        raise InputError(error.problem, "Choose another --report.", file=error.file) from None


def _require_read(reading: Reading, *, partial: bool) -> None:
    for one in reading.unchecked:
        note(f"Not read: {one.message}")
    if not reading.pairs:
        raise InputError("there is no translation to audit", "Check the files that are named.")
    if reading.unchecked and not partial:
        problem = f"{counted(len({one.file for one in reading.unchecked}), 'file')} could not be read"
        raise InputError(problem, "Mend that, or pass --partial to audit the rest.")


async def _preview(planned: Audit, as_json: bool) -> None:
    async with session(temporal=False) as opened:
        estimate = await inquiring.estimate(opened, planned.inquiry)
    scorecard.show_estimate(planned, estimate, as_json)


async def _audit(planned: Audit, root: Path, *, yes: bool, as_json: bool) -> None:
    api_keys.refuse_inquiry_before_first_run(Environment())
    async with session() as opened:
        account = await inquiring.payer(opened, planned.inquiry, yes=yes)
        async with opened.database.begin() as conn:
            batch = await open_audit(conn, planned, account=account, actor=actor())
        await inquiring.work_on(opened, batch)
        async with opened.database.begin() as conn:
            scored = await fill_in(conn, batch.id, planned.blank)
    auditing.finish(scored, root, as_json)
