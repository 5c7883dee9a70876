from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.ink import detect
from tests.support.ink import STORY

COMPILED = '{"inkVersion":21,"root":[]}'


def detected(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return detect(GameFolder.scan(root, ["de"]))


def story_in(folder):
    return {folder + name: text for name, text in STORY.items()}


def test_a_unity_game_gets_its_copies_among_its_assets(tmp_path):
    others = {
        "Assets/Story/main.json": COMPILED,
        "Assets/Plugins/Ink/Demos/basic.ink": "Hi",
        "Assets/Translations/de/Assets/Story/main.ink": "Hallo",
    }
    found = detected(tmp_path, story_in("Assets/Story/") | others)
    assert (found.sources, found.options.out) == (("Assets/Story/**/*.ink",), "Assets/Translations")
    assert [one.paths for one in found.left_out] == [
        ("Assets/Story/main.json",),
        ("Assets/Plugins/Ink/Demos/basic.ink",),
    ]
    assert "copy of Assets/Story/main.ink:" in found.switch_on[0]
    assert "quoted strings in logic (1)" in found.notes[0]
    assert "Mira, Odo" in found.notes[1]


def test_scripts_in_the_root_and_an_include_that_is_missing(tmp_path):
    found = detected(tmp_path, STORY | {"parts/ferry.ink": "INCLUDE lost.txt\n"})
    assert found.sources == ("*.ink", "parts/**/*.ink")
    assert "parts/ferry.ink includes lost.txt" in found.notes[0]


def test_languages_that_have_a_folder_each_stay_side_by_side(tmp_path):
    found = detected(tmp_path, story_in("ink/en/") | {"ink/fr/main.ink": "Salut"})
    assert (found.sources, found.options.in_place) == (("ink/en/**/*.ink",), True)
    assert found.left_out[0].paths == ("ink/fr/main.ink",)


def test_compiled_ink_alone_is_no_source(tmp_path):
    assert detected(tmp_path, {"main.json": COMPILED}) is None
