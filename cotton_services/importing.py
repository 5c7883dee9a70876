"""Taking existing translations in as people's work."""

from dataclasses import dataclass, replace

from cotton.checkout.importable import importable
from cotton.checkout.merge import Outcome
from cotton.checkout.workspace import Workspace
from cotton.delivery import release
from cotton.registration.plan import Plan
from cotton_services import register
from cotton_services.checkout.reopen import Scope
from db.connection import Database


@dataclass(frozen=True, slots=True)
class Import:
    plan: Plan
    # Translations that are left out, as the source has no such key.
    unknown_keys: int

    @property
    def needs_person(self) -> bool:
        plan = self.plan
        return bool(release.failed_checks(plan) or plan.outcomes[Outcome.FUZZY] or release.conflicts(plan))


async def import_translations(
    database: Database, scope: Scope, translation: tuple[str, bytes] | None = None
) -> Import:
    """The scope names one source. Without the path and content of a `translation`, its own files are read."""
    async with database.begin() as conn:
        request, usual = await scope.reopen(conn)
        found = importable(request.sources[0], usual, translation, named=bool(scope.locales))
        source = replace(request.sources[0], locales=tuple(found))
        workspace = Workspace(scope.checkout.root, [source])
        workspace.imported_from = translation
        for locale, texts in found.items():
            read_anyway = workspace.destination(source, locale), workspace.beside(source, locale)
            if translation and translation[0] not in read_anyway:
                workspace.imported[source.path, locale] = texts
        plan = await register.synchronize(conn, replace(request, sources=[source], files=workspace))
    keys = {entry.key for entry in source.entries}
    unknown = {(locale, key) for locale, texts in found.items() for key in texts.keys() - keys}
    taken = {(locale, key) for locale, orphanage in plan.orphanages.items() for key in orphanage.taken}
    return Import(plan, len(unknown - taken))
