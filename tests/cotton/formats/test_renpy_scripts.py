"""A language's folder, held against the scripts."""

import pytest

from cotton.errors import InputError
from cotton.formats.renpy.blocks import TranslationFile
from cotton.formats.renpy.comparison import compare
from cotton.formats.renpy.script import read_script
from cotton.formats.text import TextFile
from tests.support.renpy import block, strings


def opened(text):
    return TextFile(text.encode(), "script.rpy", "utf-8-sig")


def compared(script, translations="", **others):
    """The comparison, and the source texts by file and key."""
    scripts = {"script": script, **others}
    file = TranslationFile(opened(translations))
    found = compare(
        {f"{name}.rpy": read_script(opened(text)) for name, text in scripts.items()}, {"script.rpy": file}
    )
    return found, {("script.rpy", key): unit.source for key, unit in file.units.items()}


def cues(*arguments, **others):
    found, texts = compared(*arguments, **others)
    assert (found.missing, found.orphans) == ([], set())
    return {texts[home]: cue for home, cue in found.cues.items()}


def orphans(*arguments, **others):
    found, texts = compared(*arguments, **others)
    return sorted(texts[home] for home in found.orphans)


@pytest.mark.parametrize(
    ("definition", "name"),
    [
        ('define m = Character(_("Mira"), color="#fff")  # the pilot', "Mira"),
        ("define -1 character.m = Character(\n    '{b}Mira{/b}',\n)", "Mira"),
        ('init:\n    $ m = NVLCharacter(kind=nvl, name="Mira")', "Mira"),
        ('init python:\n    m = Character(__("Mira"))', "Mira"),
        ('define m = Character("[player]")', ""),
        ('define m = Character("player", dynamic=True)', ""),
        ('define m = DynamicCharacter("player")', ""),
        ('define m = Character(None, what_prefix="So")', ""),
    ],
)
def test_display_names(definition, name):
    script = 'label dock:\n    m happy "Hi."\n    extend " You."\n'
    found = cues(
        script,
        block("dock", 'm happy "Hi."') + block("dock", 'extend " You."') + strings("Mira"),
        cast=definition,
    )
    assert [found[text][:2] for text in ("Hi.", " You.")] == [(name, "dock")] * 2


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_every_form_of_dialogue_finds_its_block(ending):
    script = '''\ufefflabel dock(fare=1):
    show mira:
        "mira.png"
    play music "sea.ogg"
    voice "a.ogg"
    m  -sad @ glad 'It\\'s # 1,
        friend.'  with  vpunch  # loud
    call toll from _call_toll
    "Tom" "Aye." (what_size = 3)
label .pier:
    """
    One "two".

    {clear}

    Three.
    """
    if fare:
        crew[0] "Again."
        crew[0] "Again."
    rumble "hard"
screen hud():
    text "Gold"
python early:
    renpy.register_statement("rumble")
'''
    blocks = [
        block("dock", 'm -sad @ glad "It\'s # 1, friend." with vpunch', before=['voice "a.ogg"']),
        block("dock", '"Tom" "Aye." (what_size=3)'),
        block("dock_pier", '"One \\"two\\"."'),
        block("dock_pier", '"Three."', before=["nvl clear"]),
        block("dock_pier", 'crew[0] "Again."'),
        block("dock_pier", 'crew[0] "Again."', suffix="_1"),
    ]
    found, _ = compared(script.replace("\n", ending), "".join(blocks))
    assert (found.missing, found.orphans) == ([], set())
    assert [cue.scene for cue in found.cues.values()] == ["dock"] * 2 + ["dock.pier"] * 4


def test_a_choice_is_told_what_it_answers():
    script = """define m = Character(_("Mira"))
label dock:
    m "Sail?"
    show sea
    menu:
        "Yes":
            m "Good."
        "All 100%%" if rich:
            jump end
    menu:
        "Sure?"
        "Yes" (style="x"):
            pass
    menu:
        "Wait":
            pass
"""
    said = block("dock", 'm "Sail?"') + block("dock", 'm "Good."')
    found = cues(script, said + strings("Mira", "Yes", "All 100%", "Sure?", "Wait"))
    assert {text: cue.note for text, cue in found.items()} == {
        "Sail?": "",
        "Yes": 'A menu choice, in answer to Mira: "Sail?" and to "Sure?"',
        "Good.": 'Follows the choice "Yes".',
        "All 100%": 'A menu choice, in answer to Mira: "Sail?"',
        "Sure?": "The caption of a menu.",
        "Wait": "A menu choice.",
        "Mira": "A character's name.",
    }


def test_names_that_cannot_be_translated():
    names = {"a": '"Odo"', "b": '_("Mira")', "c": '"Ulf"', "d": '"[player]"', "e": '"???"'}
    script = "".join(f"define {variable} = Character({name})\n" for variable, name in names.items())
    found, _ = compared(script + '"Old Tom" "Aye."\n', strings("Ulf"))
    assert [(one.text, one.row) for one in found.untranslatable_names] == [("Odo", 1), ("Old Tom", 6)]


@pytest.mark.parametrize(
    ("changed", "code", "before", "label"),
    [
        ('label a:\n  m "Hi!"', 'm "Hi!"', (), "a"),
        ('label a:\n  o "Hi."', 'o "Hi."', (), "a"),
        ('label a:\n  m "Hi." with fade', 'm "Hi." with fade', (), "a"),
        ('label a:\n  voice "v.ogg"\n  m "Hi."', 'm "Hi."', ['voice "v.ogg"'], "a"),
        ('label b:\n  m "Hi."', 'm "Hi."', (), "b"),
    ],
)
def test_a_block_is_an_orphan_once_its_successor_is_generated(changed, code, before, label):
    old = block("a", 'm "Hi."')
    found, _ = compared(changed, old)
    assert (len(found.missing), found.orphans) == (1, set())
    found, _ = compared(changed, old + block(label, code, before=before))
    assert (found.missing, [key for _, key in found.orphans]) == ([], [old.split()[4][:-1]])


def test_a_block_is_no_orphan_while_its_line_may_be_there():
    old = block("a", 'm "Hi."')
    assert orphans("label a:\n  pass", old) == ["Hi."]
    assert orphans("", old, moved='label a:\n  m "Hi."') == []
    assert orphans('label a:\n  m "Hi." slowly', old) == []


def test_a_pair_is_an_orphan_only_with_a_successor():
    script = 'menu:\n  "Go to the harbour":\n    pass'
    old = strings("Go to teh harbour", "Built by code")
    assert orphans(script, old + strings("Go to the harbour")) == ["Go to teh harbour"]
    assert orphans(script, strings("Go to teh harbour", "Go to the harbour")) == []


def test_a_module_that_the_game_may_not_load_lacks_nothing():
    assert compare({"extra.rpym": read_script(opened('m "Hi."'))}, {}).missing == []


def test_a_line_that_changed_under_its_id():
    found, _ = compared('m "Hello." id greet', 'translate german greet:\n  # m "Hi." id greet\n  m "Na."\n')
    assert ([one.text for one in found.changed_under_id], found.missing, found.orphans) == (
        ["Hello."],
        [],
        set(),
    )


@pytest.mark.parametrize("text", ['pass\nm "Hi', "pass\n$ f(1,\n"])
def test_an_unfinished_script(text):
    with pytest.raises(InputError, match=r"line 2: .* is not closed"):
        read_script(opened(text))
