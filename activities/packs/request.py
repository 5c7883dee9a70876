"""From a pack's stored rows to its prompt, and to the subject of the checks."""

from collections.abc import Sequence
from dataclasses import replace

from activities.packs import warnings
from activities.packs.surroundings import surround
from cotton.checks.findings import Subject
from cotton.engine.settings import BatchSettings
from cotton.engine.states import Step
from cotton.entries import Entry
from cotton.guidance.brief import Brief
from cotton_model.exchange import CONTROL, Prompt, PromptLine, Request
from cotton_model.prompts import build_request
from cotton_model.tasks import TASKS, task_for
from db.connection import Connection
from db.engine import batches
from db.engine.batches import Batch
from db.engine.packs import Member

# What a control call carries in place of the script's lines.
_CONTROL_LINE = PromptLine(Entry("control", "The door is open."))


def pack_size(settings: BatchSettings, step: Step) -> int:
    return task_for(step).pack_size(settings)


def _target(member: Member, settings: BatchSettings) -> str:
    return settings.pivot if member.progress.step is Step.PIVOT and settings.pivot else member.locale


def _entry(member: Member) -> Entry:
    """With the `max_lines` of its file, if it has none of its own."""
    return replace(member.entry, max_lines=member.box.max_lines or None) if member.box else member.entry


def _brief(member: Member) -> Brief:
    return Brief(terms=member.brief.pivot_terms) if member.progress.step is Step.PIVOT else member.brief


async def request_for(conn: Connection, batch: Batch, members: Sequence[Member]) -> Request:
    """The request for members of one pack that are at the same step, in script order.

    For doubted members it is a control: the same model, parameters and system prompt, without their lines.
    """
    settings, first = batch.settings, members[0]
    task = task_for(first.progress.step)
    through_pivot = task.reads_pivot and first.pivot is not None
    target = _target(first, settings)
    prompt = Prompt(
        task=task.name,
        model=task.model(settings),
        effort=task.effort(settings),
        source_locale=settings.pivot if through_pivot and settings.pivot else first.source_locale,
        target_locale=target,
        lines=await surround(conn, batch, members, [_line(one, task.reads_pivot) for one in members], target),
        guide=await batches.guide(conn, batch.id, target),
        markup=first.markup,
        patterns=first.patterns,
        bad_replies=max(member.progress.bad_replies for member in members),
        economy=settings.economy,
        verdict=settings.verdict,
    )
    if first.progress.step is Step.JUDGE:
        prompt = await warnings.added(conn, prompt, members)
    return control_request(prompt) if first.progress.doubted else build_request(prompt)


def control_request(prompt: Prompt) -> Request:
    line = TASKS[prompt.task].example(_CONTROL_LINE)
    return replace(build_request(replace(prompt, lines=(line,), bad_replies=0)), prompt_version=CONTROL)


def _line(member: Member, with_pivot: bool) -> PromptLine:
    pivot = member.pivot if with_pivot else None
    return PromptLine(_entry(member), _brief(member), pivot, member.candidate, member.critique)


def subject(member: Member, text: str, settings: BatchSettings) -> Subject:
    entry = member.entry
    # A pivot is never shown in the game, so it need not fit.
    shown = member.progress.step is not Step.PIVOT
    return Subject(
        source=entry.text,
        translation=text,
        source_locale=member.source_locale,
        locale=_target(member, settings),
        markup=member.markup,
        patterns=member.patterns,
        terms=_brief(member).terms,
        max_length=entry.max_length if shown else None,
        max_lines=entry.max_lines if shown else None,
        plural=entry.plural,
        sibling=entry.sibling,
        pseudo=settings.pseudo,
        waived=member.waived,
        box=member.box if shown else None,
    )
