"""Where a game compares a character's name with a text, the two must be translated alike."""

from collections import defaultdict
from collections.abc import Iterator

from cotton.delivery.release import Problem, problem
from cotton.formats.rpgmaker import is_actor_name, is_compared
from cotton.registration.plan import Plan


def blockers(plan: Plan) -> Iterator[Problem]:
    lines = [
        (segment, line)
        for source in plan.request.sources
        if source.document and source.document.format == "rpgmaker"
        for segment, line in plan.lines(source)
        if line.done and line.text
    ]
    names: dict[tuple[str, str], list[str | None]] = defaultdict(list)
    for segment, line in lines:
        if is_actor_name(segment.file, segment.entry.key):
            names[segment.entry.text, line.locale].append(line.text)
    for segment, line in lines:
        given = names.get((segment.entry.text, line.locale))
        if given and is_compared(segment.entry.key) and line.text not in given:
            detail = f"the game compares {line.text!r} with a name that is translated as {given[0]!r}"
            yield problem(segment, line, "compared_name", detail)
