"""Times each format at two sizes, and fails if the time grows much faster than the file.

python -m benchmarks.format_speed [FILE...]
"""

import gc
import io
import json
import sys
import time
from collections.abc import Callable
from typing import Any

import openpyxl

from cotton.formats import read

LINES = 50_000
# For ten times the lines. Linear is 10, and quadratic 100.
MAX_GROWTH = 20
SCENE = 50

Lines = list[tuple[str, str]]


def listed(line: str, head: str = "", tail: str = "") -> Callable[[Lines], bytes]:
    return lambda lines: (head + "".join(line.format(key=k, text=t) for k, t in lines) + tail).encode()


def dumped(make: Callable[[Lines], Any]) -> Callable[[Lines], bytes]:
    return lambda lines: json.dumps(make(lines), indent=2).encode()


def scenes(lines: Lines) -> list[Lines]:
    return [lines[start : start + SCENE] for start in range(0, len(lines), SCENE)]


def workbook(lines: Lines) -> bytes:
    book, output = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in (("key", "text"), *lines):
        sheet.append(row)
    book.save(output)
    return output.getvalue()


def fluent(lines: Lines) -> bytes:
    return "".join(f"{key} = {text}{' { $n }' * key.endswith('0')}\n" for key, text in lines).encode()


def ink(lines: Lines) -> bytes:
    return b"".join(listed("{text}\n", f"=== {one[0][0]} ===\n", "-> END\n")(one) for one in scenes(lines))


def common_events(lines: Lines) -> bytes:
    def commands(scene: Lines) -> list[Any]:
        pairs = [pair for _, text in scene for pair in ((101, ["", 0, 0, 2]), (401, [text]))]
        return [{"code": code, "indent": 0, "parameters": values} for code, values in (*pairs, (0, []))]

    events = [{"id": n, "name": "", "list": commands(one)} for n, one in enumerate(scenes(lines), 1)]
    return json.dumps([None, *events], separators=(",", ":")).encode()


def catalog(lines: Lines) -> Any:
    units = ((key, {"stringUnit": {"state": "translated", "value": text}}) for key, text in lines)
    return {"sourceLanguage": "en", "strings": {key: {"localizations": {"en": unit}} for key, unit in units}}


FILES: dict[str, Callable[[Lines], bytes]] = {
    "script.csv": listed('{key},"{text}"\n', "key,text\n"),
    "en.csv": listed('{key},"{text}"\n', "key,value\n"),
    "script.xlsx": workbook,
    "game.pot": listed('#: mill.gd:1\nmsgid "{text}"\nmsgstr ""\n\n'),
    "game.xlf": listed(
        '<trans-unit id="{key}"><source>{text}</source></trans-unit>\n',
        '<xliff version="1.2"><file source-language="en"><body>',
        "</body></file></xliff>",
    ),
    "en.json": dumped(dict),
    "by_key.json": dumped(lambda lines: {key: {"en": text, "fr": text} for key, text in lines}),
    "by_locale.json": dumped(lambda lines: {"en": dict(lines), "fr": dict(lines)}),
    "en.yml": listed("  {key}: {text}\n", "en:\n"),
    "game.properties": listed("{key}={text}\n"),
    "game.ftl": fluent,
    "Game.resx": listed('  <data name="{key}"><value>{text}</value></data>\n', "<root>\n", "</root>"),
    "strings.xml": listed('  <string name="{key}">{text}</string>\n', "<resources>\n", "</resources>"),
    "Game.strings": listed('"{key}" = "{text}";\n'),
    "Game.xcstrings": dumped(catalog),
    "game_l_english.yml": listed(' {key}:0 "{text}"\n', "\ufeffl_english:\n"),
    "game.rpy": listed('translate french {key}:\n\n    # e "{text}"\n    e ""\n\n'),
    "data/CommonEvents.json": common_events,
    "game.ink": ink,
}


def seconds(name: str, size: int) -> tuple[float, float, float]:
    """To read, to export half of the lines, and to merge the other half into that export."""
    lines = [
        (f"line_{n}", f"Traveller {n}, the road to the old mill is closed tonight.") for n in range(size)
    ]
    data = FILES[name](lines)
    gc.collect()
    started = time.process_time()
    document = read(data, name)
    parsed = time.process_time()
    assert len(document.entries) == size
    texts = [(entry.key, f"Ü {entry.text}") for entry in document.entries]
    export = document.render({"de": dict(texts[::2])})
    exported = time.process_time()
    document.render({"de": dict(texts[1::2])}, export)
    return parsed - started, exported - parsed, time.process_time() - exported


def main() -> int:
    print(f"| {LINES:,} lines, CPU s | read | export | merge | against {LINES // 10:,} |\n{'|---' * 5}|")
    growths = []
    for name in sys.argv[1:] or FILES:
        seconds(name, SCENE)  # Imports the reader.
        small, large = seconds(name, LINES // 10), seconds(name, LINES)
        growths.append(sum(large) / sum(small))
        print(f"| {name} | {' | '.join(f'{one:.1f}' for one in large)} | {growths[-1]:.1f} |", flush=True)
    return int(max(growths) > MAX_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
