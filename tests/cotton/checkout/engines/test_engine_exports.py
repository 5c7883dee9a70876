"""Recognising Godot, Unreal, Unity and Yarn projects, and whether their own exports are up to date."""

import os

from cotton.checkout.engines import godot, unity, unreal, yarn
from cotton.checkout.engines.folder import GameFolder


def folder(root, files, to=("de",)):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return GameFolder.scan(root, to)


def test_no_engine(tmp_path):
    game = folder(tmp_path, {"ui.csv": "keys,en\nA,Hi\n", "de.po": 'msgid "a"\nmsgstr "b"\n'})
    assert [engine.detect(game) for engine in (godot, unity, unreal, yarn)] == [None] * 4


def test_godot_takes_its_own_tables_and_templates(tmp_path):
    template = 'msgid "Hi"\nmsgstr ""\n'
    files = {
        "game/project.godot": 'config_version=5\nlocale/translations=PackedStringArray("res://ui.jp.translation")',
        "game/ui.csv": "keys,en,jp\nA,Hi,やあ\n",
        "game/loot.csv": "item,chance\nsword,3\n",
        "game/po/a.pot": template,
        "game/po/b.pot": template,
        "game/addons/tool/tool.pot": template,
    }
    found = godot.detect(folder(tmp_path, files, ["ja", "es-419"]))
    assert found.sources == ("game/ui.csv", "game/po/a.pot", "game/po/b.pot")
    assert found.options.locale_names == {"ja": "jp", "es-419": "es_MX"}
    assert found.files["game/po/a.pot"].out == "{dir}/{stem}_{locale}.po"
    assert [one.paths for one in found.left_out] == [("game/addons",), ("game/loot.csv",)]
    assert "add res://ui.es_MX.translation, res://po/a_jp.po," in found.switch_on[0]


def test_dialogue_managers_export_is_missing_then_whole_then_behind(tmp_path):
    script = "~ dock\nOdo: Bonjour. [#calm]\n- Partir [ID:GO] => END\nif late:\n\t%2 Odo: Vite\\: allez.\n"
    found = godot.detect(folder(tmp_path, {"project.godot": "", "dock.dialogue": script}))
    assert (found.title, found.sources) == ("Godot with Dialogue Manager", ("translations/*.pot",))
    assert "missing" in found.exports_needed[0].problem
    table = "keys,en,fr\nBonjour.,Hello.,Bonjour.\nGO,Leave,Partir\nVite: allez.,Quick.,Vite: allez.\n"
    found = godot.detect(folder(tmp_path, {"lines.csv": table}))
    assert (found.sources, found.options.source_locale, found.exports_needed) == (("lines.csv",), "fr", ())
    assert "dialogue_manager" in found.files["lines.csv"].markup
    [needed] = godot.detect(
        folder(tmp_path, {"dock.dialogue": script.replace("Partir", "Fuir")})
    ).exports_needed
    assert ("lacks 1 " in needed.problem, needed.scripts) == (True, ("dock.dialogue",))


def test_dialogic_lacks_a_line_that_has_no_id_yet(tmp_path):
    files = {
        "project.godot": 'translation/enabled=true\ntranslation/original_locale="en"',
        "dock.dtl": 'join odo 1\nodo (sad): Hi. #id:1a\n[signal arg="x"]\n- Leave | [if {a}] #id:1b\nNew.\n',
        "t/dialogic_timeline_translations.csv": "keys,en\nText/1a/text,Hi.\nChoice/1b/text,Leave\n",
    }
    found = godot.detect(folder(tmp_path, files))
    assert found.sources == ("t/dialogic_*.csv",)
    assert "lacks 1 of the scripts' lines, such as 'New.'" in found.exports_needed[0].problem


def test_unreal(tmp_path):
    settings = "NativeCulture=fr\nCulturesToGenerate=fr\nCulturesToGenerate=zh-CN\n"
    files = {"Ferry.uproject": "{}", "Config/Localization/Game_Export.ini": settings, "Content/A.uasset": ""}
    found = unreal.detect(folder(tmp_path, files))
    assert found.sources == ("Content/Localization/*/fr/*.po",)
    assert "Export Text" in found.exports_needed[0].remedy
    catalogue = '#. Key:\tA\nmsgctxt ",A"\nmsgid "Oui"\nmsgstr "{}"\n'
    source = "Content/Localization/Game/fr/Game.po"
    files = {source: catalogue.format("Oui"), source.replace("/fr/", "/en/"): catalogue.format("Yes")}
    game = folder(tmp_path, files | {f"Plugins/P/{source}": catalogue}, ["de", "zh-Hans"])
    found = unreal.detect(game)
    assert (found.sources, found.options.source_locale, found.exports_needed) == ((source,), "fr", ())
    assert found.options.locale_names == {"zh-Hans": "zh-CN"}
    assert "add the cultures de to" in found.switch_on[0]
    assert unreal.detect(game.without(["Config"])).sources == (source,)
    os.utime(tmp_path / source, (0, 0))
    assert unreal.detect(game).exports_needed[0].scripts == ("Content/A.uasset",)


def test_unity(tmp_path):
    entry = "  - m_Id: {}\n    m_Localized: Hello\n"
    files = {
        "ProjectSettings/ProjectVersion.txt": "",
        "Assets/L/UI Shared Data.asset": "",
        "Assets/L/UI_en.asset": entry.format(7001),
        "Assets/L/Chinese (Simplified) (zh-CN).asset": "",
    }
    assert unity.detect(folder(tmp_path, files)).exports_needed[0].problem == "The table UI has no CSV."
    found = unity.detect(folder(tmp_path, {"UI.csv": "Key,Id,English(en)\nhi,7001,Hello\n"}, ["zh-Hans"]))
    assert (found.sources, found.exports_needed) == (("UI.csv",), ())
    assert found.options.locale_names == {"zh-Hans": "Chinese (Simplified)(zh-CN)"}
    grown = folder(tmp_path, {"Assets/L/UI_en.asset": entry.format(7001) + entry.format(7002)})
    assert "lacks 1 " in unity.detect(grown).exports_needed[0].problem


def test_yarn(tmp_path):
    script = "title: Dock\n---\n<<set $a to 1>>\nOdo: Hi, {$name}. #line:a\n-> Leave <<if $a>> #line:b\n===\n"
    files = {"Assets/D/Dock.yarn": script, "Assets/D/P.yarnproject": '{"baseLanguage": "en"}'}
    found = yarn.detect(folder(tmp_path, files))
    assert found.sources == ("Assets/D/*(en).csv",)
    assert "Save it as Assets/D/Lines (en).csv" in found.exports_needed[0].remedy
    strings = 'language,id,text,lock\nen,line:a,"Odo: Hi, {0}.",1\nen,line:b,Leave,2\n'
    files = {"Assets/D/Lines (en).csv": strings, "Assets/D/Lines (de).csv": strings.replace("en,", "de,")}
    found = yarn.detect(folder(tmp_path, files))
    assert (found.sources, found.exports_needed, found.left_out) == (("Assets/D/Lines (en).csv",), (), ())
    renamed = folder(tmp_path, {"Assets/D/Voice.csv": strings.replace("en,", "fr,")})
    assert [one.paths for one in yarn.detect(renamed).left_out] == [("Assets/D/Voice.csv",)]
    reworded = folder(tmp_path, {"Assets/D/Dock.yarn": script.replace("Leave", "Go")})
    assert "'Go'" in yarn.detect(reworded).exports_needed[0].problem
