"""The locale of a page that shows one at a time."""

from cotton.locales import normalize
from cotton_services.sampling import require_locale
from db.reports import overview
from review.access import Project, Visit


async def chosen_locale(visit: Visit, project: Project, asked: str) -> tuple[str, list[str]]:
    """The one asked for, or else the visitor's first; and all that there are. Empty if there are none."""
    async with visit.database.connect() as conn:
        locales = await overview.locales(conn, project.id)
        if asked:
            await require_locale(conn, project.id, normalize(asked))
            return normalize(asked), locales
    return next(filter(visit.grant.decides, locales), next(iter(locales), "")), locales
