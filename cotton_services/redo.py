"""The runs that a reviewer's decisions open: for a send-back, and for an undo that leaves a line waiting."""

import asyncio
from dataclasses import replace
from decimal import Decimal

from pydantic import TypeAdapter

from cotton.engine.settings import DEFAULT_MODEL, BatchSettings
from cotton.engine.specs import BatchSpec, RunSpec
from cotton.engine.states import BatchState, LineState, Origin, Reason
from cotton.errors import InputError
from cotton.guidance.brief import Brief, Guide
from cotton.guidance.memory import Memory
from cotton.guidance.terms import Term
from cotton.registration.briefing import Briefing, recall
from cotton.registration.fingerprints import Fingerprints
from cotton.script.lines import FileReason, ScriptLine
from cotton_model.prices import prices_for
from cotton_services.batches import open_batch
from db.attributes import entry_of
from db.connection import Connection, Row
from db.engine import batches, runs, workers
from db.engine.batches import Batch
from db.script import decisions, projects, translations

_BRIEF = TypeAdapter(Brief)
# The most approved lines that are searched for translation memory while a person waits.
_MEMORY = 10_000


async def open_redo(
    conn: Connection, line: Row, terms: tuple[Term, ...], *, comment: str, account: str, actor: str
) -> int:
    """`terms` are the line's own glossary rules, by which its next approval is checked."""
    if line.text is None or line.origin == Origin.PSEUDO:
        raise InputError("The line has no translation to send back", "Start a batch for it instead.")
    settings = await _settings(conn, line)
    guidance = projects.guidance_of(await decisions.project_guides(conn, line.project_id))
    briefing = Briefing(Fingerprints(guidance), settings.pivot)
    told = ("locale", "inputs", "state", "reason", "text", "origin", "made_from", "made_from_source")
    held = ScriptLine(**{name: getattr(line, name) for name in told})
    approved = await translations.approved(conn, line.project_id, [line.locale], [], _MEMORY)
    memory = await asyncio.to_thread(Memory, approved)
    brief = recall(briefing.brief(tuple(line.headwords), held), line.source, held, memory)
    brief = replace(brief, terms=terms, sent_back=line.text, comment=comment)
    spec = _spec(line, settings, briefing.guides([line.locale]), account, actor)
    return (await open_batch(conn, spec, [_run_spec(line, brief, _is_protected(line))])).id


async def reopen_run(conn: Connection, line: Row, decision_id: int, *, actor: str) -> int | None:
    """Asks again for what an undone decision interrupted. Returns the batch, which the caller starts."""
    run = await decisions.interrupted_run(conn, decision_id)
    if run is None:
        return None
    batch = await batches.get(conn, run.batch_id, lock=True)
    wanted = _run_spec(line, _BRIEF.validate_python(run.brief), run.proposal)
    if batch.state is BatchState.CANCELLED:
        return None
    if batch.state is BatchState.FINISHED:
        return (await open_batch(conn, await _sequel(conn, line, batch, actor), [wanted])).id
    # In its own batch, the line stays under that batch's budget and pause.
    pivot = None if batch.settings.pseudo else batch.settings.pivot
    await runs.create(conn, batch.id, [[wanted]], pivot, actor=actor)
    if batch.reason is Reason.WAITING:
        await batches.set_state(conn, batch.id, BatchState.RUNNING)
    return batch.id


async def _sequel(conn: Connection, line: Row, batch: Batch, actor: str) -> BatchSpec:
    """A finished batch's spec for one line, with what is left of its budget."""
    locales = filter(None, (line.locale, batch.settings.pivot))
    guides = {locale: await batches.guide(conn, batch.id, locale) for locale in locales}
    # The command that held the batch's key may have ended with it.
    background = [holder.account for holder in await workers.holders(conn, None)]
    account = (
        background[0] if batch.account and background and batch.account not in background else batch.account
    )
    left = None if batch.left_usd is None else max(batch.left_usd, Decimal(0))
    return replace(_spec(line, batch.settings, guides, account, actor), budget_usd=left)


def _spec(
    line: Row, settings: BatchSettings, guides: dict[str, Guide], account: str | None, actor: str
) -> BatchSpec:
    return BatchSpec(
        project_id=line.project_id,
        file_ids=(line.file_id,),
        segment_ids=(line.segment_id,),
        locales=(line.locale,),
        settings=settings,
        guides=guides,
        account=account,
        actor=actor,
    )


def _run_spec(line: Row, brief: Brief, proposal: bool) -> RunSpec:
    return RunSpec(
        line_id=line.id,
        segment_id=line.segment_id,
        file=line.path,
        entry=entry_of(line, line.source),
        locale=line.locale,
        inputs=line.inputs,
        brief=brief,
        proposal=proposal,
        redo=True,
    )


def _is_protected(line: Row) -> bool:
    """Whether the text is a person's or is recorded, so that a new one may only be proposed."""
    disputed = line.reason in (FileReason.CONFLICT, FileReason.FUZZY)
    return bool(line.state == LineState.APPROVED or line.origin == Origin.HUMAN or disputed or line.locked)


async def _settings(conn: Connection, line: Row) -> BatchSettings:
    """Those that the locale was last translated with."""
    batch = await decisions.last_real_batch(conn, line.project_id, line.locale)
    if batch is None:
        return BatchSettings(prices=prices_for([DEFAULT_MODEL], {}))
    return BatchSettings.model_validate(batch.settings).inherited()
