"""All locales as one zip, behind the release gate."""

import asyncio
from collections import Counter
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field

from cotton.checkout.config import Locale
from cotton.delivery import bundle
from cotton.delivery.release import Problem
from cotton.engine.reviewing import Text
from cotton.locales import normalize
from cotton_services import downloads
from db.connection import snapshot
from review.access import InProject, Project, Visit, Visitor

router = APIRouter(prefix="/projects/{project}", tags=["downloads"])

_LISTED = 200


class ReleaseQuery(BaseModel):
    locale: list[Locale] = Field([], max_length=200, description="Repeat it for several. By default, all.")
    file: list[Annotated[Text, Field(max_length=1_000)]] = Field(
        [], description="Repeat it for several. By default, all."
    )
    approved_only: bool = False
    max_fault_rate: float | None = Field(None, ge=0, le=1, description="The most that a sample may allow.")
    pseudo: bool = Field(False, description="Pseudo-localized text, for testing. No gate applies.")


class DownloadQuery(ReleaseQuery):
    strict: bool = Field(True, description="If false, a zip that fails the gate is given, and says so.")


class Release(BaseModel):
    """`problems` counts all that blocks the release, and `blockers` lists the first 200."""

    ready: bool
    problems: dict[str, int]
    blockers: list[Problem]
    locales: list[downloads.Tally]
    paths: list[str]
    notes: list[str]


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


@router.get(
    "/export", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
)
async def export_file(
    visit: Visitor, project: InProject, file: str, locale: str, approved_only: bool = False
) -> Response:
    """A source file in its own format, with the locale's text. Headers count what is stale or left out."""
    async with snapshot(visit.database) as conn:
        one = await downloads.one_file(conn, project.name, file, normalize(locale), approved_only)
    counts = {
        "Cotton-Stale": str(one.tally.stale),
        "Cotton-Left-Out": str(one.tally.lines - one.tally.exported),
    }
    return Response(one.content, media_type="application/octet-stream", headers=attachment(one.name) | counts)


@router.get("/release")
async def get_release(visit: Visitor, project: InProject, query: Annotated[ReleaseQuery, Query()]) -> Release:
    """What the zip would hold, and what the gate of `cotton export --strict` says of it."""
    found = await _prepare(visit, project, query)
    return Release(
        ready=not (found.blockers or query.pseudo),
        problems=Counter(one.problem for one in found.blockers),
        blockers=found.blockers[:_LISTED],
        locales=found.tallies,
        paths=sorted(found.exports),
        notes=found.notes,
    )


@router.get("/download", response_class=Response, responses={200: {"content": {"application/zip": {}}}})
async def download_zip(
    visit: Visitor, project: InProject, query: Annotated[DownloadQuery, Query()]
) -> Response:
    """The exports at their paths in the game. Gives 409 unless all is fit to ship."""
    found = await _prepare(visit, project, query)
    if found.blockers and query.strict:
        counts = Counter(one.problem.replace("_", " ") for one in found.blockers)
        summary = ", ".join(f"{count:,} {name}" for name, count in counts.items())
        raise HTTPException(409, f"Not fit to release: {summary}. Check the release again to see which.")
    content = await asyncio.to_thread(bundle.zipped, found.exports, found.blockers)
    locales = query.locale if len(query.locale) == 1 else []
    label = ["pseudo"] if query.pseudo else ["not-for-release"] if found.blockers else []
    name = "-".join([project.name, *locales, *label])
    return Response(content, media_type="application/zip", headers=attachment(f"{name}.zip"))


async def _prepare(visit: Visit, project: Project, query: ReleaseQuery) -> downloads.Download:
    wanted = downloads.Wanted(
        query.locale, query.file, query.approved_only, query.max_fault_rate, query.pseudo
    )
    async with snapshot(visit.database) as conn:
        return await downloads.prepare(conn, project.name, wanted)
