"""Reads and rewrites every file of a corpus, and checks the results with independent readers.

    python -m benchmarks.corpus_formats CORPUS

CORPUS has a manifest.json: a list of `file`, `format`, `role`, `locale`, `source_locale`, `source_file` and
`entries` (null for a malformed file), and for a table `source_column` and `translation_columns`.
It needs aapt2, and Node.js with inkjs on NODE_PATH.
"""

import argparse
import codecs
import contextlib
import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.corpus_readers import READERS, fluent_pattern, without_spaces, without_tags
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import Document, locale_of, read
from cotton.formats.godot.scripts import read_script
from cotton.locales import closest
from tests.support.ink import shouted

Record = dict[str, Any]

MARK = '¡Ünï "q" \\ & <b> 猫, ok; '
TESTS = ("count", "unchanged", "rewritten", "merged", "locale", "refused")
# A catalog's state, a branch's label that has come to agree with its choice, a missing byte order mark.
ALSO_WRITTEN = {"apple-xcstrings": ("translated",), "rpgmaker": ("",), "paradox": (str(codecs.BOM_UTF8),)}
PLAY_INK = Path(__file__).parent.parent / "tests/engines/play_ink.js"
WALKS = 200


def family_of(record: Record) -> str:
    return str(record["format"] if record["format"].startswith("apple") else record["format"].split("-")[0])


def options_for(record: Record) -> ReadOptions:
    if record["format"] == "csv-godot":
        return ReadOptions(record["source_locale"])
    if record["format"] != "csv-other":
        return ReadOptions()
    columns = {record["source_locale"]: record["source_column"], **record["translation_columns"]}
    return ReadOptions(record["source_locale"], columns=columns)


def new_texts(document: Document, locale: str, base: bytes | None) -> dict[str, str]:
    entries = (entry for entry in document.entries if document.applies(entry, locale, base))
    # Android's <b> is an element, which must be closed.
    mark = MARK.replace("<b>", "<") if document.format == "android" else MARK
    return {entry.key: f"{mark}{number} {entry.text}".strip() for number, entry in enumerate(entries)}


def is_rewritten(document: Document, data: bytes, locale: str, family: str) -> bool:
    """Whether the values that differ after a rewrite are exactly the new texts."""
    texts = new_texts(document, locale, data)
    before, after = READERS[family](data), READERS[family](document.render({locale: texts}, data))
    comparable = {"android": without_tags, "rpgmaker": without_spaces}.get(family, str)
    changed = Counter(comparable(str(value)) for place, value in after.items() if before.get(place) != value)
    expected = Counter(map(fluent_pattern if family == "fluent" else comparable, texts.values()))
    # A table gains a header, a Yarn row its language, a template its charset and plural rule.
    allowed = {locale, str(after.get("header")), *ALSO_WRITTEN.get(family, ())}
    if family == "yaml":
        # An alias shows its anchor's new text once more.
        allowed |= expected.keys()
    extra = [value for value in changed - expected if value not in allowed]
    lost = [place for place in before.keys() - after.keys() if before[place]]
    return not (expected - changed or extra or lost)


def is_merged(source: Document, data: bytes, locale: str, family: str) -> bool:
    """Half of the lines go into a real translation: they arrive, and the other half stays as it was."""
    texts = dict(list(new_texts(source, locale, data).items())[::2])
    sources = {entry.key: entry.text for entry in source.entries}
    expected = {
        key: old.text for key, old in source.translations(locale, data).items() if key in sources
    } | texts
    export = source.render({locale: texts}, data)
    found = {key: old.text for key, old in source.translations(locale, export).items() if key in sources}
    READERS[family](export)
    # Where the game cannot fall back by itself, the source stands in for a missing line.
    found = {key: text for key, text in found.items() if key in expected or text != sources[key]}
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


def try_ink(document: Document, data: bytes) -> Iterator[tuple[str, bool]]:
    """Ink has no unit to count. A copy in capitals must play the same paths, and show only capitals."""
    copy = document.render({"de": {entry.key: shouted(entry.text) for entry in document.entries}})
    stories = [{"main.ink": one.decode("utf-8-sig")} for one in (data, copy)]
    request = json.dumps({"stories": stories, "walks": WALKS})
    run = subprocess.run(["node", PLAY_INK], input=request, capture_output=True, text=True, check=True)
    ours, theirs = json.loads(run.stdout)
    shown = {line for walk in theirs["shown"] for line in walk}
    yield "count", bool(shown) and all(line == line.upper() for line in shown)
    yield "rewritten", not theirs["errors"] and theirs["paths"] == ours["paths"]


def count_of(document: Document) -> int:
    """As the manifest counts: to it, a name that an RPG Maker event compares is no text."""
    if document.format != "rpgmaker":
        return document.count
    return sum(".compared." not in entry.key for entry in document.entries)


def try_file(corpus: Path, record: Record) -> Iterator[tuple[str, bool]]:
    name, family = record["file"], family_of(record)
    data, options = (corpus / name).read_bytes(), options_for(record)
    if family in ("godot", "dialogic"):
        # These scripts are only read. Their text is translated in the add-on's CSV or PO export.
        yield "count", len(read_script(data.decode("utf-8-sig"), name)) == record["entries"]
        return
    try:
        document = read(data, name, options)
    except InputError as error:
        print(f"refused: {error}", file=sys.stderr)
        yield "refused", record["entries"] is None and "line" in error.place
        return
    locale = next(iter(document.locales), record["locale"] if not document.multilingual else "de")
    held = {key: old.text for key, old in document.translations(locale, data).items() if not old.fuzzy}
    yield "unchanged", document.render({locale: {}}, data) == data == document.render({locale: held}, data)
    if family == "ink":
        yield from try_ink(document, data)
        return
    yield "count", count_of(document) == record["entries"]
    yield "rewritten", is_rewritten(document, data, locale, family)
    if record["role"] == "translation":
        yield "locale", closest(record["locale"], [locale_of(data, name, options) or "und"]) is not None
    if origin := record["source_file"] or template_beside(corpus, record):
        source = read((corpus / origin).read_bytes(), origin, options)
        yield "merged", is_merged(source, data, record["locale"], family)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for record in json.loads((corpus / "manifest.json").read_text(encoding="utf-8")):
        # TBX holds a glossary, and a marker only shows which engine a game has.
        for test, passed in try_file(corpus, record) if record["format"] not in ("tbx", "marker") else ():
            for row in (family_of(record), "total"):
                results[row][test].append(passed)
            if not passed:
                print(f"failed {test}: {record['file']}", file=sys.stderr)
    print(f"| format | {' | '.join(TESTS)} |\n{'|---' * (len(TESTS) + 1)}|")
    for row in sorted(results, key=lambda row: (row == "total", row)):
        cells = (f"{sum(found)}/{len(found)}" if (found := results[row][test]) else "" for test in TESTS)
        print(f"| {row} | {' | '.join(cells)} |")
    return 0 if all(map(all, results["total"].values())) else 1


if __name__ == "__main__":
    sys.exit(main())
