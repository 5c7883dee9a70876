"""Drawing a locale's random sample, marking what reviewers mended, and gating a release on it."""

import random
from collections.abc import Sequence

from cotton.delivery.release import Problem
from cotton.delivery.sampling import DEFAULT_SIZE, MAX_SIZE, objection, set_aside
from cotton.errors import InputError
from db.connection import Connection, Database
from db.locks import lock_project
from db.reports import overview
from db.script import decisions, samples
from db.script.samples import Sample

# Nobody can choose a seed that gives a flattering sample.
_CHANCE: random.Random = random.SystemRandom()


async def draw(
    conn: Connection, project_id: int, locale: str, *, actor: str, size: int | None = None, new: bool = False
) -> Sample:
    """The locale's sample, filled up to `size`. It is drawn afresh only if it is used up, or with `new`."""
    if size is not None and not 1 <= size <= MAX_SIZE:
        raise InputError(f"a sample cannot have {size:,} lines", f"Give a size from 1 to {MAX_SIZE:,}.")
    await lock_project(conn, project_id, shared=False)
    sample = await samples.latest(conn, project_id, locale)
    if sample is None or new or sample.figures.used_up:
        sample_id, wanted = await _begin(conn, project_id, locale, actor, sample), size or DEFAULT_SIZE
    else:
        sample_id, wanted = sample.id, (size or len(sample.lines)) - len(sample.lines)
    if wanted < 0:
        raise InputError(
            f"the sample of {locale} already has more than {size:,} lines",
            "A sample only grows. Finish it, or draw a new one.",
        )
    if wanted:
        pool = await samples.undrawn(conn, project_id, locale, sample_id)
        if pool and sample and sample.id == sample_id and sample.figures.reviewed:
            await samples.note_growth(conn, sample_id, len(sample.lines))
        await samples.add_lines(conn, sample_id, _CHANCE.sample(pool, min(wanted, len(pool))))
        sample = await samples.latest(conn, project_id, locale)
    assert sample
    return sample


async def _begin(conn: Connection, project_id: int, locale: str, actor: str, earlier: Sample | None) -> int:
    tries = set_aside(earlier.figures, earlier.tries) if earlier else 0
    if sample_id := await samples.create(conn, project_id, locale, actor=actor, set_aside=tries):
        return sample_id
    await require_locale(conn, project_id, locale)
    raise InputError(
        f"there is nothing to sample in {locale}",
        "A sample takes lines that the machine translated, that nobody reviewed and that are not stale.",
    )


async def require_locale(conn: Connection, project_id: int, locale: str) -> None:
    if locale not in (known := await overview.locales(conn, project_id)):
        raise InputError(f"the project has no locale {locale}", f"Use one of: {', '.join(known)}.")


async def mark(database: Database, line_id: int, major: bool, *, actor: str) -> None:
    """Says afterwards whether what was changed in a sampled line was a major fault."""
    if not await mark_if_sampled(database, line_id, major, actor=actor):
        raise InputError(
            "The line is not in the sample, or nobody has changed it since the draw",
            "A mark says why a sampled line was edited or sent back.",
        )


async def mark_if_sampled(database: Database, line_id: int, major: bool, *, actor: str) -> bool:
    async with database.begin() as conn:
        await lock_project(conn, await decisions.project_of(conn, line_id), shared=False)
        return await samples.mark_changes(conn, line_id, major, actor=actor)


async def mark_decision(
    conn: Connection, line_id: int, decision_id: int, major: bool | None, *, actor: str
) -> None:
    """A mark that comes with a plain approval is for the line's earlier changes."""
    if major is None or await samples.mark_decision(conn, decision_id, major, actor=actor):
        return
    if not await samples.mark_changes(conn, line_id, major, actor=actor) and major:
        raise InputError("A text with a major fault cannot be approved as it is", "Mend it, or send it back.")


async def blockers(
    conn: Connection, project_id: int, locales: Sequence[str], max_rate: float
) -> list[Problem]:
    found = []
    for locale in locales:
        sample = await samples.latest(conn, project_id, locale)
        unreviewed = await samples.unreviewed(conn, project_id, locale)
        if why := objection(sample.figures if sample else None, unreviewed, max_rate):
            found.append(Problem("", "", "", locale, "fault_rate", why))
    return found
