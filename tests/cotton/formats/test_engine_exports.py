"""The exports of Godot and its add-ons, Unreal, Unity and Yarn, as each engine needs them."""

import polib
import pytest

from cotton.entries import Entry, ReadOptions
from cotton.errors import InputError
from cotton.formats import read
from cotton.formats.tables.yarn import lock_of
from cotton.registration.fingerprints import of_entry

HEADER = '# res://talk/ferry.dialogue\nmsgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def pot(*messages):
    blocks = (
        "".join(f"#. {line}\n" for line in comments.splitlines())
        + "#: talk/ferry.dialogue\n"
        + (f'msgctxt "{context}"\n' if context else "")
        + f'msgid "{msgid}"\nmsgstr ""\n'
        for comments, context, msgid in messages
    )
    return (HEADER + "\n".join(blocks)).encode()


@pytest.mark.parametrize(
    ("message", "speaker"),
    [
        (("Tired.", "FERRY_1", "All aboard."), ""),
        (("Character name: Odo\nTired.", "dialogue", "All aboard."), "Odo"),
        (("Character: Odo\nNotes: Tired.", "dialogue", "All aboard."), "Odo"),
        (("TRANSLATORS: Character: Odo\nLine: All aboard.\nNotes: Tired.", "dialogue", "FERRY_1"), "Odo"),
    ],
)
def test_each_shape_of_dialogue_managers_template(message, speaker):
    document = read(pot(message), "talk.pot")
    [entry] = document.entries
    assert (entry.text, entry.speaker, entry.note) == ("All aboard.", speaker, "Tired.")
    [written] = polib.pofile(document.render({"de": {entry.key: "Einsteigen."}}).decode())
    assert (written.msgctxt, written.msgid, written.msgstr) == (*message[1:], "Einsteigen.")


def test_a_speaker_from_a_comment_is_no_new_input():
    [entry] = read(pot(("Character: Odo", "dialogue", "Hi.")), "talk.pot").entries
    assert (entry.speaker, entry.note) == ("Odo", "")
    assert of_entry(entry) == of_entry(
        Entry("dialogue|Hi.", "Hi.", note="Character: Odo", context="dialogue")
    )


def test_a_line_under_a_static_id_may_have_rows_and_its_export_follows_a_rewording():
    first = read(pot(("Line: One,\ntwo.", "dialogue", "A")), "talk.pot")
    assert first.entries[0].text == "One,\ntwo."
    base = first.render({"de": {"dialogue|A": "Eins"}})
    export = read(pot(("Line: Three.", "dialogue", "A")), "talk.pot").render(
        {"de": {"dialogue|A": "Drei"}}, base
    )
    assert [(one.comment, one.msgstr) for one in polib.pofile(export.decode())] == [("Line: Three.", "Drei")]


def test_dialogics_keys_and_file_name_describe_its_lines():
    table = b"keys,en\nText/1a/text,Hi.\nChoice/1b/text,Leave\n"
    entries = read(table, "dialogic_dock_translation.csv").entries
    assert [(one.scene, "choice" in one.note) for one in entries] == [("dock", False), ("dock", True)]
    assert of_entry(entries[1]) == of_entry(Entry("Choice/1b/text", "Leave"))


def test_godot_gets_latin_american_spanish_under_a_region_that_it_knows():
    table = read(b"keys,en\nHI,Hello\n", "ui.csv")
    export = table.render({"es-419": {"HI": "Hola"}, "es": {"HI": "Buenas"}})
    assert export == b"keys,en,es,es_MX\nHI,Hello,Buenas,Hola\n"
    assert table.render({"es-419": {"HI": "Qué tal"}}, export) == export.replace(b"Hola", "Qué tal".encode())
    both = {"es-419": {"HI": "Hola"}, "es-MX": {"HI": "Quiubo"}}
    with pytest.raises(InputError, match="locale_names"):
        table.render(both)
    named = read(b"keys,en\nHI,Hello\n", "ui.csv", ReadOptions(locale_names={"es-419": "es_AR"}))
    assert named.render(both) == b"keys,en,es_AR,es_MX\nHI,Hello,Hola,Quiubo\n"


def test_godots_catalogue_names_that_region_too():
    template = read(pot(("", "", "Hello")), "talk.pot")
    export = template.render({"es-419": {"Hello": "Hola"}})
    assert polib.pofile(export.decode()).metadata["Language"] == "es_MX"
    assert read(export, template.destination("es-419")).own_locale() == "es-419"
    assert template.render({"es-419": {"Hello": "Hola"}}, export.replace(b"es_MX", b"es_419")) == export
    assert b"Language: es_419" in read(b'msgid "Hi"\nmsgstr ""\n', "a.pot").render({"es-419": {"Hi": "Hola"}})


def test_unity_gets_its_own_headers_for_chinese():
    table = read(b"Key,Id,English(en)\nhi,1,Hello\n", "UI.csv")
    texts = {"zh-CN": {"hi": "你好"}, "zh-TW": {"hi": "哈囉"}}
    export = table.render(texts)
    assert export.startswith(b"Key,Id,English(en),Chinese (Simplified)(zh-CN),Chinese (Traditional)(zh-TW)\n")
    assert table.render(texts, export.replace(b"Simplified", b"China")) == export


def test_yarn_has_the_source_text_for_an_untranslated_line_and_follows_its_patches():
    def strings(language, text):
        return f"language,id,text,lock\n{language},line:1,{text},{lock_of(text)}\n".encode()

    export = read(strings("en", "Leave"), "A (en).csv").render({"de": {"line:1": None}})
    assert export == strings("de", "Leave")
    patched = read(strings("en", "Go away"), "A (en).csv")
    assert patched.translations("de", export) == {}
    assert patched.render({"de": {"line:1": None}}, export) == strings("de", "Go away")


LEVEL, TALK = "/Game/Maps/Town.Town:PersistentLevel", "/Game/Data/Talk.Talk"


def test_unreal_has_a_scene_for_each_object():
    scenes = {
        f"{LEVEL}.Smith_2.Lines(1).Lines": "Maps/Town:Smith_2",
        f"{LEVEL}.Guard.Greeting": "Maps/Town:Guard",
        f"{LEVEL}.Smith_2.Lines(0).Lines": "Maps/Town:Smith_2",
        f"{LEVEL}.Guard.Talk.Farewell": "Maps/Town:Guard",
        f"{LEVEL}.Sign.Text": "Maps/Town",
        f"{TALK}.Intro.Lines(0).Text": "Data/Talk:Intro",
        f"{TALK}.Intro.Lines(1).Text": "Data/Talk:Intro",
        f"{TALK}.Sword.Name": "Data/Talk",
        f"{TALK}.Sword.Description": "Data/Talk",
        "/Game/UI/Menu.Menu_C:WidgetTree.Back.Text": "UI/Menu",
        "/Game/UI/Menu.Menu_C:WidgetTree.Start.Text": "UI/Menu",
        "Source/Game/Hud.cpp(12)": "Game/Hud",
    }
    catalogue = "\n".join(
        f'#. Key:\t{n}\n#. SourceLocation:\t{at}\n#: {at}\nmsgctxt ",{n}"\nmsgid "Text {n}"\nmsgstr ""\n'
        for n, at in enumerate(scenes)
    )
    assert [one.scene for one in read(catalogue.encode(), "en/Game.po").entries] == list(scenes.values())
