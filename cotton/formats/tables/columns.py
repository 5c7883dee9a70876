"""Finds a table's header and what each column is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from cotton.entries import ATTRIBUTES, ReadOptions
from cotton.errors import InputError
from cotton.formats.godot.locales import STAND_INS
from cotton.formats.paths import spell
from cotton.formats.tables.table import Row
from cotton.locales import closest, from_label, language_name, normalize

# Each role's headers, best first, in lower case and without spaces or punctuation.
_ROLES = {
    "key": ("key", "keys", "id", "stringid", "lineid", "textid", "identifier"),
    "text": ("text", "source", "sourcetext"),
    **{one.name: one.headers for one in ATTRIBUTES if one.headers},
}
_UNITY_HEADER = re.compile(r".+\([\w-]+\)")
_GODOT_HEADER = re.compile(r"[a-z]{2,3}([-_]\w+)*")
# Where .NET's English name is not CLDR's.
_CULTURES = {"zh": "Chinese (Simplified)", "zh-CN": "Chinese (Simplified)", "zh-TW": "Chinese (Traditional)"}
_TITLE_ROWS = 20


@dataclass(slots=True)
class Layout:
    header: Row
    # Columns by role, and by locale without the source's own.
    roles: dict[str, int]
    locales: dict[str, int] = field(default_factory=dict)
    dialect: str = "plain"
    source_locale: str | None = None

    def column(self, locale: str) -> int | None:
        if match := closest(locale, self.locales):
            return self.locales[match]
        if self.dialect == "godot" and STAND_INS.get(locale) in self.locales:
            return self.locales[STAND_INS[locale]]
        # A rare language's code is not taken for a locale until it is asked for.
        spare = set(range(self.roles["text"], len(self.header.cells))) - set(self.roles.values())
        named = (column for column in sorted(spare) if self.header.cell(column).strip() == locale)
        return None if locale in ("id", "no") else next(named, None)

    def heading(self, locale: str, options: ReadOptions) -> str:
        """The header of a new column, in the manner of the source's."""
        if locale in options.locale_names:
            return options.locale_names[locale]
        example = self.header.cell(self.roles["text"]).strip()
        taken = locale in (fold(cell) for cell in self.header.cells)
        if _UNITY_HEADER.fullmatch(example) or taken:
            return unity_heading(locale)
        if self.dialect == "godot":
            return spell(STAND_INS.get(locale, locale), example, underscore=True)
        name = language_name(locale)
        return name if fold(example) == "english" and from_label(name, {}) == locale else locale


def unity_heading(locale: str) -> str:
    """Unity passes over a column unless it is headed with .NET's name for the culture, and its code."""
    return f"{_CULTURES.get(locale) or language_name(locale)}({locale})"


def fold(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.casefold())


def find_layout(rows: Sequence[Row], name: str, options: ReadOptions) -> Layout | None:
    """The layout of the first row that is a header, or None if the sheet has none."""
    # A title such as `Language, English` could pass for a header, so a plain script's own goes first.
    for header in sorted(
        rows[:_TITLE_ROWS], key=lambda row: not {"key", "text"} <= set(map(fold, row.cells))
    ):
        layout = _mapped(header, options) if options.columns else None
        # One mapping serves a whole project, so a file that it does not fit may still be a plain script.
        layout = layout or (None if _is_data(header, rows) else _named(header, name, options))
        if layout:
            if "text" not in layout.roles:
                _choose_source(layout, name, options)
            return layout
    return None


def _is_data(row: Row, rows: Sequence[Row]) -> bool:
    """Whether a row such as `greet,Hi` or `lang_de,German` stands under a header that was not understood."""
    if not row.cells[0].strip() or fold(row.cells[0]) in _ROLES["key"] or {"key", "text"} <= set(_roles(row)):
        return False
    above = (other for other in rows[:_TITLE_ROWS] if other.number < row.number)
    return any(_filled(other) >= _filled(row) for other in above)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def missing_column(rows: Sequence[Row], name: str, options: ReadOptions) -> InputError:
    """Says what the likeliest header lacks."""
    if not rows:
        return InputError("the file is empty", "Give it a header with `key` and `text`.", file=name)
    header = max(rows[:_TITLE_ROWS], key=lambda row: len(_roles(row)))
    if options.columns:
        lacking = [label for label in options.columns.values() if _position(header, label) is None]
        remedy = "Correct --columns: it takes headers, or positions such as #1."
    else:
        lacking = [role for role in ("key", "text") if role not in _roles(header)]
        remedy = "Add it to the header, or name the columns, as in --columns key=id,text=English."
    found = ", ".join(repr(cell[:30]) for cell in header.cells[:12])
    problem = f"missing column {' and '.join(map(repr, lacking or ['key']))}; the header has {found}"
    return InputError(problem, remedy, file=name, place=header.place)


def _roles(header: Row) -> dict[str, int]:
    folded = [fold(cell) for cell in header.cells]
    return {
        role: folded.index(found[0])
        for role, labels in _ROLES.items()
        if (found := [label for label in labels if label in folded])
    }


def _locales(header: Row, taken: set[int], options: ReadOptions) -> list[tuple[str, int]]:
    found: list[tuple[str, int]] = []
    text = _roles(header).get("text")
    for column, cell in enumerate(header.cells):
        # `id` and `no` number the rows, unless they are spelled as codes and follow a text.
        follows_text = bool(found) or (text is not None and column > text)
        numbering = fold(cell) in ("id", "no") and not (follows_text and cell.strip() in ("id", "no"))
        # Godot skips a column whose header begins with an underscore.
        if column in taken or numbering or cell.startswith("_"):
            continue
        if locale := from_label(cell, options.locale_names):
            found.append((locale, column))
    return found


def _named(header: Row, name: str, options: ReadOptions) -> Layout | None:
    roles = _roles(header)
    if "text" not in roles and roles.get("key") and header.cells[roles["key"]] == "id":
        # Godot takes the first column for the key, whatever its header, and `id` for Indonesian.
        roles["key"] = 0 if from_label(header.cells[roles["key"] - 1], {}) else roles["key"]
    locales = _locales(header, set(roles.values()), options)
    first = header.cells[locales[0][1]].strip() if locales else ""
    coded = _GODOT_HEADER.fullmatch(first) and not header.sheet
    # In Godot the source's text may be the key.
    keys_first = locales and (locales[0][1] > 0 or (coded and header.cell(1).strip()))
    if keys_first and not roles.keys() & {"key", "text"} and 0 not in roles.values():
        roles["key"] = 0
    if "key" not in roles or not ("text" in roles or locales):
        return None
    folded = [fold(cell) for cell in header.cells]
    labels = [locale for locale, _ in locales] + [cell for cell in folded if cell in ("key", "text")]
    if twice := next((label for label in labels if labels.count(label) > 1), None):
        remedy = "Remove or rename one, or choose with --columns."
        raise InputError(f"two columns are headed {twice!r}", remedy, file=name, place=header.place)
    if {"language", "id", "text", "lock"} <= set(folded):
        return Layout(header, roles, dialect="yarn")
    if "text" in roles:
        return Layout(header, roles, dict(locales))
    if coded and "?plural" in (marked := [cell.strip().lower() for cell in header.cells]):
        roles["plural"] = marked.index("?plural")
    dialect = "unity" if _UNITY_HEADER.fullmatch(first) else "godot" if coded else "mapped"
    return Layout(header, roles, dict(locales), dialect)


def _mapped(header: Row, options: ReadOptions) -> Layout | None:
    roles: dict[str, int] = {}
    locales: dict[str, int] = {}
    for target, label in options.columns.items():
        column = _position(header, label)
        role = "text" if target.lower() == "source" else target.lower()
        if column is None:
            return None
        if role in _ROLES:
            roles[role] = column
        else:
            locales[normalize(target)] = column
    taken = {*roles.values(), *locales.values()}
    for role, column in _roles(header).items():
        if column not in taken and not (role == "text" and locales and not _is_target_only(locales, options)):
            roles.setdefault(role, column)
    for locale, column in _locales(header, taken | set(roles.values()), options):
        locales.setdefault(locale, column)
    if "key" not in roles and 0 not in taken:
        roles["key"] = 0
    usable = "key" in roles and ("text" in roles or locales) and sum(map(bool, header.cells)) > 1
    return Layout(header, roles, locales, "mapped") if usable else None


def _is_target_only(locales: dict[str, int], options: ReadOptions) -> bool:
    return closest(options.source_locale or "en", locales) is None


def _position(header: Row, label: str) -> int | None:
    if re.fullmatch(r"#[1-9]\d{0,3}", label):
        return int(label[1:]) - 1 if int(label[1:]) <= len(header.cells) else None
    cells = [cell.strip().casefold() for cell in header.cells]
    return cells.index(label.strip().casefold()) if label.strip().casefold() in cells else None


def _choose_source(layout: Layout, name: str, options: ReadOptions) -> None:
    """Of the locales' columns: the one asked for, else the keys', else English, else the first."""
    keyed = next((locale for locale, column in layout.locales.items() if column == layout.roles["key"]), None)
    wanted = options.source_locale or keyed or "en"
    same_language = (locale for locale in layout.locales if locale.split("-")[0] == wanted.split("-")[0])
    source = closest(wanted, layout.locales) or next(same_language, None)
    if source is None and options.source_locale:
        problem = f"no column holds the source locale {wanted}; there are {', '.join(layout.locales)}"
        raise InputError(problem, "Correct --from or --columns.", file=name, place=layout.header.place)
    layout.source_locale = source or next(iter(layout.locales))
    layout.roles["text"] = layout.locales.pop(layout.source_locale)
    # A translation must never replace a key.
    layout.locales.pop(keyed or "", None)
    # Unity has comments for each locale, beside the shared ones.
    comments = fold(layout.header.cells[layout.roles["text"]]) + "comments"
    if comments in (folded := list(map(fold, layout.header.cells))):
        layout.roles["source_note"] = folded.index(comments)
