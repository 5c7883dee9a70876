"""Patches that take away most of a file, which is more often an accident than a writer's wish."""

from collections import Counter
from dataclasses import dataclass

from cotton.errors import InputError
from cotton.registration.plan import Plan


@dataclass(frozen=True, slots=True)
class Removal:
    """`removed` of the file's `total` segments go. It is `emptied` if it has no text left."""

    file: str
    removed: int
    total: int
    emptied: bool


class Emptied(InputError):
    def __init__(self, removal: Removal, confirmation: str) -> None:
        super().__init__(
            f"it has no text, so all its segments ({removal.removed:,}) would be removed",
            f"Restore the file, or confirm with {confirmation}.",
            file=removal.file,
        )


def removals(plan: Plan) -> list[Removal]:
    """The files given that lose over half of their segments. A segment that moves is not lost."""
    gone = Counter(segment.file for segment in plan.removed)
    added = Counter(change.file for change in plan.patch.of("added"))
    found = []
    for source in plan.request.sources:
        removed = gone[source.path]
        if not (source.entries or source.path in plan.registered):
            # On a fresh machine only the record knows what the file had.
            held = (plan.existing_translations.get((source.path, locale)) for locale in source.locales)
            removed = max((len(one.rows) for one in held if one), default=0)
        total = removed + len(source.entries) - added[source.path]
        if 2 * removed > total:
            found.append(Removal(source.path, removed, total, not source.entries))
    return found


def refuse_emptying(plan: Plan, confirmation: str = "`cotton translate --yes`") -> None:
    if not plan.request.allow_empty and not all(source.entries for source in plan.request.sources):
        for removal in removals(plan):
            if removal.emptied:
                raise Emptied(removal, confirmation)
