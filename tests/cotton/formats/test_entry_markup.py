"""What a file says of one entry's formatter holds for that entry alone."""

import pytest

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import read_source
from cotton.checks import check_line
from cotton.checks.findings import Subject

CATALOGUE = """\
#, lua-format
msgid "%s owes %d."
msgstr ""

#, c-format
msgid "%s has %d."
msgstr ""

#, java-format
msgid "Gold of {0}"
msgstr ""

msgid "Sword of {0}"
msgstr ""
"""
BLOCKS = """\
translate german start_0a1b2c3d:
    # m "Half of it."
    m ""

translate german strings:
    old "Pay half"
    new ""

    old "Pay 100% of it"
    new ""

    old "Slot %d is half full"
    new ""
"""


@pytest.mark.parametrize(
    ("text", "translation", "is_faulty"),
    [
        ("%s owes %d.", "%2$d schuldet %1$s.", True),
        ("%s has %d.", "%2$d hat %1$s.", False),
        ("Gold of {0}", "D'r Schatz von {0}", True),
        ("Sword of {0}", "D'r Degen von {0}", False),
        ("Half of it.", "50% davon.", True),
        ("Half of it.", "50%% davon.", False),
        ("Pay half", "50% zahlen", False),
        ("Pay half", "50%% zahlen", True),
        ("Pay 100% of it", "100%% zahlen", True),
        ("Slot %d is half full", "Platz %d ist zu 50% voll", True),
        ("Slot %d is half full", "Platz %d ist zu 50%% voll", False),
    ],
)
def test_an_entry_is_checked_for_its_own_formatter(text, translation, is_faulty):
    content, name = (CATALOGUE, "a.pot") if text in CATALOGUE else (BLOCKS, "tl/german/a.rpy")
    source = read_source(content.encode(), name, FileOptions(), ["de"])
    [key] = [entry.key for entry in source.entries if entry.text == text]
    found = check_line(Subject(text, translation, "en", "de", source.markup_of(key)))
    assert any(one.severity == "error" for one in found) == is_faulty, found
