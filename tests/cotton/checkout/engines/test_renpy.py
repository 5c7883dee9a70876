import pytest

from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.renpy import detect
from tests.support.renpy import block

SCRIPT = 'define o = Character("Odo")\nlabel start:\n    o "Hi."\n'


def detected(root, *languages, script=SCRIPT, to=("de", "ja")):
    files = {f"game/tl/{name}/script.rpy": block("start", 'o "Hi."', language=name) for name in languages}
    for name, text in (files | {"game/script.rpy": script}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return detect(GameFolder.scan(root, to))


def test_without_tl_it_says_how_to_make_it(tmp_path):
    found = detected(tmp_path, to=("pt-BR", "zh-Hans"))
    [needed] = found.exports_needed
    name = found.options.locale_names["pt-BR"]
    assert (found.sources, found.options.in_place) == ((f"game/tl/{name}/**/*.rpy",), True)
    assert f"renpy . translate {name}" in needed.remedy
    assert 'Language("schinese")' in found.switch_on[1]
    assert "font" in found.switch_on[2]
    assert "Odo (game/script.rpy:1)" in found.notes[0]


@pytest.mark.parametrize(
    ("languages", "source", "german"),
    [
        (["french", "japanese"], "japanese", "german"),
        (["deutsch", "french"], "deutsch", "deutsch"),
        (["None", "fanpatch", "french"], "french", "german"),
    ],
)
def test_one_folder_is_the_source(tmp_path, languages, source, german):
    found = detected(tmp_path, *languages)
    assert (found.sources, found.exports_needed) == ((f"game/tl/{source}/**/*.rpy",), ())
    assert found.options.locale_names == {"de": german, "ja": "japanese"}


def test_scripts_are_compared_by_content(tmp_path):
    [needed] = detected(tmp_path, "german", script=SCRIPT + '    o "Bye."\n').exports_needed
    assert ("older" in needed.problem, needed.scripts) == (True, ("game/script.rpy",))


def test_a_language_that_the_game_offers_needs_no_button(tmp_path):
    screen = 'screen preferences():\n    textbutton "Deutsch" action Language("german")\n'
    assert detected(tmp_path, "german", script=SCRIPT + screen, to=["de"]).switch_on == ()


def test_from_within_the_game_folder(tmp_path):
    detected(tmp_path, "german")
    found = detect(GameFolder.scan(tmp_path / "game", ["de"]))
    assert (found.sources, found.exports_needed) == (("tl/german/**/*.rpy",), ())


def test_another_folder(tmp_path):
    assert detect(GameFolder.scan(tmp_path)) is None
