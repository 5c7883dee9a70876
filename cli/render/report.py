"""What a plan found in the files, in words and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cli.render import own_markup
from cli.render.output import counted, note, one_line, say
from cotton.checkout.guidance_rows import differences
from cotton.checkout.merge import Outcome
from cotton.checkout.workspace import document_of
from cotton.checks import language
from cotton.delivery import release, soundness
from cotton.delivery.release import Problem
from cotton.registration.plan import Plan, Request
from cotton.registration.removals import removals
from cotton.registration.unused import unused_headings, unused_references
from cotton.script.patch import KINDS, Change, Patch

NO_GLOSSARY = "No glossary is named. `cotton draft` proposes one, with a cast sheet and a synopsis."
_LISTED = 40


def _not_run(plan: Plan) -> list[str]:
    return [] if plan.settings.pseudo else language.not_run(plan.locales)


# The lists that the JSON has, by name.
_LISTS: dict[str, Callable[[Plan], Sequence[object]]] = {
    "conflicts": release.conflicts,
    "replaced_values": soundness.replaced_values,
    "problems": release.failed_checks,
    "left_out": release.unknown_keys,
    "outdated": release.outdated,
    "removals": removals,
    "unused_references": unused_references,
    "unused_headings": unused_headings,
    "not_run": _not_run,
}

_OUTCOMES = {
    Outcome.RESTORED: "{} restored from the record.",
    Outcome.IMPORTED: "{} imported as people's work.",
    Outcome.FUZZY: "{} imported for review, being marked fuzzy.",
    Outcome.EDITED: "{} edited in the files, and now approved.",
    Outcome.CONFLICT: "{} changed both in a file and in Cotton.",
    Outcome.RECOGNIZED: "{} known as the machine's from another file, and not approved.",
    Outcome.COPY_KEPT: "{} kept though equal to the source; `--copies translate` overrides that.",
    Outcome.COPY_IGNORED: "{} equal to the source, so not imported; `--copies keep` overrides that.",
}


def as_json(plan: Plan) -> dict[str, Any]:
    lists = {name: find(plan) for name, find in _LISTS.items()}
    return _as_json(plan.request, plan.patch, plan.outcomes, release.paired(plan)) | lists


def _as_json(request: Request, patch: Patch, outcomes: Counter[Outcome], paired: int = 0) -> dict[str, Any]:
    return {
        "markup": {source.path: source.markup for source in request.sources},
        "patch": patch.counts(),
        "repeated_keys": soundness.repeated_keys(request.sources),
        "notices": soundness.notices(request.sources),
        "text_left": _text_left(request),
        "found": {str(outcome): outcomes[outcome] for outcome in Outcome},
        "paired": paired,
        "unfiled_guidance": _unfiled(request),
    }


def announce(plan: Plan, quietly: bool) -> dict[str, Any]:
    """Says what was found, on standard error if `quietly`, and returns it for the JSON."""
    for line in (*sources(plan.request, plan.patch), *findings(plan), *first_advice(plan)):
        (note if quietly else say)(line)
    return as_json(plan)


def first_advice(plan: Plan) -> Iterator[str]:
    if not (plan.registered or plan.guidance.terms):
        yield NO_GLOSSARY


def announce_repeat(request: Request, quietly: bool) -> dict[str, Any]:
    patch = Patch(unchanged=sum(len(source.entries) for source in request.sources))
    for line in sources(request, patch):
        (note if quietly else say)(line)
    return _as_json(request, patch, Counter()) | {name: [] for name in _LISTS}


def sources(request: Request, patch: Patch) -> Iterator[str]:
    kinds = Counter(
        (document_of(one).format, one.source_locale, one.markup, bool(one.options.markup))
        for one in request.sources
    )
    for (format_, locale, markup, chosen), number in kinds.items():
        name = request.sources[0].path if len(request.sources) == 1 else counted(number, "file")
        how = "" if chosen else " (inferred; --markup sets it)"
        yield f"Read {name}: {format_}, {locale}, markup {markup}{how}."
    yield from own_markup.lines(request.sources)
    counts = ", ".join(f"{number:,} {kind}" for kind, number in patch.counts().items() if number)
    yield f"Segments: {counts or 'none'}."
    if unfiled := _unfiled(request):
        yield (
            f"Using {counted(len(unfiled), 'edit')} from the review app that the files lack, such as "
            f"{one_line(unfiled[0])}. Export them from its Guidance page."
        )
    if left := _text_left(request):
        kinds_left = ", ".join(f"{kind} ({number:,})" for kind, number in left.items())
        yield f"Left untranslated, though they seem to hold text: {kinds_left}."
    if repeated := soundness.repeated_keys(request.sources):
        yield f"{counted(len(repeated), 'key')} repeated, which `export --strict` stops at:"
        yield from _listed(repeated)
    if noticed := soundness.notices(request.sources):
        yield "Noticed in the game's files:"
        yield from _listed(noticed)


def _unfiled(request: Request) -> list[str]:
    if not (request.guidance and request.guidance.filed):
        return []
    return [one.name for one in differences(request.guidance.filed, request.guidance)]


def _text_left(request: Request) -> Counter[str]:
    return sum((Counter(one.document.text_left) for one in request.sources if one.document), Counter[str]())


def findings(plan: Plan) -> Iterator[str]:
    for removal in removals(plan):
        yield f"{removal.file} loses {removal.removed:,} of its {counted(removal.total, 'segment')}."
    for locale in unused_references(plan):
        yield f"No line to be translated has approved text in the reference locale {locale}."
    if headings := unused_headings(plan):
        some = ", ".join(repr(one_line(heading)) for heading in headings[:5])
        yield f"No scene or file fits {counted(len(headings), 'heading')} of the synopsis, such as {some}."
    yield from _not_run(plan)
    for outcome, sentence in _OUTCOMES.items():
        if number := plan.outcomes[outcome]:
            yield sentence.format(counted(number, "line"))
    if outdated := plan.outcomes[Outcome.OUTDATED]:
        yield f"{counted(outdated, 'line')} had an earlier export's text, which is not taken."
        yield from _listed(release.outdated(plan))
        yield "To go back to such a text, give it to `cotton approve KEY --locale L --text`."
    if paired := release.paired(plan):
        yield f"{counted(paired, 'line')} paired by source with a translation whose key was gone."
    if failed := release.failed_checks(plan):
        yield f"{counted(len(failed), 'check')} failed. The text is kept, but `export --strict` stops at it:"
        yield from _listed(failed)
    if unknown := release.unknown_keys(plan):
        yield f"{counted(len(unknown), 'translation')} left out, as the source has no such key:"
        yield from _listed(unknown)
        if places := release.keeping_places(plan):
            yield f"The export keeps what it leaves out {' and '.join(places)}, until its source is back."
    if replaced := soundness.replaced_values(plan):
        yield f"{counted(len(replaced), 'value')} taken from the source again, being no text:"
        yield from _listed(replaced)
    yield from conflicts(release.conflicts(plan))


def _listed(found: Sequence[Problem]) -> Iterator[str]:
    yield from map(problem_line, found[:_LISTED])
    if len(found) > _LISTED:
        yield f"  and {len(found) - _LISTED:,} more; --json lists all"


def conflicts(found: Sequence[Problem]) -> Iterator[str]:
    if found:
        yield from _listed(found)
        yield "Both are kept. Choose with `cotton approve KEY --locale L`, adding --proposal for the file's."


def changes(plan: Plan) -> Iterator[str]:
    for kind in KINDS:
        found = plan.patch.of(kind)
        yield from (f"  {kind:8}{_change_line(change)}" for change in found[:_LISTED])
        if len(found) > _LISTED:
            yield f"  and {len(found) - _LISTED:,} more {kind}; --json lists all"
    if found_stale := release.stale(plan):
        yield f"{counted(len(found_stale), 'line')} stale:"
        yield from _listed(found_stale)


def _change_line(change: Change) -> str:
    place = f"{change.file}  {one_line(change.key)}"
    if change.kind == "moved":
        return f"{place}  (was {change.old_file}  {one_line(change.old_key)})"
    was = f'"{one_line(change.old_source)}" -> ' if change.old_source else ""
    return f'{place}  {was}"{one_line(change.source)}"' if change.source else place


def problem_line(problem: Problem) -> str:
    detail = f": {one_line(problem.detail, 300)}" if problem.detail else ""
    # A problem of a source has no locale, and one of a whole file no key.
    parts = (problem.file, one_line(problem.key), problem.locale, problem.problem + detail)
    return "".join(f"  {part}" for part in parts if part)


def problems(found: Sequence[Problem]) -> None:
    for problem in found:
        say(problem_line(problem))
