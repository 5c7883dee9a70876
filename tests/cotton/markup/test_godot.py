"""The markup of Dialogue Manager and Dialogic."""

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.engine.pseudo import pseudo
from cotton.formats import read
from cotton.markup import infer

RANDOM = "[[Hi|Hello]], {{player.name}}![wait=1] Sit.[#happy]"
IF = "Take [if keys[0] > 1]the keys[else]the key[/if].[$> give()][next=auto]"
TIMELINE = "<Hi/Hello>, {Player.name}![pause=0.5] Sit.[n+][wave]Now[signal=sit]"


@pytest.mark.parametrize(
    ("source", "translation", "is_faulty"),
    [
        (RANDOM, "[[Hi|Hallo|Moin]], {{ player.name }}![wait=1] Setz dich.[#happy]", False),
        (RANDOM, "[[Hi|Hallo], {{player.name}}![wait=1] Setz dich.[#happy]", True),
        (RANDOM, "[[Hi|Hallo]], {{spieler.name}}![wait=1] Setz dich.[#happy]", True),
        (RANDOM, "[[Hi|Hallo]], {{player.name}}![warte=1] Setz dich.[#happy]", True),
        (RANDOM, "[[Hi|Hallo]], {{player.name}}![wait=1] Setz dich.[#froh]", True),
        (IF, "Nimm [if keys[0] > 1]die[else]den[/if] Schlüssel.[$> give()][next=auto]", False),
        (IF, "Nimm [if keys[0] > 2]die[else]den[/if] Schlüssel.[$> give()][next=auto]", True),
        (IF, "Nimm [if keys[0] > 1]die[/if] Schlüssel.[$> give()][next=auto]", True),
        (IF, "Nimm [if keys[0] > 1]die[else]den Schlüssel.[$> give()][next=auto]", True),
        (IF, "Nimm [if keys[0] > 1]die[else]den[/if] Schlüssel.[next=auto]", True),
        (TIMELINE, "<Hi/Hallo>, {Player.name}! Setz dich.[pause=0.5][n+][wave]Jetzt[signal=sit]", False),
        (TIMELINE, "<Hi/Hallo>, {Spieler.name}![pause=0.5] Setz dich.[n+][wave]Jetzt[signal=sit]", True),
        (TIMELINE, "<Hi/Hallo>, {Player.name}![pause=0.5] Setz dich.[n+][wave]Jetzt[signal=sitz]", True),
    ],
)
def test_lines(source, translation, is_faulty):
    markup = infer([source], "dialogic" if source == TIMELINE else "dialogue_manager")
    found = check_line(Subject(source, translation, "en-US", "de", markup))
    assert any(one.severity == "error" for one in found) == is_faulty, found


@pytest.mark.parametrize(
    ("markup", "text", "prose", "code"),
    [
        ("dialogue_manager", RANDOM, "Hello", ["[[", "|", "{{player.name}}", "[wait=1]", "[#happy]"]),
        ("dialogue_manager", IF, "the key", ["[if keys[0] > 1]", "[else]", "[/if]", "[$> give()]"]),
        ("dialogic", TIMELINE, "Hello", ["<", "/", "{Player.name}", "[n+]", "[wave]", "[signal=sit]"]),
    ],
)
def test_branches_are_text(markup, text, prose, code):
    changed = pseudo(text, markup)
    assert prose not in changed
    assert [one for one in code if one not in changed] == []


@pytest.mark.parametrize(
    ("name", "content", "markup"),
    [
        ("a.csv", "keys,en\nText/1a/text,Hi\n", "dialogic"),
        ("a.csv", "keys,en,_character\nHi,Hi,Odo\n", "dialogue_manager"),
        ("a.csv", "keys,en\nA,Hi {{name}}\n", "dialogue_manager"),
        ("a.csv", "key,en\nA,Hi {{name}}\n", "bbcode"),
        ("a.pot", '#: a.dialogue\nmsgid "Hi"\nmsgstr ""\n', "dialogue_manager+gettext"),
    ],
)
def test_an_export_shows_its_addon(name, content, markup):
    assert read(content.encode(), name).markup == markup
