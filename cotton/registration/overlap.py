"""Whether a plan still holds after people have decided on lines that it had read."""

from collections.abc import Collection
from itertools import chain

from cotton.registration.plan import Plan


def overlaps(plan: Plan, decided: Collection[tuple[int, str]]) -> bool:
    """`decided` has segment ids and locales. True if the plan writes such a line, or one made through it."""
    if not decided:
        return False
    segment_ids = {segment_id for segment_id, _ in decided}
    if any(segment.id in segment_ids for segment in plan.removed):
        return True
    due = {(one.id, line.locale) for one, line, *_ in plan.due_lines if one.id in segment_ids}
    return any(
        (one.id, locale) in decided
        for one in chain.from_iterable(plan.segments.values())
        if one.id in segment_ids
        for line in one.lines.values()
        if line.earlier_inputs or line.rewritten or line.filed or (one.id, line.locale) in due
        for locale in (line.locale, line.pivot_locale, plan.settings.pivot)
    )
