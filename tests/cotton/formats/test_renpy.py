import pytest

from cotton.errors import InputError
from cotton.formats import read

FRENCH = r"""# game/dock.rpy:3
translate french dock_0a1b2c3d:

    # voice "hi.ogg"
    # m happy "Say \"hi\"" with vpunch
    voice "hi.ogg"
    m happy "Dis « salut »" with vpunch

translate french dock_11111111:

    # extend " now"
    extend ""

translate french dock_22222222:

    # "Old Tom" "Aye."
    "Vieux Tom" "Oui."
    "Vieux Tom" "Oui !"

translate french python:
    gui.text_font = "french.ttf"

translate french strings:

    # game/screens.rpy:9
    old "Save\n[slot]"
    new "Sauver\n[slot]"
"""


def document(text=FRENCH):
    return read(text.encode(), "game/tl/french/act/dock.rpy")


def test_entries():
    assert [(entry.key, entry.text, entry.speaker, entry.scene) for entry in document().entries] == [
        ("dock_0a1b2c3d", 'Say "hi"', "m", "dock"),
        ("dock_11111111", " now", "m", "dock"),
        ("dock_22222222", "Aye.", "Old Tom", "dock"),
        ("Save\n[slot]", "Save\n[slot]", "", ""),
    ]
    assert [old.text for old in document().translations("fr").values()] == [
        "Dis « salut »",
        "Oui. Oui !",
        "Sauver\n[slot]",
    ]
    assert document().beside("zh-Hans") == "game/tl/schinese/act/dock.rpy"


def test_only_the_string_changes():
    export = document().render({"fr": {"dock_11111111": ' "là"  \\'}}).decode()
    assert export == FRENCH.replace('extend ""', r'extend " \"là\" \ \\"')


def test_an_untranslated_block_of_the_source_file_says_the_sources_text():
    export = document().render({"fr": {"dock_11111111": None, "Save\n[slot]": None}}).decode()
    assert export == FRENCH.replace('extend ""', 'extend " now"').replace("Sauver", "Save")


@pytest.mark.parametrize(("who", "speaker"), [("crew[0] sad", "crew[0]"), ('_("Old Tom")', "Old Tom")])
def test_a_speaker_may_be_an_expression(who, speaker):
    script = document(f'translate french a:\n    # {who} "Halt"\n    {who} ""\n')
    assert [(entry.text, entry.speaker) for entry in script.entries] == [("Halt", speaker)]
    assert script.render({"fr": {"a": "Halte"}}).decode().endswith(f'{who} "Halte"\n')


def test_another_language_gets_only_its_translated_blocks():
    export = document().render({"de": {"dock_0a1b2c3d": "Sag hallo"}}).decode()
    block = FRENCH[: FRENCH.index("\ntranslate french dock_1")]
    assert export == block.replace("french", "german").replace("Dis « salut »", "Sag hallo")


def test_a_strings_block_is_never_left_empty():
    both = document().render({"de": {"dock_22222222": "Ja.", "Save\n[slot]": "Sichern"}})
    assert b"translate german strings:" in both
    assert b"strings" not in document().render({"de": {"Save\n[slot]": None}}, both)


def test_a_block_that_says_nothing_is_replaced():
    export = document().render(
        {"de": {"dock_22222222": "Ja."}}, b"translate deutsch dock_22222222:\n  pass\n"
    )
    assert export == b'translate deutsch dock_22222222:\n\n  # "Old Tom" "Aye."\n  "Old Tom" "Ja."\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('label start:\n    e "Hi"\n', "Generate Translations"),
        ('translate french a:\n    e "Hi\n', "line 2: a string is not closed"),
        ('translate french a:\n    e "Dis "salut" donc"\n', "line 2: .*unescaped quote"),
        ('translate french strings:\n    new "a"\n', "line 2: expected old"),
    ],
)
def test_malformed(text, message):
    with pytest.raises(InputError, match=message):
        document(text)
