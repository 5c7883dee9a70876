"""Find and replace, and undoing a change to many lines."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from cotton.checkout.config import Locale
from cotton.engine.reviewing import Text
from cotton.engine.settings import Frozen
from cotton.markup.replacing import Substitution
from cotton_services import bulk, replacing
from db.connection import snapshot
from db.script import bulk as changes
from review.access import InProject, Reviewer, Visitor
from review.api.lines import AsRead

router = APIRouter(prefix="/projects/{project}", tags=["bulk changes"])

RECENT = 20
Phrase = Annotated[Text, Field(max_length=1_000)]


class Replacing(Frozen):
    locale: Locale
    find: Annotated[Phrase, Field(min_length=1)]
    replace: Phrase
    match_case: bool = True
    whole_word: bool = False
    approve: bool = Field(False, description="Approve the changed lines. Otherwise each keeps its state.")

    @property
    def substitution(self) -> Substitution:
        return Substitution(self.find, self.replace, self.match_case, self.whole_word)


class PreviewQuery(Replacing):
    source: Phrase = Field("", description="Only lines whose source holds this, in any letter case.")


class Previewed(AsRead):
    id: Text


class NewReplacement(Replacing):
    lines: list[Previewed] = Field(min_length=1, max_length=replacing.MAX_LINES)


class Refusal(BaseModel):
    id: str
    detail: str


class Replacement(BaseModel):
    """`change` is what `/undo` takes. It is null if no line was changed."""

    change: int | None
    replaced: int
    refused: list[Refusal]


class NewUndo(Frozen):
    change: int = Field(ge=1, lt=2**53, description="The `change` of a replacement or a bulk approval.")


@router.get("/replacements/preview")
async def preview_replacement(
    visit: Visitor, project: InProject, query: Annotated[PreviewQuery, Query()]
) -> list[replacing.Replaced]:
    """Each line that would change, with its new text and what the checks find in it. Nothing is stored."""
    async with snapshot(visit.database) as conn:
        return await replacing.preview(
            conn, project.id, query.locale, query.substitution, source=query.source, approve=query.approve
        )


@router.post("/replacements")
async def replace_in_lines(visit: Reviewer, project: InProject, new: NewReplacement) -> Replacement:
    """Replaces in the given lines of a preview. One that has changed since is left as it is."""
    visit.require_locale(new.locale)
    named = {one.id: one.seen for one in new.lines}
    async with visit.database.connect() as conn:
        found = await changes.find_lines(conn, project.id, [(name, new.locale) for name in named])
    ids = {name: line_id for (name, _), line_id in found.items()}
    outcome = await replacing.replace(
        visit.database,
        project.id,
        {line_id: named[name] for name, line_id in ids.items()},
        new.substitution,
        actor=visit.grant.name,
        approve=new.approve,
    )
    refused = [
        Refusal(id=name, detail=str(outcome.refused[ids[name]]) if name in ids else "There is no such line.")
        for name in named
        if ids.get(name) not in outcome.decided
    ]
    return Replacement(change=outcome.change, replaced=len(outcome.decided), refused=refused)


@router.get("/bulk-changes")
async def list_bulk_changes(
    visit: Visitor, project: InProject, locale: Locale | None = None
) -> list[changes.BulkChange]:
    """The latest replacements and bulk approvals, newest first."""
    async with visit.database.connect() as conn:
        return await changes.latest(conn, project.id, locale, RECENT)


@router.post("/undo")
async def undo_bulk_change(visit: Reviewer, project: InProject, new: NewUndo) -> bulk.Undone:
    """Takes back a replacement or a bulk approval in one transaction."""
    async with visit.database.connect() as conn:
        change = await changes.get(conn, project.id, new.change)
    if change is None:
        raise HTTPException(404, f"The project has no bulk change {new.change}.")
    for locale in change.locales:
        visit.require_locale(locale)
    undone = await bulk.undo(visit.database, project.id, change.id, actor=visit.grant.name)
    for batch_id in undone.batch_ids:
        await visit.control.start(batch_id)
    return undone
