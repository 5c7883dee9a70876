"""`cotton init` without a path, as far as it goes without a server."""

import json
import tomllib

import pytest

from cotton.checkout.config import Checkout, Config, find_checkout
from cotton.checkout.engines.detection import Detection, ExportNeeded, LeftOut
from cotton.checkout.workspace import Workspace
from cotton.errors import InputError
from cotton_services.checkout import new_config, recognition, source_files

HELLO = json.dumps({"hello": "Hello there, traveller"})
HALLO = json.dumps({"hello": "Hallo, Reisender"})
POT = 'msgid "Hello there"\nmsgstr ""\n'
PO = 'msgid "Hello there"\nmsgstr "Hallo"\n'
RESX = '<root><data name="Hello"><value>Hello there</value></data></root>'
UNRELATED = {
    "package.json": '{"name": "game", "description": "A small game"}',
    "data/items.json": '{"sword": {"name": "Iron sword", "icon": "sword.png"}}',
    "data/enemies.csv": "id,hp,speed\nrat,3,1\n",
    "data/broken.json": "{",
    "assets/bg/sky.json": '{"image": "Evening sky"}',
    "gradle.properties": "org.gradle.daemon=true\n",
    "server.properties": "host=localhost\n",
}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def init(root, files, to=("de", "pt-BR"), **flags):
    write(root, files)
    values = {"project": "game", "to": list(to)} | flags
    return new_config.start(Checkout(root, "game", Config()), values, [], flags, {})


def destinations(root, pseudo=False):
    """Where a bare `cotton translate` writes, going by cotton.toml alone."""
    checkout = find_checkout(root)
    found = source_files.find(checkout, checkout.config.sources, {})
    sources, _ = source_files.read_found(checkout, found, {}, checkout.config.to)
    return Workspace(root, sources).check(pseudo=pseudo)


def reasons(started):
    return {path: one.reason for one in started.found.left_out for path in one.paths}


LAYOUTS = {
    "a folder for each locale": (
        {"locales/en/ui.json": HELLO, "locales/de/ui.json": HALLO, "locales/index.json": '{"de": "Deutsch"}'},
        ["locales/de/ui.json", "locales/pt-BR/ui.json"],
    ),
    "locales with regions": (
        {"lang/en_US.json": HELLO, "lang/fr_FR.json": HALLO},
        ["lang/de_DE.json", "lang/pt_BR.json"],
    ),
    "a default file": (
        {"i18n/default.json": HELLO, "i18n/de.json": HALLO},
        ["i18n/de.json", "i18n/pt-BR.json"],
    ),
    "a suffix of the game's own": (
        {"data/ui.json": HELLO, "data/ui.de.json": HALLO},
        ["data/ui.de.json", "data/ui.pt-BR.json"],
    ),
    "properties": (
        {"res/ui.properties": "a=Hello there\n", "res/ui_fr.properties": "a=Salut\n"},
        ["res/ui_de.properties", "res/ui_pt_BR.properties"],
    ),
    "gettext": ({"po/game.pot": POT, "po/de.po": PO}, ["po/de.po", "po/pt_BR.po"]),
    "gettext's installed tree": (
        {"po/game.pot": POT, "locale/de/LC_MESSAGES/game.po": PO},
        ["locale/de/LC_MESSAGES/game.po", "locale/pt_BR/LC_MESSAGES/game.po"],
    ),
    "two templates in a folder": (
        {"po/a.pot": POT, "po/b.pot": POT},
        ["po/a_de.po", "po/a_pt_BR.po", "po/b_de.po", "po/b_pt_BR.po"],
    ),
    "catalogues without a template": ({"po/fr.po": PO}, ["po/de.po", "po/pt_BR.po"]),
    "resx": ({"Ui/Text.resx": RESX}, ["Ui/Text.de.resx", "Ui/Text.pt-BR.resx"]),
    "a column for each locale": ({"data/text.csv": "key,en,fr\na,Hello there,Salut\n"}, ["data/text.csv"]),
    "a plain script": ({"story/one.csv": "key,text\na,Hello there\n"}, ["translations/story/one.csv"]),
    "two kinds at once": (
        {"script.csv": "key,text\na,Hello there\n", "ui/en.json": HELLO},
        ["translations/script.csv", "ui/de.json", "ui/pt-BR.json"],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_translations_go_where_the_layout_has_them_and_other_files_are_named(tmp_path, layout):
    files, expected = LAYOUTS[layout]
    started = init(tmp_path, files | UNRELATED)
    assert sorted(destinations(tmp_path)) == expected
    assert (started.found.engine, started.survey.problems) == (None, [])
    assert reasons(started).keys() - {"locales/index.json"} == UNRELATED.keys()


def test_lines_words_and_translations_are_counted(tmp_path):
    source = json.dumps({"a": "Take <b>{count}</b> coins", "b": "Don't go", "c": "Run"})
    files = {
        "l/en.json": source,
        "l/de.json": '{"b": "Geh nicht", "gone": "Weg"}',
        "l/fr.json": '{"c": "Cours"}',
    }
    started = init(tmp_path, files)
    assert (started.survey.lines, started.survey.words) == (3, 5)
    assert started.survey.translated == {"de": 1, "pt-BR": 0}
    assert started.found.translated == {"l/de.json": "de", "l/fr.json": "fr"}


def test_a_file_that_cannot_be_read_is_excluded_with_its_reason(tmp_path):
    started = init(tmp_path, {"l/en/ui.json": HELLO, "l/en/cut.json": '{"a": '}, to=["de"])
    assert "line 1" in reasons(started)["l/en/cut.json"]
    assert "# l/en/cut.json: line 1" in (tmp_path / "cotton.toml").read_text()
    write(tmp_path, {"l/en/next_week.json": HELLO})
    assert destinations(tmp_path) == ["l/de/next_week.json", "l/de/ui.json"]


def test_a_broken_translation_is_a_problem_to_see_to(tmp_path):
    [problem] = init(tmp_path, {"l/en.json": HELLO, "l/de.json": '{"a": '}).survey.problems
    assert problem.startswith("l/de.json")


def test_the_source_language_is_told_by_its_script(tmp_path):
    started = init(tmp_path, {"script.csv": "key,text\na,こんにちは、旅の人\n"})
    assert (started.config.source_locale, started.survey.words) == ("ja", 8)


def test_an_english_file_that_is_still_korean_is_no_source(tmp_path):
    korean = json.dumps({"a": "안녕하세요 여행자", "b": "가지 마세요"})
    started = init(tmp_path, {"lang/en.json": korean, "lang/ko.json": korean})
    assert [source.path for source in started.found.sources] == ["lang/ko.json"]


def test_another_language_in_latin_letters_is_noticed(tmp_path):
    rows = "".join(f"k{n},Danas idemo u veliku staru šumu {n}\n" for n in range(20))
    [problem] = init(tmp_path, {"script.csv": "key,text\n" + rows}).survey.problems
    assert "does not look like English" in problem


def test_the_source_language_is_no_target(tmp_path):
    with pytest.raises(InputError, match="is the source locale"):
        init(tmp_path, {"l/en.json": HELLO}, to=["de", "en"])
    assert not (tmp_path / "cotton.toml").exists()


def test_flags_override_what_is_recognised(tmp_path):
    files = {"l/en.json": HELLO, "l/fr.json": HALLO}
    init(tmp_path, files, to=["de"], out="build", source_locale="fr", markup="icu")
    keys = tomllib.loads((tmp_path / "cotton.toml").read_text())
    assert (keys["sources"], keys["from"], keys["markup"]) == (["l/fr.json"], "fr", "icu")
    assert destinations(tmp_path) == ["build/de.json"]


def test_copies_made_by_a_build_and_by_cotton_are_no_sources(tmp_path):
    table = "key,text\na,Hello there\n"
    files = {"script.csv": table, "build/script.csv": table, "translations/pseudo/script.csv": table}
    started = init(tmp_path, files | {"glossary.csv": "key,en,de\na,Sword,Schwert\n"})
    assert reasons(started).keys() == {"build", "translations/pseudo", "glossary.csv"}


def test_pseudo_localized_files_of_one_name_stay_apart(tmp_path):
    init(tmp_path, {"story/story.pot": POT, "ui/ui.pot": POT}, to=["de"])
    expected = ["translations/pseudo/story/de.po", "translations/pseudo/ui/de.po"]
    assert destinations(tmp_path, pseudo=True) == expected


def test_an_engine_keeps_its_files_and_the_layouts_take_the_rest(tmp_path, monkeypatch):
    engine = Detection(
        "yarn",
        "Yarn Spinner",
        ("lines/*.json", "later/*.csv"),
        left_out=(LeftOut(("lines/sample.json",), "a sample"),),
        exports_needed=(ExportNeeded("later/ is missing.", "Export the strings."),),
    )
    monkeypatch.setattr(recognition, "detect_engines", lambda game: [engine])
    started = init(tmp_path, {"lines/strings.json": HELLO, "lines/sample.json": HELLO, "ui/en.json": HELLO})
    assert [source.path for source in started.found.sources] == ["lines/strings.json", "ui/en.json"]
    assert (started.config.engine, started.config.exclude) == ("yarn", ("lines/sample.json",))
    assert started.config.sources == ("lines/*.json", "later/*.csv", "ui/en.json")


def test_an_empty_folder_gets_a_file_to_fill_in(tmp_path):
    started = init(tmp_path, {})
    assert (started.found.engine, find_checkout(tmp_path).config.sources) == (None, ())
