"""The characters that a locale's export makes the game draw."""

from collections.abc import Iterator

from cotton.delivery.exporting import shipped
from cotton.fonts.shown import characters
from cotton.markup import parse, profile
from cotton.registration.plan import Plan
from cotton.script.lines import ScriptLine, ScriptSegment


def needed(plan: Plan, approved_only: bool) -> dict[str, str]:
    """For each locale, its characters in the order of their code points."""
    sources = plan.request.sources
    found: dict[str, set[str]] = {locale: set() for source in sources for locale in source.locales}
    for source in sources:
        patterns = source.patterns
        for segment, line in plan.lines(source):
            syntax = profile(source.markup_of(segment.entry.key), patterns)
            for text in _texts(segment, line, approved_only):
                found[line.locale].update(character for character, _ in characters(parse(text, syntax)))
    return {locale: "".join(sorted(known)) for locale, known in found.items()}


def _texts(segment: ScriptSegment, line: ScriptLine, approved_only: bool) -> Iterator[str]:
    if (text := shipped(line, approved_only)) is not None:
        yield text
        return
    # The engine falls back on the source, unless the file keeps a person's text that is under review.
    yield segment.entry.text
    if line.awaits_person:
        yield from filter(None, (line.text, line.proposal))
