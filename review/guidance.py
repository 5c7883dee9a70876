"""The glossary and the cast as last registered, searchable, with how much of the script uses each entry."""

from collections import Counter, defaultdict
from dataclasses import astuple

from pydantic import BaseModel, Field

from cotton.checkout.config import Locale
from cotton.guidance.cast import Cast, CastEntry
from cotton.guidance.terms import Kind
from db.connection import Connection
from db.reports import overview
from db.reports.reading import Line


class GlossaryQuery(BaseModel):
    q: str = Field("", description="Part of a term, translation or note, in any letter case.")
    locale: Locale | None = None
    offset: int = Field(0, ge=0, lt=2**31)
    limit: int = Field(200, ge=1, le=1_000)


class UsedTerm(BaseModel):
    """An empty `locale` means every locale. An empty `term` bans its words in every line."""

    term: str
    locale: str
    translations: list[str]
    kind: Kind
    note: str
    variants: list[str]
    segments: int


class GlossaryPage(BaseModel):
    terms: list[UsedTerm]
    total: int


class Character(BaseModel):
    """`speaker` is spelt as the script spells it, if it occurs there."""

    speaker: str
    segments: int
    entries: list[CastEntry]


async def glossary(conn: Connection, project_id: int, query: GlossaryQuery) -> GlossaryPage:
    found = [
        term
        for term in await overview.glossary(conn, project_id)
        if _applies(term["locale"], query.locale)
        and _mentions(query.q, term["term"], term["note"], *term["translations"], *term["variants"])
    ]
    found.sort(key=lambda term: (term["term"].casefold(), term["locale"]))
    shown = found[query.offset : query.offset + query.limit]
    uses = await overview.term_uses(conn, project_id, [term["term"] for term in shown])
    terms = [UsedTerm(**term, segments=uses.get(term["term"], 0)) for term in shown]
    return GlossaryPage(terms=terms, total=len(found))


async def cast(conn: Connection, project_id: int, q: str) -> list[Character]:
    """Those with the most lines first. The sheet's names match the script's in any letter case."""
    spelling: dict[str, str] = {}
    uses: Counter[str] = Counter()
    for speaker, count in (await overview.speakers(conn, project_id)).items():
        spelling.setdefault(speaker.casefold(), speaker)
        uses[speaker.casefold()] += count
    entries = defaultdict(list)
    for entry in await overview.cast_sheet(conn, project_id):
        spelling.setdefault(entry.speaker.casefold(), entry.speaker)
        entries[entry.speaker.casefold()].append(entry)
    return [
        Character(speaker=spelling[name], segments=uses[name], entries=entries[name])
        for name in sorted(spelling, key=lambda name: (-uses[name], name))
        if _mentions(q, name, *(value for entry in entries[name] for value in astuple(entry)))
    ]


async def bearing_on(conn: Connection, project_id: int, line: Line) -> tuple[CastEntry, ...]:
    """What the cast sheet says about a line's speaker and listener."""
    return Cast(await overview.cast_sheet(conn, project_id)).used_by(line.speaker, line.listener, line.locale)


def _applies(rule_locale: str, locale: str | None) -> bool:
    return not rule_locale or locale is None or f"{locale}-".startswith(f"{rule_locale}-")


def _mentions(q: str, *texts: str) -> bool:
    return q.casefold() in "\n".join(texts).casefold()
