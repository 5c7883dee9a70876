"""Reads and rewrites every file of a corpus, and checks the results with independent readers.

    python benchmarks/corpus_formats.py CORPUS

CORPUS has a manifest.json: a list of `file`, `format`, `role`, `locale`, `source_locale`, `source_file` and
`entries` (null for a malformed file), and for a table `source_column` and `translation_columns`.
"""

import argparse
import ast
import contextlib
import csv
import io
import json
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import javaproperties
import json5
import openpyxl
import polib
from fluent.syntax import FluentParser
from lxml import etree
from openpyxl.utils.escape import unescape

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import Document, locale_of, read
from cotton.locales import closest

Record = dict[str, Any]
# Every value of a file, translatable or not, by its place.
Values = dict[Any, Any]

MARK = '¡Ünï "q" \\ & <b> 猫, ok; '
SPEED_ROWS = 50_000
TESTS = ("count", "unchanged", "rewritten", "merged", "locale", "refused")


def po_values(data: bytes) -> Values:
    catalogue = polib.pofile(data.decode("utf-8-sig"))
    values: Values = {"header": catalogue.metadata}
    for index, entry in enumerate(catalogue):
        flags = [flag for flag in entry.flags if flag != "fuzzy"]
        values[index] = (entry.msgctxt, entry.msgid, entry.comment, entry.tcomment, entry.occurrences, flags)
        values |= {(index, form): text for form, text in (entry.msgstr_plural or {0: entry.msgstr}).items()}
    return values


def csv_values(data: bytes) -> Values:
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return {
        (number, column): cell for number, row in enumerate(rows) for column, cell in enumerate(row) if cell
    }


def xlsx_values(data: bytes) -> Values:
    cells = (cell for sheet in openpyxl.load_workbook(io.BytesIO(data)) for row in sheet for cell in row)
    return {(cell.parent.title, cell.coordinate): unescape(str(cell.value)) for cell in cells if cell.value}


def json_values(data: bytes) -> Values:
    def leaves(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[Any, Any]]:
        if isinstance(value, dict | list):
            for name, member in value.items() if isinstance(value, dict) else enumerate(value):
                yield from leaves(member, (*path, name))
        else:
            yield path, value

    text = data.decode("utf-8-sig")
    try:
        return dict(leaves(json.loads(text), ()))
    except ValueError:
        return dict(leaves(json5.loads(text), ()))


def properties_values(data: bytes) -> Values:
    return dict(javaproperties.loads(data.decode("utf-8-sig")))


def fluent_values(data: bytes) -> Values:
    values: Values = {}
    for entry in FluentParser(with_spans=False).parse(data.decode("utf-8-sig")).body:
        if not hasattr(entry, "id"):
            values[len(values)] = entry.to_json()
        for part in (entry, *entry.attributes) if hasattr(entry, "id") else ():
            values[entry.id.name, part.id.name] = part.value and json.dumps(part.value.to_json())
    return values


def fluent_pattern(text: str) -> str:
    block = "".join(f"\n    {line}" for line in text.split("\n"))
    return str(fluent_values(f"key ={block}".encode())["key", "key"])


def xliff_values(data: bytes) -> Values:
    def content(element: Any) -> str:
        text = element.text or ""
        for child in element:
            name, id = etree.QName(child).localname, child.get("id")
            text += (
                f'<{name} id="{id}">{content(child)}</{name}>'
                if name in ("g", "pc")
                else f'<{name} id="{id}"/>'
            )
            text += child.tail or ""
        return str(text)

    root = etree.fromstring(data)
    values: Values = {}
    for index, source in enumerate(root.iter("{*}source")):
        target = source.getparent().find("{*}target")
        values[index] = (
            content(source),
            [dict(parent.attrib).get("id") for parent in source.iterancestors()],
        )
        values[index, "target"] = "" if target is None else content(target)
    return values | {"notes": [note.text for note in root.iter("{*}note")]}


def renpy_values(data: bytes) -> Values:
    """No library reads these files, so this takes each line apart with Python's own string syntax."""
    values: Values = {}
    for number, line in enumerate(data.decode("utf-8-sig").splitlines()):
        match = re.fullmatch(r'(\s+(?!old )[\w ]*)(".*")(.*)', line)
        values[number] = (match[1], match[3]) if match else line
        if match:
            values[number, "text"] = ast.literal_eval(re.sub(r"(\\\\)|\\( )", r"\1\2", match[2]))
    return values


READERS: dict[str, Callable[[bytes], Values]] = {
    "po": po_values,
    "csv": csv_values,
    "xlsx": xlsx_values,
    "json": json_values,
    "properties": properties_values,
    "fluent": fluent_values,
    "xliff": xliff_values,
    "renpy": renpy_values,
}


def options_for(record: Record) -> ReadOptions:
    if record["format"] != "csv-other":
        return ReadOptions()
    columns = {record["source_locale"]: record["source_column"], **record["translation_columns"]}
    return ReadOptions(record["source_locale"], columns=columns)


def new_texts(document: Document, locale: str, base: bytes | None) -> dict[str, str]:
    entries = (entry for entry in document.entries if document.applies(entry, locale, base))
    return {entry.key: f"{MARK}{number} {entry.text}".strip() for number, entry in enumerate(entries)}


def is_rewritten(document: Document, data: bytes, locale: str, family: str) -> bool:
    """Whether the values that differ after a rewrite are exactly the new texts."""
    texts = new_texts(document, locale, data)
    before, after = READERS[family](data), READERS[family](document.render({locale: texts}, data))
    changed = Counter(str(value) for place, value in after.items() if before.get(place) != value)
    expected = Counter(map(fluent_pattern, texts.values()) if family == "fluent" else texts.values())
    # A table gains a header, a Yarn row its language, a template its charset and plural rule.
    allowed = {locale, str(after.get("header"))}
    extra = [value for value in changed - expected if value not in allowed]
    lost = [place for place in before.keys() - after.keys() if before[place]]
    return not (expected - changed or extra or lost)


def is_merged(source: Document, data: bytes, locale: str, family: str) -> bool:
    """Half of the lines go into a real translation: they arrive, and the other half stays as it was."""
    texts = dict(list(new_texts(source, locale, data).items())[::2])
    keys = {entry.key for entry in source.entries}
    expected = {
        key: old.text for key, old in source.translations(locale, data).items() if key in keys
    } | texts
    export = source.render({locale: texts}, data)
    found = {key: old.text for key, old in source.translations(locale, export).items() if key in keys}
    READERS[family](export)
    return found == expected and source.render({locale: texts}, export) == export


def template_beside(corpus: Path, record: Record) -> str | None:
    """The well-formed POT or English XLIFF file next to a translation that could also stand alone."""
    path = corpus / record["file"]
    pattern = (
        {".po": "*.pot", ".xlf": "en-US.xlf"}.get(path.suffix) if record["role"] == "translation" else None
    )
    for template in path.parent.glob(pattern) if pattern else ():
        with contextlib.suppress(InputError):
            read(template.read_bytes(), template.name)
            return template.relative_to(corpus).as_posix()
    return None


def try_file(corpus: Path, record: Record) -> Iterator[tuple[str, bool]]:
    name, family = record["file"], record["format"].split("-")[0]
    data, options = (corpus / name).read_bytes(), options_for(record)
    try:
        document = read(data, name, options)
    except InputError as error:
        print(f"refused: {error}", file=sys.stderr)
        yield "refused", record["entries"] is None and "line" in error.place
        return
    yield "count", document.count == record["entries"]
    locale = next(iter(document.locales), record["locale"] if not document.multilingual else "de")
    held = {key: old.text for key, old in document.translations(locale, data).items() if not old.fuzzy}
    yield "unchanged", document.render({locale: {}}, data) == data == document.render({locale: held}, data)
    yield "rewritten", is_rewritten(document, data, locale, family)
    if record["role"] == "translation":
        yield "locale", closest(record["locale"], [locale_of(data, name, options) or "und"]) is not None
    if origin := record["source_file"] or template_beside(corpus, record):
        source = read((corpus / origin).read_bytes(), origin, options)
        yield "merged", is_merged(source, data, record["locale"], family)


def large_files() -> Iterator[tuple[str, bytes]]:
    lines = [
        (f"line_{n}", f"Traveller {n}, the road to the old mill is closed tonight.")
        for n in range(SPEED_ROWS)
    ]
    units = "".join(f'<trans-unit id="{key}"><source>{text}</source></trans-unit>\n' for key, text in lines)
    texts = {
        "script.csv": "key,text\n" + "".join(f'{key},"{text}"\n' for key, text in lines),
        "game.pot": "".join(f'#: mill.gd:1\nmsgid "{text}"\nmsgstr ""\n\n' for _, text in lines),
        "en.json": json.dumps(dict(lines), indent=2),
        "game.properties": "".join(f"{key}={text}\n" for key, text in lines),
        "game.ftl": "".join(f"{key} = {text}{' { $n }' * key.endswith('0')}\n" for key, text in lines),
        "game.xlf": f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>',
        "game.rpy": "".join(
            f'translate french {key}:\n\n    # e "{text}"\n    e ""\n\n' for key, text in lines
        ),
    }
    yield from ((name, text.encode()) for name, text in texts.items())
    book, output = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in (("key", "text"), *lines):
        sheet.append(row)
    book.save(output)
    yield "script.xlsx", output.getvalue()


def report_speed() -> None:
    print(f"\n| {SPEED_ROWS:,} lines | read, CPU s | export and read back, CPU s |\n|---|---|---|")
    for name, data in large_files():
        started = time.process_time()
        document = read(data, name)
        parsed = time.process_time()
        document.render({"de": {entry.key: f"Ü {entry.text}" for entry in document.entries}})
        print(f"| {name} | {parsed - started:.1f} | {time.process_time() - parsed:.1f} |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for record in json.loads((corpus / "manifest.json").read_text(encoding="utf-8")):
        # TBX holds a glossary, not a script.
        for test, passed in try_file(corpus, record) if record["format"] != "tbx" else ():
            for row in (record["format"].split("-")[0], "total"):
                results[row][test].append(passed)
            if not passed:
                print(f"failed {test}: {record['file']}", file=sys.stderr)
    print(f"| format | {' | '.join(TESTS)} |\n{'|---' * (len(TESTS) + 1)}|")
    for row in sorted(results, key=lambda row: (row == "total", row)):
        cells = (f"{sum(found)}/{len(found)}" if (found := results[row][test]) else "" for test in TESTS)
        print(f"| {row} | {' | '.join(cells)} |")
    report_speed()
    return 0 if all(map(all, results["total"].values())) else 1


if __name__ == "__main__":
    sys.exit(main())
