"""An inquiry: a batch that puts stored questions to the model, keeps the answers and changes no line."""

import hashlib
import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from cotton.engine.settings import BatchSettings
from cotton.engine.specs import BatchSpec
from cotton.engine.states import BatchKind, BatchState, Reason
from cotton.engine.window import URGENT_LINES
from cotton_model import stored
from cotton_model.estimate import Estimate, estimate_prompts
from cotton_model.exchange import Prompt
from cotton_model.tasks import TASKS
from cotton_services import pauses, register
from db.connection import Connection
from db.engine import accounts, batches, experience, questions, window
from db.engine.batches import Batch
from db.engine.questions import NewQuestion, Outcome
from db.reports import overview


@dataclass(frozen=True)
class Inquiry:
    project: str
    kind: BatchKind
    # What it is about, such as its files and locales. It takes the place of an unfinished one on the same.
    subject: str
    # One for each pack. Each line of each gets an answer.
    prompts: Sequence[Prompt]
    settings: BatchSettings
    budget_usd: Decimal | None = None

    @cached_property
    def frames(self) -> list[tuple[str, object]]:
        """For each pack, the prompt without its lines, and a digest of that."""
        return [(_digest(frame), frame) for frame in map(stored.frame_json, self.prompts)]

    @cached_property
    def packs(self) -> list[list[NewQuestion]]:
        packs = []
        for number, (prompt, (frame, _)) in enumerate(zip(self.prompts, self.frames, strict=True)):
            lines = [stored.line_json(line) for line in prompt.lines]
            whole = _digest([TASKS[prompt.task].version, frame, lines])
            packs.append([NewQuestion(number, frame, line, f"{whole}/{at}") for at, line in enumerate(lines)])
        return packs

    @property
    def digests(self) -> list[str]:
        return [question.digest for pack in self.packs for question in pack]


def _digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=16).hexdigest()


def _settings(inquiry: Inquiry) -> BatchSettings:
    """Priced, and with direct calls: the Message Batches API serves only translation."""
    return register.priced(inquiry.settings.inherited())


async def estimate(conn: Connection, inquiry: Inquiry) -> Estimate:
    """For the questions that the project has no answer to yet. Nothing is written."""
    project_id = await overview.project_id(conn, inquiry.project)
    known = await questions.known_answers(conn, project_id, inquiry.digests) if project_id else {}
    learned = await experience.of_project(conn, project_id) if project_id else None
    return estimate_prompts(_unanswered(inquiry, known), _settings(inquiry), learned)


def _unanswered(inquiry: Inquiry, known: Container[str]) -> list[Prompt]:
    left = []
    for prompt, pack in zip(inquiry.prompts, inquiry.packs, strict=True):
        pairs = zip(prompt.lines, pack, strict=True)
        if lines := tuple(line for line, question in pairs if question.digest not in known):
            left.append(replace(prompt, lines=lines))
    return left


async def open_inquiry(conn: Connection, inquiry: Inquiry, *, account: str | None, actor: str) -> Batch:
    """The unfinished batch with the same questions, or a new one. Nothing is started."""
    project_id = await register.lock(conn, inquiry.project)
    if account:
        await accounts.ensure(conn, account)
    spec = BatchSpec(project_id, (), (), _settings(inquiry), account, actor, budget_usd=inquiry.budget_usd)
    digests = inquiry.digests
    for earlier in await batches.lock_inquiries(conn, project_id, inquiry.kind, inquiry.subject):
        if await questions.digests(conn, earlier.id) == digests:
            return await _join(conn, earlier, spec)
        await pauses.cancel_batch(conn, earlier.id, actor=actor)

    known = await questions.known_answers(conn, project_id, digests)
    left = sum(digest not in known for digest in digests)
    batch_id = await batches.create(conn, spec, urgent=left <= URGENT_LINES)
    await batches.make_inquiry(conn, batch_id, inquiry.kind, inquiry.subject)
    asked = (question for pack in inquiry.packs for question in pack)
    await questions.create(conn, batch_id, dict(inquiry.frames), asked, known)
    if not left:
        await batches.set_state(conn, batch_id, BatchState.FINISHED)
    return await batches.get(conn, batch_id)


async def _join(conn: Connection, batch: Batch, spec: BatchSpec) -> Batch:
    """A higher budget lifts a pause for lack of money. Any other pause waits for a resume."""
    if await pauses.keeps_account(conn, batch):
        spec = replace(spec, account=batch.account)
    if spec.budget_usd is not None and spec.budget_usd != batch.budget_usd:
        await pauses.set_budget(conn, batch.id, spec.budget_usd)
    await batches.update_spec(conn, batch.id, spec)
    return await batches.get(conn, batch.id)


async def conclude(conn: Connection, batch: Batch) -> Batch:
    """Finishes or pauses a locked inquiry that has no question left to put."""
    if batch.ended or await questions.open_packs(conn, batch.id, 1):
        return batch
    if not await window.open_count(conn, batch.id):
        await batches.set_state(conn, batch.id, BatchState.FINISHED)
    elif batch.state is BatchState.RUNNING:
        error = await questions.last_error(conn, batch.id)
        await batches.set_state(conn, batch.id, BatchState.PAUSED, Reason.ATTEMPTS_EXHAUSTED, error)
        await questions.start_afresh(conn, batch.id)
    return await batches.get(conn, batch.id)


@dataclass(frozen=True, slots=True)
class Answered:
    batch: Batch
    # For each prompt, the outcome for each of its lines.
    packs: list[list[Outcome]]


async def answers(conn: Connection, inquiry: Inquiry, batch_id: int) -> Answered:
    outcomes = iter(await questions.outcomes(conn, batch_id))
    packs = [[next(outcomes) for _ in prompt.lines] for prompt in inquiry.prompts]
    return Answered(await batches.get(conn, batch_id), packs)
