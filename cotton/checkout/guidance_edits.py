"""Changing guidance without a checkout: row by row, or from a file."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from pathlib import PurePath

from cotton.checkout.guidance_rows import (
    Part,
    Row,
    Style,
    by_subject,
    guidance_of,
    in_words,
    name_of,
    rows_of,
    subject_of,
    tidy,
)
from cotton.checkout.sources import Guidance
from cotton.digests import digest
from cotton.errors import InputError
from cotton.guidance.cast import read_cast
from cotton.guidance.glossary import read_glossary
from cotton.guidance.synopsis import Synopsis, read_synopsis, write_synopsis
from cotton.guidance.terms import Term
from cotton.guidance.writing import write_cast, write_glossary
from cotton.locales import normalize
from cotton.text import decode, is_storable

# In characters. It goes with every request.
MOST_FOR_STYLE = 20_000


class Overtaken(InputError):
    """What someone means to change is no longer as they saw it."""


@dataclass(frozen=True, slots=True)
class Edit:
    """Without `before` it adds a row, and without `after` it removes one."""

    before: Row | None = None
    after: Row | None = None


def version_of(guidance: Guidance) -> str:
    return digest(*sorted(map(repr, rows_of(guidance))))


def edited(guidance: Guidance, edits: Sequence[Edit]) -> Guidance:
    """Each edit applies only to the row as its author saw it. A row of the files comes back exactly."""
    require_storable([row for edit in edits for row in (edit.before, edit.after) if row])
    in_files = set(rows_of(guidance.filed)) if guidance.filed else set()
    rows: list[Row | None] = list(rows_of(guidance))
    places = {row: at for at, row in enumerate(rows)}
    for before in (edit.before for edit in edits if edit.before):
        if before not in places:
            now = in_words(by_subject(rows_of(guidance)).get(subject_of(before), ()))
            became = f"now reads “{now[:300]}”" if now else "was removed"
            problem = f"Someone changed {name_of(before)} after you opened it, and it {became}"
            raise Overtaken(problem, "Nothing was saved. Copy your text, and load the page again.")
        rows[places[before]] = None
    taken = by_subject(filter(None, rows))
    for edit in edits:
        if edit.after is None:
            continue
        after = edit.after if edit.after in in_files else as_a_file_holds(edit.after)
        subject = subject_of(after)
        in_place = edit.before is not None and subject_of(edit.before) == subject
        # A term may have a row for each sense.
        if not (isinstance(after, Term) or in_place or after in taken.setdefault(subject, (after,))):
            problem = f"There is already an entry for {name_of(after)}: “{in_words(taken[subject])[:300]}”"
            raise Overtaken(problem, "Nothing was saved. Edit that entry instead.")
        if edit.before:
            rows[places[edit.before]] = after
        else:
            rows.append(after)
    return guidance_of(filter(None, rows))


def as_a_file_holds(row: Row) -> Row:
    """The row as it comes back from an export. Any other spelling would later clash with that file."""
    require_storable([row])
    try:
        found = _written_and_read(row)
    except InputError as error:
        raise InputError(f"In {name_of(row)}, {error.problem}", error.remedy) from None
    if len(found) != 1 or not in_words(found) or (isinstance(found[0], Term) and _bans_nothing(found[0])):
        remedies = {
            "glossary": "Give it a term, and a translation or a note.",
            "cast": "Give it a gender, a voice, a form of address or a note.",
        }
        remedy = remedies.get(subject_of(row).part, "Write its text, or remove it.")
        raise InputError(f"The entry for {name_of(row)} says nothing", remedy)
    return found[0]


def _bans_nothing(term: Term) -> bool:
    return not (term.term or any(term.translations))


def _written_and_read(row: Row) -> Sequence[Row]:
    if isinstance(row, Style):
        return [_style(row.locale, row.text)]
    part = subject_of(row).part
    name, data = export(guidance_of([row]), part)
    return read(part, data, name)


def require_storable(rows: Sequence[Row], name: str = "") -> None:
    for row in rows:
        cells = (cell if isinstance(cell, str) else "".join(cell) for cell in astuple(row))
        if not is_storable("".join(cells)):
            raise InputError("an entry holds a NUL or half a character", "Remove it.", file=name)


def _style(locale: str, text: str, name: str = "") -> Style:
    if not locale:
        raise InputError("a style guide is for one locale", "Choose it.", file=name)
    if len(text := tidy(text)) > MOST_FOR_STYLE:
        problem = f"the text has over {MOST_FOR_STYLE:,} characters"
        raise InputError(problem, "Shorten it: it is paid for with every request.", file=name)
    return Style(normalize(locale), text)


def read(
    part: Part,
    data: bytes,
    name: str,
    locale: str = "",
    source_locale: str = "en-US",
    encoding: str = "utf-8-sig",
) -> Sequence[Row]:
    """The rows of a file such as a checkout has. `locale` is that of a style guide."""
    if part == "glossary":
        return read_glossary(data, name, source_locale, encoding)
    if part == "cast":
        return read_cast(data, name, encoding)
    if PurePath(name).suffix.lower() not in (".md", ".markdown", ".txt"):
        raise InputError("this is not a text file", "Save it as .md or .txt.", file=name)
    text = decode(data, name, encoding).text
    if part == "synopsis":
        return rows_of(Guidance(synopsis=read_synopsis(text.encode(), name)))
    return [_style(locale, text, name)] if text.strip() else []


def imported(guidance: Guidance, rows: Sequence[Row], *, whole: Part | None = None) -> Guidance:
    """The rows replace those on the same subjects. Of the part `whole`, no other row stays."""
    new = by_subject(rows)
    kept = {
        subject: held
        for subject, held in by_subject(rows_of(guidance)).items()
        if subject in new or subject.part != whole
    }
    return guidance_of(row for held in (kept | new).values() for row in held)


def export(guidance: Guidance, part: Part, locale: str = "") -> tuple[str, bytes]:
    """A file's name and content. `locale` is that of a style guide."""
    if part == "glossary":
        return "glossary.csv", write_glossary(guidance.terms)
    if part == "cast":
        return "cast.csv", write_cast(guidance.cast)
    if part == "synopsis":
        synopsis = Synopsis(guidance.synopsis.game, dict(sorted(guidance.synopsis.scenes.items())))
        return "synopsis.md", write_synopsis(synopsis).encode()
    if locale not in guidance.styles:
        raise InputError("There is no such style guide", "Name a locale that has one.")
    return f"style.{locale}.md", f"{tidy(guidance.styles[locale])}\n".encode()
