import pytest

from cotton.errors import InputError
from cotton.formats.structure import differences
from tests.support.ink import FERRY, MAIN, STATE, STORY, export, read, shouted


def texts(script, **options):
    return [entry.text for entry in read(script, **options).entries]


def found(document, copy):
    by_key = {entry.key: entry.text for entry in document.entries}
    return {by_key.get(key): one.text for key, one in document.translations("de", copy.encode()).items()}


def test_only_what_a_player_reads_is_text():
    assert texts(MAIN) == [
        *("Fog lies  on the river.", "You are late, {name}.", "A gull cries.", "The bell rings."),
        *("Ask the fare", '"I will pay[."]," you say.', "You count out {coins > 1:some coins|a coin} and"),
        *("Wait[] for the fog to lift.", "[Sit] You sit {once: down|again}.", "{name} stands."),
        *("Time passes{coins > 2:, slowly}.", "Leave", "You turn away.", "No coin, no crossing."),
        *("It costs {spend(1)} of your {coins} coins.", "He spits.", "He shrugs."),
        *("You can afford it", "You cannot", "."),
    ]
    assert texts(STATE) == []
    assert (read(STATE).text_left, read(FERRY).text_left) == (
        {"quoted strings in logic": 1},
        {">>> commands": 1},
    )


def test_scenes_speakers_and_notes():
    entries = {entry.text: entry for entry in (*read(MAIN).entries, *read(FERRY).entries)}
    told = {text: (one.scene, one.speaker, one.row) for text, one in entries.items() if one.speaker}
    assert told == {
        "You are late, {name}.": ("quay", "Mira", 9),
        "No coin, no crossing.": ("quay", "Odo", 27),
        "step aboard.": ("ferry", "Odo", 2),
    }
    assert "choice" in entries["Leave"].note
    assert "before" in entries["."].note


def test_a_name_stays_unless_it_is_listed_as_text():
    script = "Old Guard: Halt!\nMira: No.\nWarning: ice.\nHe said: go.\n"
    assert texts(script) == ["Halt!", "No.", "Warning: ice.", "He said: go."]
    assert texts(script, text_fields=("*Guard",))[:2] == ["Old Guard: Halt!", "No."]
    assert export(read(script), str.upper) == "Old Guard: HALT!\nMira: NO.\nWARNING: ICE.\nHE SAID: GO.\n"


def test_a_command_stays_unless_the_game_narrates_with_it():
    script = ">>> We walk on. -> END\n"
    assert texts(script) == []
    assert export(read(script, text_fields=(">>>",)), str.upper) == ">>> WE WALK ON. -> END\n"


def test_a_patch_changes_no_other_lines_key():
    patched = MAIN.replace("Mira:", "Rain falls.\n* (new) [Shiver]\n- Mira:").replace("  - He spits.\n", "")
    before, after = ({one.key: one.text for one in read(text).entries} for text in (MAIN, patched))
    assert {text for _, text in before.items() ^ after.items()} == {"Rain falls.", "Shiver", "He spits."}


@pytest.mark.parametrize("name", STORY)
@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_an_export_differs_only_in_text(name, save):
    source = save(STORY[name])
    document = read(source, name)
    assert texts(source) == texts(STORY[name])
    assert export(document, lambda _: None) == export(document, str) == source
    copy = export(document, shouted)
    assert differences(document, ["de"], copy.encode(), name) == []
    assert found(document, copy) == {text: shouted(text) for text in texts(source)}
    assert all(comment in copy for comment in ("/* or mist? */", "// She is tired.") if comment in source)


@pytest.mark.parametrize(
    ("source", "text", "written"),
    [
        ("Hi", "- Hola", r"\- Hola"),
        ("Hi", "(leise) Hallo", "(leise) Hallo"),
        ("* Hi", "(leise) Hallo", r"* \(leise) Hallo"),
        ("* Ask {name}", "{name} fragen", r"* \ {name} fragen"),
        ("Hi", "TODO bien", r"\TODO bien"),
        ("{Yes|No}.", "{Ja?|Nein}.", r"{\Ja?|Nein}."),
        ("{Yes|No}.", "{Ja, gern|Nein}.", "{Ja, gern|Nein}."),
        ("Hi// why", "a/", "a/ // why"),
        ("Mira: Hi", "- Hola", "Mira: - Hola"),
        ("Hi", "Achtung: Eis", "Achtung: Eis"),
    ],
)
def test_text_that_would_be_syntax_in_its_place_is_escaped(source, text, written):
    document = read(source)
    assert export(document, lambda _: text) == written
    assert list(found(document, written).values()) == [text]


def test_a_line_added_to_the_copy_is_not_taken_for_one_added_to_the_source():
    before, after = read("One.\nTwo.\n"), read("Zero.\nOne.\nTwo.\n")
    copy = export(before, str.upper) + "Drei.\n"
    after.legends = before.legends
    assert found(after, copy) == {"One.": "ONE.", "Two.": "TWO.", None: "Drei."}


def test_a_copy_that_people_made_is_read_where_it_has_the_sources_shape():
    document = read("== a ==\nGuard: Halt!\n* [Run] -> b\n== b ==\nYou run.\n")
    copy = "== a ==\nWache: Stopp!\n* [Lauf] -> b\n== b ==\nDu läufst.\nWeit.\n"
    assert found(document, copy) == {"Halt!": "Stopp!", "Run": "Lauf", None: "Weit."}


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("-> haggle ->", "-> ferry ->", "quay.5"),
        ("#mood:grey", "#mood:grau", "quay.2"),
        ("{not fare}", "{fare}", "quay.10"),
        ("HE SPITS.", "HE SPITS.\nTWICE.", "quay.haggle.length"),
        ("{spend(1)}", "{spend(2)}", ".logic"),
        ("Mira:", "Mia:", ".speaker"),
        ("->->", "->->\n== more ==\n-> END", "knots and stitches"),
    ],
)
def test_changed_code_is_a_difference(old, new, place):
    document = read(MAIN)
    copy = export(document, shouted).replace(old, new)
    [difference] = differences(document, ["de"], copy.encode(), "de/main.ink")
    assert difference.place.endswith(place)


@pytest.mark.parametrize(
    ("name", "destination", "beside"),
    [
        ("story/parts/it.ink", "de/story/parts/it.ink", "de/story/parts/it.ink"),
        ("story_en.ink", "de/story_en.ink", "de/story_en.ink"),
        ("ink/en/a/b/c/d.ink", "de/a/b/c/d.ink", "ink/de/a/b/c/d.ink"),
    ],
)
def test_a_copy_keeps_the_names_that_includes_use(name, destination, beside):
    document = read("Hi", name)
    assert (document.destination("de"), document.beside("de")) == (destination, beside)


@pytest.mark.parametrize("line", ["a | b", "a }", "{a|b", "{x:\nnever closed", "* {a|b} c", "{" * 500])
def test_a_script_that_cannot_compile_is_refused_with_its_line(line):
    with pytest.raises(InputError, match=r"main\.ink.*line 2"):
        read(f"Fine.\n{line}\n")
