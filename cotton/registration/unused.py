"""Context that was asked for and that will reach no request, which usually means a misspelling."""

from cotton.guidance.synopsis import fold_heading, names_of
from cotton.locales import closest
from cotton.registration.plan import Plan


def unused_references(plan: Plan) -> list[str]:
    """The reference locales in which no segment that is due has approved text."""
    if not (plan.settings.reference and plan.due_lines) or plan.settings.pseudo:
        return []
    have = {locale for due in plan.due_lines for locale in due.segment.approved}
    have |= {source.source_locale for source in plan.request.sources}
    return [locale for locale in plan.settings.reference if not closest(locale, have)]


def unused_headings(plan: Plan) -> list[str]:
    """The synopsis's headings that name no scene or file. Only a plan of the whole script can tell."""
    headings = plan.guidance.synopsis.scenes
    if not headings or any(path not in plan.segments for path in plan.registered):
        return []
    scenes = {(path, one.entry.scene) for path, segments in plan.segments.items() for one in segments}
    known = {name for scene in scenes for name in names_of(*scene)}
    return [heading for heading in headings if fold_heading(heading) not in known]
