"""Lines, and decisions on them."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query
from pydantic import AfterValidator, BaseModel, Field

from cotton.checks.findings import Finding
from cotton.engine.reviewing import Text
from cotton.engine.settings import Frozen
from cotton.locales import normalize
from cotton_services import bulk, decisions
from cotton_services.decisions import Conflict, Decided, Seen
from cotton_services.line_checks import review_text
from cotton_services.story import Story, story
from cotton_services.wrapping import wrapped
from db.connection import Connection, snapshot
from db.engine import workers
from db.reports import queue, reading
from db.reports.reading import Line
from db.script.bulk import find_lines
from db.script.decisions import load_line
from review import marking
from review.access import InProject, LineId, Reviewer, Visitor

router = APIRouter(prefix="/projects/{project}", tags=["lines"])

MAX_BULK = 500


def _explained(reason: str) -> str:
    if not reason.strip():
        raise ValueError("a waiver needs a reason")
    return reason


class LineQuery(queue.Filter):
    cursor: queue.Cursor | None = Field(None, description="The `next_cursor` of the page before.")
    limit: int = Field(50, ge=1, le=500)


class LinePage(BaseModel):
    lines: list[Line]
    next_cursor: str | None


Waivers = Annotated[
    dict[Text, Annotated[Text, AfterValidator(_explained)]],
    Field(description="Check ids, each with the reason for accepting its findings in the text."),
]


Major = Annotated[
    bool | None, Field(description="For a sampled line, whether it is changed for a major fault.")
]


class AsRead(Frozen):
    version: int = Field(ge=0, description="The line's `version` when it was read.")
    inputs: Text | None = Field(None, description="Its `inputs`, so that a new source is a conflict too.")

    @property
    def seen(self) -> Seen:
        return Seen(self.version, self.inputs)


class Approve(AsRead):
    action: Literal["approve"]
    text: Text | None = Field(None, description="A text to take the place of the line's.")
    waive: Waivers = Field({})
    comment: Text = ""
    major: Major = None


class Accept(AsRead):
    action: Literal["accept"]
    waive: Waivers = Field({})
    comment: Text = ""
    major: Major = None


class Reject(AsRead):
    action: Literal["reject"]
    comment: Text = ""


class Waive(AsRead):
    action: Literal["waive"]
    waive: Waivers
    text: Text | None = Field(None, description="A draft whose findings are meant, if not the line's text.")


class Withdraw(AsRead):
    action: Literal["withdraw"]
    checks: list[Text] = Field(min_length=1, description="The ids of the checks whose waivers end.")
    comment: Text = ""


class SendBack(AsRead):
    action: Literal["send_back"]
    comment: Text = Field(description="The next turn's critique.")
    major: Major = None


class Undo(Frozen):
    action: Literal["undo"]
    decision: int = Field(description="The id of the line's last decision.")


NewDecision = Annotated[
    Approve | Accept | Waive | Withdraw | SendBack | Undo | Reject, Body(discriminator="action")
]


class Named(AsRead):
    id: Text
    locale: Text


class NewApprovals(Frozen):
    lines: list[Named] = Field(min_length=1, max_length=MAX_BULK)


class Approval(BaseModel):
    id: str
    locale: str
    outcome: Literal["approved", "conflict", "refused"]
    detail: str = ""
    decision: int | None = None
    change: int | None = Field(None, description="For `/undo`. The approved lines all have the same.")


class Draft(Frozen):
    text: Text


class BoxRow(BaseModel):
    text: str
    width: float


class Box(BaseModel):
    """A text as the game would wrap it. Sizes are in pixels, and placeholders take no room."""

    rows: list[BoxRow]
    font_size: float
    max_width: int | None
    max_lines: int | None


async def box_of(conn: Connection, line_id: int, text: str) -> Box | None:
    laid_out = await wrapped(conn, line_id, text)
    return Box.model_validate(laid_out, from_attributes=True) if laid_out else None


class Checked(BaseModel):
    """`pieces` spell the text, cut wherever its marks change."""

    findings: list[Finding]
    pieces: list[marking.Piece]
    box: Box | None = Field(None, description="Null unless the line's file has a font and its size.")


@router.get("/lines")
async def list_lines(visit: Visitor, project: InProject, query: Annotated[LineQuery, Query()]) -> LinePage:
    """A page of lines, worst first unless `order` says otherwise."""
    async with snapshot(visit.database) as conn:
        places = await queue.page(conn, project.id, query, query.cursor, query.limit + 1)
        shown = places[: query.limit]
        lines = await reading.get_lines(conn, [place.line_id for place in shown])
    return LinePage(lines=lines, next_cursor=shown[-1].cursor if len(places) > query.limit else None)


@router.get("/lines/{id}/{locale}")
async def get_line(visit: Visitor, line_id: LineId) -> Story:
    """A line with every candidate, judgment, call, change of state and decision."""
    async with snapshot(visit.database) as conn:
        return await story(conn, line_id)


@router.post("/lines/{id}/{locale}/checks")
async def check_text(visit: Visitor, line_id: LineId, draft: Draft) -> Checked:
    """Runs the checks on a text for this line. Nothing is stored."""
    async with snapshot(visit.database) as conn:
        findings = review_text(await load_line(conn, line_id), draft.text)
        told = await story(conn, line_id)
        box = await box_of(conn, line_id, draft.text)
    pieces = marking.translation(told.line, draft.text, findings, told.citations)
    return Checked(findings=findings, pieces=pieces, box=box)


@router.post("/lines/{id}/{locale}/decisions", status_code=201)
async def decide(visit: Reviewer, line_id: LineId, locale: str, new: NewDecision) -> Decided:
    """If the line has changed, the answer is 409 and a submitted text is kept in its history."""
    visit.require_locale(normalize(locale))
    database, actor = visit.database, visit.grant.name
    match new:
        case Approve(text=text, waive=waive, comment=comment, seen=seen):
            return await decisions.approve(
                database,
                line_id,
                actor=actor,
                text=text,
                waive=waive,
                comment=comment,
                seen=seen,
                major=new.major,
            )
        case Accept(waive=waive, comment=comment, seen=seen):
            return await decisions.accept(
                database, line_id, actor=actor, waive=waive, comment=comment, seen=seen, major=new.major
            )
        case Reject(comment=comment, seen=seen):
            return await decisions.reject(database, line_id, actor=actor, comment=comment, seen=seen)
        case Waive(waive=waive, text=text, seen=seen):
            return await decisions.waive(database, line_id, waive, actor=actor, seen=seen, text=text)
        case Withdraw(checks=checks, comment=comment, seen=seen):
            return await decisions.withdraw(
                database, line_id, checks, actor=actor, comment=comment, seen=seen
            )
        case Undo():
            decided = await decisions.undo(database, line_id, actor=actor, decision_id=new.decision)
        case SendBack():
            async with database.connect() as conn:
                account = await workers.background_account(conn)
            decided = await decisions.send_back(
                database,
                line_id,
                actor=actor,
                comment=new.comment,
                account=account,
                seen=new.seen,
                major=new.major,
            )
    if decided.batch_id is not None:
        await visit.control.start(decided.batch_id)
    return decided


@router.post("/approvals")
async def approve_many(visit: Reviewer, project: InProject, new: NewApprovals) -> list[Approval]:
    """Approves lines as they stand. Each succeeds or fails on its own, and one undo takes them all back."""
    names = [(named.id, normalize(named.locale)) for named in new.lines]
    for _, locale in names:
        visit.require_locale(locale)
    async with visit.database.connect() as conn:
        ids = await find_lines(conn, project.id, names)
    seen = {ids[name]: named.seen for name, named in zip(names, new.lines, strict=True) if name in ids}
    done = await bulk.approve_all(visit.database, project.id, seen, actor=visit.grant.name)

    def result(named: Named, line_id: int | None) -> Approval:
        told = partial(Approval, id=named.id, locale=named.locale)
        if line_id is None:
            return told(outcome="refused", detail=f"The project has no line {named.id} in {named.locale}.")
        if error := done.refused.get(line_id):
            return told(outcome="conflict" if isinstance(error, Conflict) else "refused", detail=str(error))
        return told(outcome="approved", decision=done.decided[line_id], change=done.change)

    return [result(named, ids.get(name)) for name, named in zip(names, new.lines, strict=True)]
