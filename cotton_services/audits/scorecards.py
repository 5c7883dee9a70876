"""From the judge's answers to a scorecard, which the project keeps."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter

from cotton.audit.page import WORST_LINES
from cotton.audit.scorecard import Coverage, Scorecard, Translation, score
from cotton.audit.sentences import NOT_ASKED
from cotton.engine.states import BatchState
from cotton.engine.verdict import Report
from db.connection import Connection
from db.engine import batches, questions
from db.engine.batches import Batch
from db.reports import scorecards


@dataclass(frozen=True, slots=True)
class Blank:
    """All that a scorecard needs but the judge's answers. It is stored, so that a resume reads no file."""

    # What is audited, as the command named it.
    title: str
    # The page to write, as a name in the checkout.
    page: str | None
    # One for each question, in their order.
    lines: tuple[Translation, ...]
    coverage: Coverage


@dataclass(frozen=True, slots=True)
class Scored:
    batch: Batch
    blank: Blank
    card: Scorecard


@dataclass(frozen=True, slots=True)
class StoredScorecard:
    title: str
    actor: str
    created_at: datetime
    # With only as many lines in each list as its page shows.
    card: Scorecard


_BLANK, _CARD, _REPORT = TypeAdapter(Blank), TypeAdapter(Scorecard), TypeAdapter(Report)


async def keep_blank(conn: Connection, batch_id: int, blank: Blank) -> None:
    await scorecards.store_blank(conn, batch_id, blank.title, _BLANK.dump_json(blank).decode())


async def stored_blank(conn: Connection, batch_id: int) -> Blank | None:
    """None for a batch that is no audit, or whose scorecard has been made."""
    found = await scorecards.blank(conn, batch_id)
    return None if found is None else _BLANK.validate_json(found)


async def fill_in(conn: Connection, batch_id: int, blank: Blank) -> Scored:
    """The scorecard of the answers so far. Only that of a finished audit is kept."""
    batch = await batches.get(conn, batch_id)
    judged, unjudged = [], Counter[str]()
    for line, outcome in zip(blank.lines, await questions.outcomes(conn, batch_id), strict=True):
        if outcome.answer is None:
            unjudged[str(outcome.ending or NOT_ASKED)] += 1
        else:
            judged.append((line, _REPORT.validate_python(outcome.answer)))
    settings, coverage = batch.settings, replace(blank.coverage, unjudged=dict(unjudged))
    card = score(judged, settings.rubric, settings.judge_model, coverage)
    if batch.state is BatchState.FINISHED:
        coverage = replace(coverage, errors=coverage.errors[:WORST_LINES])
        short = replace(card, worst=card.worst[:WORST_LINES], coverage=coverage)
        await scorecards.store_card(conn, batch.id, blank.title, _CARD.dump_json(short).decode())
    return Scored(batch, blank, card)


async def latest_scorecard(conn: Connection, project_id: int) -> StoredScorecard | None:
    row = await scorecards.latest(conn, project_id)
    if row is None:
        return None
    return StoredScorecard(row.title, row.actor, row.created_at, _CARD.validate_python(row.card))
