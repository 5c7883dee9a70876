"""What `cotton init` found and wrote."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from cli.render import left_out, own_markup
from cli.render.output import counted, emit, say, table
from cli.render.report import NO_GLOSSARY
from cotton.checkout.config import CONFIG
from cotton.locales import closest
from cotton_services.checkout.new_config import Started

_FILES_LISTED = 20


def show(started: Started, as_json: bool) -> None:
    if as_json:
        emit(_as_json(started))
        return
    say(_found(started))
    _files(started)
    found = (*_translations(started), *own_markup.lines(started.sources))
    for line in (*found, *left_out.files(started.found.left_out), *_advice(started)):
        say(line)
    say(f"Wrote {CONFIG} for the project {started.project}.")
    if not started.config.glossary:
        say(NO_GLOSSARY)
    say(f"Next: {_first(started)}`cotton translate --dry-run`.")


def _as_json(started: Started) -> dict[str, Any]:
    found, survey = started.found, started.survey
    return {
        "project": started.project,
        "files": [CONFIG],
        "engine": found.engine,
        "sources": [file.file for file in survey.files],
        "lines": survey.lines,
        "words": survey.words,
        "by_file": survey.files,
        "translated": survey.translated,
        "other_locales": _other_locales(started),
        "left_out": found.left_out,
        "exports_needed": [needed for one in found.detections for needed in one.exports_needed],
        "switch_on": _once(one.switch_on for one in found.detections),
        "notes": _once(one.notes for one in found.detections),
        "problems": survey.problems,
        **own_markup.as_json(started.sources),
    }


def _once(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(sentence for sentences in lists for sentence in sentences))


def _found(started: Started) -> str:
    survey, titles = started.survey, ", ".join(_once([one.title] for one in started.found.detections))
    if not survey.files:
        return (
            f"Found {titles}, but no file to translate yet." if titles else "Found no text that Cotton knows."
        )
    sizes = f"{counted(len(survey.files), 'file')}, {counted(survey.lines, 'line')}"
    return f"Found {titles}{': ' if titles else ''}{sizes}, {counted(survey.words, 'word')}."


def _files(started: Started) -> None:
    files = sorted((file for file in started.survey.files if file.lines), key=lambda file: -file.words)
    if files:
        rows = (
            (f"  {one.file}", f"{one.lines:,}", f"{one.words:,}", one.source_locale, one.markup)
            for one in files[:_FILES_LISTED]
        )
        table(("  file", "lines", "words", "from", "markup"), rows)
    if rest := len(started.survey.files) - len(files[:_FILES_LISTED]):
        kind = "fewer words" if files[_FILES_LISTED:] else "no text"
        say(f"  and {rest:,} more, with {kind}; --json lists all")


def _translations(started: Started) -> Iterator[str]:
    survey = started.survey
    for locale in started.config.to:
        places = Counter(file.destinations[locale] for file in survey.files if locale in file.destinations)
        if places:
            more = f" and {counted(len(places) - 1, 'other file')}" if len(places) > 1 else ""
            done = f"{survey.translated.get(locale, 0):,} of {counted(survey.lines, 'line')} translated"
            yield f"{locale}: {done}; goes to {next(iter(places))}{more}."
    if others := _other_locales(started):
        yield f"The game also has {', '.join(others)}."


def _other_locales(started: Started) -> list[str]:
    sources = started.found.sources
    held = {locale for source in sources if source.document for locale in source.document.locales}
    known = [*started.config.to, *(source.source_locale for source in sources)]
    return sorted(one for one in {*held, *started.found.translated.values()} if not closest(one, known))


def _advice(started: Started) -> Iterator[str]:
    detections = started.found.detections
    yield from _once(one.notes for one in detections)
    if steps := _once(one.switch_on for one in detections):
        yield "To switch the translations on:"
        yield from (f"  {step}" for step in steps)
    needed = [needed for one in detections for needed in one.exports_needed]
    if before := [*left_out.exports_needed(needed), *started.survey.problems]:
        yield "Before translating:"
        yield from (f"  {line}" for line in before)


def _first(started: Started) -> str:
    if started.survey.problems or any(one.exports_needed for one in started.found.detections):
        return "see to the above, then "
    unset = [f"`{key}`" for key in ("sources", "to") if not getattr(started.config, key)]
    return f"set {' and '.join(unset)} in it, then " if unset else ""
