"""Editing, importing and exporting the glossary, cast sheet, style guides and synopsis."""

from typing import Annotated, Generic, TypeVar
from urllib.parse import quote

from fastapi import APIRouter, Form, HTTPException, Response, UploadFile
from pydantic import BaseModel, Field

from cotton.checkout import guidance_edits
from cotton.checkout.config import FileOptions, Locale, validate
from cotton.checkout.guidance_edits import Edit
from cotton.checkout.guidance_rows import Difference, Part, Row, Style, Summary, in_words, rows_of
from cotton.contracts import Name
from cotton.engine.reviewing import Role
from cotton.engine.settings import Frozen
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term
from cotton.registration.plan import Project
from cotton_services.guidance import editing
from cotton_services.lookup import require_project
from db.views import Amount
from review.access import InProject, Operator, Reviewer, Visit, Visitor
from review.guard import MAX_UPLOAD_BYTES, too_large

router = APIRouter(prefix="/projects/{project}/guidance", tags=["guidance"])

MOST_EDITS = 1_000
MOST_LISTED = 200
R = TypeVar("R", bound=Row)


class Changed(BaseModel):
    """All entries on one subject, such as a term in a locale. `was` and `now` put them in words."""

    part: Part
    name: str
    was: str
    now: str
    before: list[Row]
    after: list[Row]


class Sheets(BaseModel):
    """`unfiled` lists the edits that the checkout's files lack, with the files' entries as `before`."""

    version: str
    glossary: list[Term]
    cast: list[CastEntry]
    styles: list[Style]
    synopsis: list[Summary]
    unfiled: list[Changed]


class Change(Frozen, Generic[R]):
    before: R | None = Field(None, description="The entry exactly as you read it. Leave it out to add one.")
    after: R | None = Field(None, description="Leave it out to remove the entry.")


class Edits(Frozen):
    glossary: list[Change[Term]] = Field([], max_length=MOST_EDITS)
    cast: list[Change[CastEntry]] = Field([], max_length=MOST_EDITS)
    styles: list[Change[Style]] = Field([], max_length=MOST_EDITS)
    synopsis: list[Change[Summary]] = Field([], max_length=MOST_EDITS)
    dry_run: bool = Field(False, description="Only give the effect.")


class GuidanceFile(Frozen):
    part: Part
    file: UploadFile
    locale: Locale | None = Field(None, description="A style guide's.")
    encoding: Name | None = None
    replace: bool = Field(False, description="Also remove the entries that the file lacks.")
    version: Name | None = Field(None, description="From the dry run. Without it, this is that dry run.")


class Effect(BaseModel):
    saved: bool
    version: str = Field(description="Of the guidance before the change.")
    added: int
    changed: int
    removed: int
    changes: list[Changed] = Field(description=f"Up to {MOST_LISTED}, removed and changed ones first.")
    stale: int = Field(description="Lines that were not stale before.")
    stale_by_locale: dict[str, int]
    protected: int = Field(description="Those of them that a new translation would only give a proposal.")
    restored: int = Field(description="Lines that are no longer stale.")
    interrupted: int = Field(description="Lines that leave an unfinished batch, and wait for the next.")
    model: str
    cost_usd: Amount = Field(description="The estimate for translating the stale lines again.")


def changed(one: Difference) -> Changed:
    return Changed(
        part=one.part,
        name=one.name,
        was=in_words(one.before),
        now=in_words(one.after),
        before=list(one.before),
        after=list(one.after),
    )


def told(effect: editing.Effect, *, saved: bool) -> Effect:
    found = sorted(effect.differences, key=lambda one: (not one.before, bool(one.after)))
    return Effect(
        saved=saved,
        version=effect.version,
        added=sum(not one.before for one in found),
        changed=sum(bool(one.before and one.after) for one in found),
        removed=sum(not one.after for one in found),
        changes=[changed(one) for one in found[:MOST_LISTED]],
        stale=sum(effect.stale.values()),
        stale_by_locale=effect.stale,
        protected=effect.protected,
        restored=effect.restored,
        interrupted=effect.interrupted,
        model=effect.model,
        cost_usd=effect.redoing.cost_usd,
    )


async def stored(visit: Visit, name: str) -> Project:
    async with visit.database.connect() as conn:
        return await require_project(conn, name)


@router.get("")
async def get_guidance(visit: Visitor, project: InProject) -> Sheets:
    """All that the model is told beside the lines."""
    found = await stored(visit, project.name)
    rows = rows_of(found.guidance)
    return Sheets(
        version=guidance_edits.version_of(found.guidance),
        glossary=list(found.guidance.terms),
        cast=list(found.guidance.cast),
        styles=[row for row in rows if isinstance(row, Style)],
        synopsis=[row for row in rows if isinstance(row, Summary)],
        unfiled=[changed(one) for one in editing.unfiled(found)],
    )


@router.post("/edits")
async def edit_guidance(visit: Reviewer, project: InProject, asked: Edits) -> Effect:
    """Applies all of the edits or none. A reviewer may only add terms, for the locales that they decide."""
    if not visit.grant.has(Role.OPERATOR):
        if asked.cast or asked.styles or asked.synopsis or any(one.before for one in asked.glossary):
            raise HTTPException(403, "A reviewer can add terms. Any other edit needs the operator role.")
        for term in (one.after for one in asked.glossary if one.after):
            stored_as = guidance_edits.as_a_file_holds(term)
            if not (isinstance(stored_as, Term) and stored_as.locale):
                raise HTTPException(403, "A term for every locale needs the operator role. Name yours.")
            visit.require_locale(stored_as.locale)
    edits = [
        *(Edit(one.before, one.after) for one in asked.glossary),
        *(Edit(one.before, one.after) for one in asked.cast),
        *(Edit(one.before, one.after) for one in asked.styles),
        *(Edit(one.before, one.after) for one in asked.synopsis),
    ]
    actor, dry_run = visit.grant.name, asked.dry_run
    effect = await editing.edit(visit.database, project.name, edits, actor=actor, dry_run=dry_run)
    return told(effect, saved=not dry_run)


@router.post("/uploads")
async def import_guidance(
    visit: Operator, project: InProject, new: Annotated[GuidanceFile, Form(media_type="multipart/form-data")]
) -> Effect:
    """Reads a file such as a checkout has. Its entries replace those on the same subjects."""
    data = await new.file.read()
    if len(data) > MAX_UPLOAD_BYTES:
        raise too_large(MAX_UPLOAD_BYTES)
    encoding = validate(FileOptions, new.model_dump(include={"encoding"}, exclude_none=True)).encoding
    upload = editing.Upload(new.part, new.file.filename or "", data, new.locale or "", encoding, new.replace)
    effect = await editing.take_file(
        visit.database, project.name, upload, actor=visit.grant.name, version=new.version
    )
    return told(effect, saved=new.version is not None)


@router.get(
    "/export", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
)
async def export_guidance(
    visit: Visitor, project: InProject, part: Part, locale: Locale | None = None
) -> Response:
    """A file that a checkout can use as it is. `locale` names a style guide."""
    name, content = guidance_edits.export((await stored(visit, project.name)).guidance, part, locale or "")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, media_type="application/octet-stream", headers=headers)
