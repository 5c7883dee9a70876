"""Godot's CSV with a `?plural` column: a plural's forms stand one below the other, in gettext's order."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from cotton.entries import Entry, Existing, ReadOptions
from cotton.formats import plural_forms
from cotton.formats.document import Changes, Texts
from cotton.formats.tables.csv import CsvTable
from cotton.formats.tables.sheets import PLURAL_RULE, Sheet
from cotton.formats.tables.spreadsheet import Spreadsheet
from cotton.formats.tables.table import Row, Table
from cotton.locales import CATEGORIES

# One column's forms by key. Its rule is among them, as a single form.
Forms = dict[str, list[str]]


class _Plurals:
    """The rows of each plural in a table, and of its rule."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, roles = sheet, sheet.layout.roles
        keys = {row.number: key for key, row in sheet.rows.items() if row.cell(roles.get("plural")).strip()}
        self.rows: dict[str, list[Row]] = {PLURAL_RULE: []}
        current: list[Row] = []
        for row in sheet.body:
            label = row.cell(roles["key"]).strip()
            if label.lower() == PLURAL_RULE:
                self.rows[PLURAL_RULE].append(row)
                continue
            if label:
                current = self.rows.setdefault(keys[row.number], []) if row.number in keys else []
            current.append(row)

    def filled(self, key: str, column: int | None) -> list[Row]:
        """Godot passes over an empty cell."""
        return [row for row in self.rows.get(key, ()) if row.cell(column)]

    def forms(self, column: int | None) -> Forms:
        found = {key: [row.cell(column) for row in self.filled(key, column)] for key in self.rows}
        return {key: forms for key, forms in found.items() if forms}

    def rule(self, locale: str) -> str:
        column = self.sheet.layout.column(locale)
        return next((row.cell(column).strip() for row in self.filled(PLURAL_RULE, column)), "")


class GodotPlurals(Spreadsheet):
    def __init__(self, table: Table, sheets: list[Sheet], name: str, options: ReadOptions) -> None:
        super().__init__(table, sheets, name, options)
        self._source = self._other = _Plurals(sheets[0])
        self.entries = [form for entry in self.entries for form in self._expanded(entry)]
        self._texts = {entry.key: entry.text for entry in self.entries}

    def _expanded(self, entry: Entry) -> Iterator[Entry]:
        if entry.key not in self._source.rows:
            yield entry
            return
        column = self._source.sheet.layout.roles["plural" if self.keyed_by_text else "text"]
        singular, plural = entry.text, self._source.filled(entry.key, column)[-1].cell(column)
        for category in CATEGORIES:
            text, sibling = (singular, plural) if category == "one" else (plural, singular)
            yield replace(entry, key=f"{entry.key}[{category}]", text=text, plural=category, sibling=sibling)

    def applies(self, entry: Entry, locale: str, base: bytes | None = None) -> bool:
        return not entry.plural or entry.plural in self._categories(locale, self._plurals(base))

    def _plurals(self, data: bytes | None, name: str = "") -> _Plurals:
        if not data:
            return self._source
        sheet = self._load(data, name or self.destination(""))[1][0]
        if sheet is not self._other.sheet:
            self._other = _Plurals(sheet)
        return self._other

    def _categories(self, locale: str, table: _Plurals) -> tuple[str, ...]:
        rule = table.rule(locale) or self._source.rule(locale)
        return plural_forms.categories(rule, locale) or plural_forms.usual_categories(locale)

    def _read(self, locale: str, data: bytes | None, name: str) -> Mapping[str, Existing]:
        table = self._plurals(data, name)
        found = {key: old for key, old in super()._read(locale, data, name).items() if key not in table.rows}
        column, categories = table.sheet.layout.column(locale), self._categories(locale, table)
        for key in filter(PLURAL_RULE.__ne__, table.rows):
            for category, row in zip(categories, table.filled(key, column), strict=False):
                found[f"{key}[{category}]"] = Existing(row.cell(column), row=row.number)
        return found

    def _write(self, texts: Texts, base: bytes | None) -> bytes:
        """The table is written with each plural's first form, and then given the rest."""
        old = self._plurals(base)
        changed = {locale: self._changed(locale, changes, old) for locale, changes in texts.items()}
        firsts = {
            locale: {**changes, **{key: next(iter(forms), None) for key, forms in changed[locale].items()}}
            for locale, changes in texts.items()
        }
        table, sheets = self._load(super()._write(firsts, base), self.destination(""))
        assert isinstance(table, CsvTable)
        layout = sheets[0].layout
        columns = {column: self._held(locale, old) for locale, column in layout.locales.items()}
        if not self.keyed_by_text:
            columns[layout.roles["text"]] = self._source.forms(self._source.sheet.layout.roles["text"])
        for locale, forms in changed.items():
            if (column := layout.column(locale)) is not None:
                columns[column] = self._held(locale, old) | forms
        return _with_forms(table, _Plurals(sheets[0]), columns)

    def _held(self, locale: str, old: _Plurals) -> Forms:
        source = self._source
        return source.forms(source.sheet.layout.column(locale)) | old.forms(old.sheet.layout.column(locale))

    def _changed(self, locale: str, changes: Changes, old: _Plurals) -> Forms:
        held, categories = self._held(locale, old), self._categories(locale, old)
        changed: Forms = {}
        for key in self._source.rows:
            keys = [f"{key}[{category}]" for category in categories]
            before = dict(zip(keys, held.get(key, ()), strict=False))
            after = {form: text for form in keys if (text := changes.get(form, before.get(form)))}
            if after != before:
                # The forms below an empty cell would move up, so the source's text stands in.
                changed[key] = [after.get(form) or self._texts[form] for form in keys] if after else []
        # Godot has rules of its own for only some languages.
        if any(changed.values()) and not held:
            changed[PLURAL_RULE] = [plural_forms.usual_forms(locale)]
        return changed


def _with_forms(table: CsvTable, plurals: _Plurals, columns: Mapping[int, Forms]) -> bytes:
    records, header = list(table.records), plurals.sheet.layout.header
    added: dict[int, list[str]] = {}
    for key, rows in plurals.rows.items():
        wanted = {
            column: forms[key]
            for column, forms in columns.items()
            if key in forms and forms[key] != [row.cell(column) for row in plurals.filled(key, column)]
        }
        for index in range(max(len(rows), *map(len, wanted.values())) if wanted else 0):
            cells = {column: forms[index] if forms[index:] else "" for column, forms in wanted.items()}
            if index < len(rows):
                number = rows[index].number
                is_blank = not any((dict(enumerate(rows[index].cells)) | cells).values())
                records[number - 1] = "" if is_blank else table.rewrite(number, cells)
            else:
                frame = {len(header.cells) - 1: "", plurals.sheet.layout.roles["key"]: "" if rows else key}
                added.setdefault((rows or [header])[-1].number, []).append(table.new_record(frame | cells))
    return table.assemble(records, added)
