"""From the files that a check reads to the judge's questions, and a blank scorecard for its answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from cotton.audit.labels import Labels, read_labels
from cotton.audit.lines import AuditLine, count_untranslated, draw, lines_of
from cotton.audit.scorecard import CheckError, Coverage, Translation
from cotton.checkout.config import Checkout
from cotton.delivery.check_report import check_translations
from cotton.delivery.file_pairs import Reading
from cotton.digests import digest
from cotton.engine.settings import PSEUDO, BatchSettings
from cotton.engine.states import BatchKind
from cotton.errors import InputError
from cotton_services import register
from cotton_services.audits.prompts import Prompter, packs_of
from cotton_services.audits.scorecards import Blank, keep_blank
from cotton_services.checkout.guidance_files import Guides
from cotton_services.inquiries import Inquiry, open_inquiry
from db.connection import Connection
from db.engine.batches import Batch


@dataclass(frozen=True, slots=True)
class AuditSpec:
    settings: BatchSettings
    # The names of the glossary and the cast sheet.
    guidance: Mapping[str, str]
    budget_usd: Decimal | None = None
    sample: int | None = None
    seed: int = 0
    # The header of a column of people's ratings.
    labels: str | None = None
    title: str = ""
    # The page to write, as a name in the checkout.
    page: str | None = None


@dataclass(frozen=True, slots=True)
class Audit:
    inquiry: Inquiry
    blank: Blank


def plan_audit(checkout: Checkout, reading: Reading, spec: AuditSpec) -> Audit:
    """Needs no server, so all bad input is refused before one starts."""
    settings = _for_judging(spec.settings)
    labels = read_labels(reading.pairs, spec.labels) if spec.labels is not None else {}
    # The checks take the glossary and the cast sheet from the configuration.
    checkout = replace(checkout, config=checkout.config.model_copy(update=dict(spec.guidance)))
    checked = check_translations(reading, checkout)
    everything = lines_of(reading.pairs, checked)
    if not everything:
        raise InputError("every translation is fuzzy or skipped", "Check the files, and --skip.")
    sampled = spec.sample is not None and spec.sample < len(everything)
    lines = draw(everything, spec.sample, spec.seed) if spec.sample and sampled else everything
    if spec.labels is not None and not any((line.file.name, line.entry.key) in labels for line in lines):
        problem = f"no line to judge has a label in the column {spec.labels!r}"
        raise InputError(problem, "Rate some lines ok, minor or major, or leave out --labels.")

    prompter = Prompter(Guides.read(checkout, lines[0].source, spec.guidance).guidance, settings)
    packs = packs_of(lines, settings, sampled=sampled)
    subject = digest(*sorted((pair.file.name, pair.file.locale) for pair in reading.pairs))
    prompts = [prompter.prompt(pack) for pack in packs]
    coverage = Coverage(
        translations=len(everything),
        sampled=sampled,
        untranslated=count_untranslated(reading.pairs),
        left_out=checked.left_out,
        unread_files=tuple(dict.fromkeys(one.file for one in reading.unchecked)),
        not_run=tuple(checked.not_run),
        check_errors=checked.errors,
        check_warnings=len(checked.findings) - checked.errors,
        errors=tuple(
            CheckError(file.name, one.key, file.locale, one.row, one.finding.check, one.finding.message)
            for file, one in checked.findings
            if one.finding.severity == "error"
        ),
    )
    inquiry = Inquiry(checkout.project, BatchKind.AUDIT, subject, prompts, settings, spec.budget_usd)
    asked = tuple(_translation(line, labels) for pack in packs for line in pack)
    return Audit(inquiry, Blank(spec.title, spec.page, asked, coverage))


async def open_audit(conn: Connection, audit: Audit, *, account: str | None, actor: str) -> Batch:
    batch = await open_inquiry(conn, audit.inquiry, account=account, actor=actor)
    if not batch.ended:
        await keep_blank(conn, batch.id, audit.blank)
    return batch


def _translation(line: AuditLine, labels: Labels) -> Translation:
    entry, file = line.entry, line.file
    return Translation(
        file=file.name,
        key=entry.key,
        locale=file.locale,
        row=file.texts[entry.key].row,
        speaker=entry.speaker,
        source=entry.text,
        translation=line.translation,
        words=line.words,
        label=labels.get((file.name, entry.key)),
    )


def _for_judging(settings: BatchSettings) -> BatchSettings:
    if settings.judge_model == PSEUDO:
        raise InputError("pseudo-localization has no judge", "Name a model with --model.")
    judge = {"model": settings.judge_model, "effort": settings.judge_effort}
    return register.priced(settings.model_copy(update=judge))
