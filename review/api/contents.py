"""A project's files and locales: listing, removing and restoring them."""

from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel, model_validator

from cotton import locale_list
from cotton.checkout.config import Locale
from cotton.engine.reviewing import Text
from cotton.engine.settings import Frozen
from cotton.engine.states import LineState
from cotton.locales import language_name
from cotton_services import withdrawing
from db.connection import snapshot
from db.reports import statistics
from db.script import projects, withdrawals
from review.access import InProject, Operator, Visitor

router = APIRouter(tags=["files and locales"])


class HeldFile(BaseModel):
    path: str
    segments: int


class HeldLocale(BaseModel):
    locale: str
    name: str
    lines: int
    approved: int


class Contents(BaseModel):
    """With a `checkout`, a command there brings back the files and locales that it still has."""

    files: list[HeldFile]
    locales: list[HeldLocale]
    removed: list[withdrawals.Withdrawal]
    checkout: bool


class Part(Frozen):
    """One of `file` and `locale`."""

    file: Text | None = None
    locale: Locale | None = None

    @model_validator(mode="after")
    def _one(self) -> Self:
        if (self.file is None) == (self.locale is None):
            raise ValueError("give either `file` or `locale`")
        return self


@router.get("/locales")
async def list_locales(visit: Visitor, q: str = "") -> list[locale_list.NamedLocale]:
    """The usual locales by name. `q` is a name, its beginning, or any locale's code."""
    return locale_list.search(q[:100])


@router.get("/projects/{project}/contents")
async def get_contents(visit: Visitor, project: InProject) -> Contents:
    """The project's files and locales, and those that were removed."""
    async with snapshot(visit.database) as conn:
        stored = await projects.find(conn, project.name)
        return Contents(
            files=[
                HeldFile(path=one.path, segments=one.size) for one in await projects.files(conn, project.id)
            ],
            locales=[
                HeldLocale(
                    locale=one.locale,
                    name=language_name(one.locale),
                    lines=one.total,
                    approved=one.counts[LineState.APPROVED],
                )
                for one in await statistics.progress(conn, project.id)
            ],
            removed=await withdrawals.listed(conn, project.id),
            checkout=bool(stored and stored.checkout),
        )


@router.post("/projects/{project}/contents/remove")
async def remove_part(visit: Operator, project: InProject, part: Part) -> Contents:
    """Takes a file or a locale out of the queue, the figures and the downloads, and stops the work on it."""
    remove = withdrawing.remove_locale if part.locale else withdrawing.remove_file
    async with visit.database.begin() as conn:
        await remove(conn, project.name, part.locale or part.file or "", actor=visit.grant.name)
    return await get_contents(visit, project)


@router.post("/projects/{project}/contents/restore")
async def restore_part(visit: Operator, project: InProject, part: Part) -> Contents:
    """Brings it back with its translations and their history. Nothing is spent."""
    restore = withdrawing.restore_locale if part.locale else withdrawing.restore_file
    async with visit.database.begin() as conn:
        await restore(conn, project.name, part.locale or part.file or "", actor=visit.grant.name)
    return await get_contents(visit, project)
