"""Properties that hold for every format."""

import contextlib
import io
import json
import subprocess
import sys

import javaproperties
import openpyxl
import polib
import pytest
import yaml
from fluent.syntax import FluentParser, ast
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from cotton.errors import InputError
from cotton.formats import read

seeded = settings(derandomize=True, deadline=None, max_examples=25)


def lines(template, head="", tail=""):
    return lambda keys: (head + "".join(template.replace("KEY", key) for key in keys) + tail).encode()


def workbook(keys):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in (["key", "text"], *([key, "Text"] for key in keys)):
        book.active.append(row)
    book.save(output)
    return output.getvalue()


def valid_fluent(data):
    assert not any(isinstance(entry, ast.Junk) for entry in FluentParser().parse(data.decode()).body)


SOURCES = {
    "script.csv": lines("KEY,Text\r\n", "key,text\r\n"),
    "godot.csv": lines('\n"KEY";"Text"', '"";"en"'),
    "yarn.csv": lines("en,KEY,Text,1\n", "language,id,text,lock\n"),
    "script.xlsx": workbook,
    "game.pot": lines('#: a.gd:1\nmsgid "KEY"\nmsgstr ""\n\n'),
    "flat.json": lambda keys: json.dumps(dict.fromkeys(keys, "Text"), indent=1).encode(),
    "nested.json": lambda keys: json.dumps({key: {"in": "Text"} for key in keys}).encode(),
    "comments.json": lines(' // above KEY\n "KEY": "Text", // after\n', "{\n", "}"),
    "game.properties": lines("\n# note\nKEY = Text"),
    "game.ftl": lines("\n# note\nKEY = Text\n  .hint = Hint"),
    "dialogue.rpy": lines('translate french KEY:\n    # e "Text"\n    e "Texte"\n'),
    "strings.rpy": lines('\n    old "KEY"\n    new ""', "translate french strings:"),
    "one.xlf": lines(
        '\n<group id="KEY"><trans-unit id="a"><source>é</source></trans-unit></group>',
        '<xliff version="1.2"><file source-language="en"><body>',
        "</body></file></xliff>",
    ),
    "two.xlf": lines(
        '<unit id="KEY"><segment><source>Text</source></segment></unit>',
        '<xliff version="2.0" srcLang="en"><file id="f">',
        "</file></xliff>",
    ),
    "strings.xml": lines(
        '\n  <!-- note -->\n  <string name="KEY">Text</string>', "<resources>", "\n</resources>"
    ),
    "Game.strings": lines('/* note */\n"KEY" = "Text";\n\n'),
    "Game.xcstrings": lambda keys: json.dumps(
        {"sourceLanguage": "en", "strings": {key: {} for key in keys}}, indent=2
    ).encode(),
    "game_l_english.yml": lines(' KEY:0 "Text" # note\n', "\ufeffl_english:\n"),
    "flat.yml": lines("# note\nKEY: Text\n"),
    "rails.yml": lines("  KEY:\n    in: |-\n      Text\n", "en:\n"),
    "by_key.json": lambda keys: json.dumps({key: {"en": "Text", "fr": "Texte"} for key in keys}).encode(),
    "by_locale.json": lambda keys: json.dumps(
        {locale: dict.fromkeys(keys, "Text") for locale in ("en", "fr")}, indent=1
    ).encode(),
}
INDEPENDENT = {
    "game.pot": lambda data: [entry.msgstr for entry in polib.pofile(data.decode())],
    "flat.json": lambda data: list(json.loads(data).values()),
    "game.properties": lambda data: list(javaproperties.loads(data.decode()).values()),
    "one.xlf": lambda data: [target.text for target in etree.fromstring(data).iter("target")],
    "flat.yml": lambda data: list(yaml.safe_load(data).values()),
    "rails.yml": lambda data: [yaml.safe_load(data)["de"]["a"]["in"]],
    "by_key.json": lambda data: [json.loads(data)["a"]["de"]],
    "by_locale.json": lambda data: list(json.loads(data)["de"].values()),
}
PIECES = [
    *"\\\"'\n\r\t ,;=:#{}[]<>&%*.",
    "\r\n",
    "\u00a0",
    "\u2028",
    "\ufeff",
    "\x1b",
    "//",
    "_x000D_",
    "\\n",
    "猫😀",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=6).map(
    lambda parts: "a".join(parts) + "z"
)
KEYS = st.lists(st.sampled_from("abcde"), min_size=1, unique=True)


def texts_in(document, data):
    """Without the source's texts, which stand in for the untranslated parts of a Fluent message."""
    sources = {entry.key: entry.text for entry in document.entries}
    found = document.translations("de", data)
    return {key: old.text for key, old in found.items() if old.text != sources.get(key)}


@pytest.mark.parametrize("name", SOURCES)
def test_any_text_survives_or_is_refused_by_key(name):
    document = read(SOURCES[name]("a"), name)
    key = document.entries[0].key

    @seeded
    @given(TEXTS, st.sampled_from(["", *PIECES]))
    def check(text, end):
        text += end
        try:
            export = document.render({"de": {key: text}})
        except InputError as error:
            assert repr(key) in str(error)
            only_printable = name in ("one.xlf", "game_l_english.yml")
            assert "\0" in text or name == "game.ftl" or (only_printable and not text.isprintable())
            return
        assert texts_in(document, export) == {key: text}
        # polib splits lines at more characters than gettext does.
        if name in INDEPENDENT and (name != "game.pot" or text.replace("\n", "").isprintable()):
            assert INDEPENDENT[name](export) == [text]
        if name == "game.ftl":
            valid_fluent(export)

    check()


@pytest.mark.parametrize("name", SOURCES)
def test_exports_follow_a_changing_source(name):
    two_lines = "b\\nc" if name == "game_l_english.yml" else "b\nc"

    @settings(seeded, max_examples=seeded.max_examples // 2)
    @given(
        st.lists(
            st.tuples(KEYS, st.lists(st.sampled_from(["keep", None, "Ä", two_lines]))), min_size=2, max_size=3
        )
    )
    def check(weeks):
        export, expected = None, {}
        for keys, actions in weeks:
            document = read(SOURCES[name](keys), name)
            live = [entry.key for entry in document.entries]
            changes = {key: action for key, action in zip(live, actions, strict=False) if action != "keep"}
            expected = {key: text for key, text in (expected | changes).items() if text and key in live}
            export = document.render({"de": changes}, export)
            assert texts_in(document, export) == expected
            assert document.render({"de": expected}, export) == export

    check()


@pytest.mark.parametrize("name", SOURCES)
def test_a_damaged_file_is_read_or_refused(name):
    data = SOURCES[name]("ab")
    document = read(data, name)
    keys = [entry.key for entry in document.entries]

    @seeded
    @given(st.integers(0, len(data)), st.integers(0, 9), st.sampled_from(["", *PIECES]))
    def check(at, cut, piece):
        damaged = data[:at] + piece.encode() + data[at + cut :]
        with contextlib.suppress(InputError):
            found = [entry.key for entry in read(damaged, name).entries]
            assert len(found) == len(set(found))
        with contextlib.suppress(InputError):
            export = document.render({"de": dict.fromkeys(keys, "Neu")}, damaged)
            assert texts_in(document, export).items() >= dict.fromkeys(keys, "Neu").items()

    check()


@pytest.mark.parametrize("name", ["game.pot", "game.ftl", "dialogue.rpy"])
def test_carriage_returns_alone_are_named(name):
    with pytest.raises(InputError, match="carriage return"):
        read(SOURCES[name]("a").replace(b"\n", b"\r"), name)


def test_a_csv_needs_no_other_formats_library():
    code = "import sys, cotton.formats as f; f.read(b'key,text', 'a.csv'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"lxml", "openpyxl", "fluent", "javaproperties", "yaml"} & set(modules.split())
