"""Guidance as rows, so that two versions of it can be compared and merged."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cotton.checkout.sources import Guidance
from cotton.errors import InputError
from cotton.guidance.cast import CastEntry
from cotton.guidance.synopsis import Synopsis
from cotton.guidance.terms import Term

Part = Literal["glossary", "cast", "styles", "synopsis"]
_MOST_NAMED = 5


@dataclass(frozen=True, slots=True)
class Style:
    locale: str
    text: str


@dataclass(frozen=True, slots=True)
class Summary:
    """An empty `scene` means the whole game."""

    scene: str
    text: str


Row = Term | CastEntry | Style | Summary


class Subject(NamedTuple):
    """What a row speaks of. Two edits clash only if they have the same subject."""

    part: Part
    key: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Difference:
    part: Part
    name: str
    before: tuple[Row, ...]
    after: tuple[Row, ...]


def rows_of(guidance: Guidance) -> list[Row]:
    synopsis = guidance.synopsis.folded()
    summaries = ({"": synopsis.game} if synopsis.game else {}) | dict(synopsis.scenes)
    return [
        *guidance.terms,
        *guidance.cast,
        *(Style(locale, tidy(text)) for locale, text in sorted(guidance.styles.items()) if text.strip()),
        *(Summary(scene, text) for scene, text in sorted(summaries.items())),
    ]


def guidance_of(rows: Iterable[Row]) -> Guidance:
    rows = list(dict.fromkeys(rows))
    summaries = {row.scene: row.text for row in rows if isinstance(row, Summary)}
    return Guidance(
        tuple(row for row in rows if isinstance(row, Term)),
        tuple(row for row in rows if isinstance(row, CastEntry)),
        {row.locale: row.text for row in rows if isinstance(row, Style)},
        Synopsis(summaries.pop("", ""), summaries),
    )


def tidy(text: str) -> str:
    """An editor's line endings and last line break are no edit."""
    return "\n".join(text.strip().splitlines())


def subject_of(row: Row) -> Subject:
    match row:
        case Term():
            return Subject("glossary", (row.term.casefold(), row.locale))
        case CastEntry():
            return Subject("cast", (row.speaker.casefold(), row.listener.casefold(), row.locale))
        case Style():
            return Subject("styles", (row.locale,))
        case Summary():
            return Subject("synopsis", (row.scene,))


def by_subject(rows: Iterable[Row]) -> dict[Subject, tuple[Row, ...]]:
    groups: dict[Subject, tuple[Row, ...]] = {}
    for row in rows:
        subject = subject_of(row)
        groups[subject] = (*groups.get(subject, ()), row)
    return groups


def name_of(row: Row) -> str:
    match row:
        case Term():
            name = f"the term {row.term}" if row.term else "the banned words"
        case CastEntry():
            name = f"the speaker {row.speaker}" + (f" to {row.listener}" if row.listener else "")
        case Style():
            name = "the style guide"
        case Summary():
            return f"the synopsis of {row.scene or 'the game'}"
    return f"{name} in {row.locale}" if row.locale else name


def in_words(rows: Iterable[Row]) -> str:
    """What the rows say about their subject. Empty if there are none."""
    return "\n".join("; ".join(filter(None, _statements(row))) for row in rows)


def _statements(row: Row) -> Iterator[str]:
    match row:
        case Term():
            words = " / ".join(row.translations)
            yield {"required": words, "forbidden": f"never {words}", "keep": "stays as it is"}[row.kind]
            yield row.note
            yield f"also spelt {', '.join(row.variants)}" if row.variants else ""
        case CastEntry():
            yield from (row.gender, row.voice, row.address and f"says {row.address}", row.note)
        case _:
            yield row.text


def differences(before: Guidance, after: Guidance) -> list[Difference]:
    old, new = by_subject(rows_of(before)), by_subject(rows_of(after))
    return [
        Difference(subject.part, name_of(rows[0]), old.get(subject, ()), new.get(subject, ()))
        for subject, rows in (old | new).items()
        if set(old.get(subject, ())) != set(new.get(subject, ()))
    ]


def merge(base: Guidance, in_files: Guidance, in_app: Guidance, names: Mapping[str, str]) -> Guidance:
    """Both sides' edits since `base`. `names` has the files by part, for the error if two edits clash."""
    then, files, app = (by_subject(rows_of(one)) for one in (base, in_files, in_app))
    merged: list[Row] = []
    clashes = []
    for subject in files | app:
        old, filed, edited = (side.get(subject, ()) for side in (then, files, app))
        if set(edited) in (set(old), set(filed)):
            merged += filed
        elif set(filed) == set(old):
            merged += edited
        else:
            clashes.append((subject.part, filed, edited))
    if clashes:
        told = [
            f"{name_of((*filed, *edited)[0])} is {_quoted(filed)} in {names.get(part, 'the checkout')} "
            f"and {_quoted(edited)} in the app"
            for part, filed, edited in clashes[:_MOST_NAMED]
        ]
        more = [f"and {len(clashes) - len(told):,} more"] if len(clashes) > len(told) else []
        raise InputError(
            f"guidance was edited both in a file and in the review app: {'; '.join(told + more)}",
            "Nothing was changed. To keep the app's edit, put it in the file or undo the file's. "
            "To keep the file's, take the app's back on its Guidance page.",
        )
    return apart_from(in_files, guidance_of(merged))


def apart_from(filed: Guidance, guidance: Guidance) -> Guidance:
    """The guidance with a memory of what the files hold, for as long as the two differ."""
    return replace(guidance, filed=filed) if differences(filed, guidance) else filed


def _quoted(rows: tuple[Row, ...]) -> str:
    text = " ".join(in_words(rows).split())
    return repr(text[:200] + "…" * (len(text) > 200)) if rows else "removed"
