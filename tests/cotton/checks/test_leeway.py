"""Where a change of markup or of a sign is an error, where a warning, and where nothing."""

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.markup import infer

ERROR, WARNING, FINE = "error", "warning", None
LINK = "[url=https://{}]Help[/url]"
EVENT = 'none/1 2/pause 500/speak Orla "Hi.$h"/end'


@pytest.mark.parametrize(
    ("source", "translation", "markup", "worst"),
    [
        ("Type <Name> here", "Tippe <Dein Name> ein", None, WARNING),
        ("Type <Name> here", "Tippe etwas ein", None, ERROR),
        ("Type <Name> here", "Tippe <name> ein", None, ERROR),
        ("Hello <player>", "Hallo <Spieler>", None, ERROR),
        ("<b>Hello</b> <Name>", "<b>Hallo</b> <Wert>", None, ERROR),
        ("Use /ban add <player> [count]", "Nimm /ban add <Name> [Anzahl]", None, WARNING),
        ("Use /zoom <size>", "Nimm /zoom <Größe>", None, WARNING),
        ("Use /gift <player> <amount>", "Nimm /gift <Spieler>", None, ERROR),
        ("$LEVEL DESIGN", "$LEVELGESTALTUNG", "dollar", WARNING),
        ("$LEVEL DESIGN", "LEVELGESTALTUNG", "dollar", ERROR),
        ("$NAME wins", "$WERT gewinnt", "dollar", ERROR),
        (LINK.format("www.example.org/a"), "Zur " + LINK.format("de.example.org/a"), None, WARNING),
        (LINK.format("example.org/a"), "Zur " + LINK.format("example.org/de-DE/a"), None, WARNING),
        (LINK.format("example.org/a?hl=en"), "Zur " + LINK.format("example.org/a?hl=de"), None, WARNING),
        (LINK.format("example.org/en/help"), "Zur " + LINK.format("example.org/de/hilfe"), None, ERROR),
        (LINK.format("example.org/a"), "Zur " + LINK.format("example.de/a"), None, ERROR),
        ("Run now", "<b>Lauf</b> jetzt", "unity", ERROR),
        ("Run now", "<b>Lauf</b> jetzt", "unity+restyle", WARNING),
        ("Run now", "<b>Lauf jetzt", "unity+restyle", ERROR),
        ("<b>Run</b> now", "Lauf jetzt", "unity+restyle", ERROR),
        ("Files", "<nobr>Alle Dateien", "unity", WARNING),
        ("Files", "<nobr>Alle Dateien", "plain", FINE),
        ("<nobr>5 m</nobr> away", "<nobr>5 m entfernt", "unity", ERROR),
        ("{ $v ->\n [yes] an\n *[no] a\n} { $x }", "ein { $x }", "fluent", WARNING),
        ("{ $v ->\n [yes] an { $v }\n *[no] a\n} box", "eine Kiste", "fluent", ERROR),
        ("War with [From.GetName]", "Krieg mit [From.DEGetDat]", "paradox", WARNING),
        ("War with [From.GetName]", "Krieg mit [Root.GetName]", "paradox", ERROR),
        ("War with [From.GetName]", "Krieg mit [From.HoleName]", "paradox", ERROR),
        ("Too late!$3", "Zu spät!$s", "stardew", WARNING),
        ("Too late!$3", "Zu spät!", "stardew", ERROR),
        ("15% more", "15 Prozent mehr", None, FINE),
        ("15% more", "%15 mehr", None, FINE),
        ("%d%% more", "%d mehr", None, WARNING),
        ("Speed +{n}", "Tempo -{n}", None, WARNING),
        ("Speed +5, luck -5", "Tempo +5, Glück +5", None, WARNING),
        ("Speed +5", "Tempo + 5", None, FINE),
        ("Hits 10-20 times, as T-34 does", "Trifft 10 bis 20 Mal, wie T34", None, FINE),
        ("It's here", "Da ist&#39;s", "plain", WARNING),
        ("Salt and pepper", "Salz &amp; Pfeffer", "unity", FINE),
        ("&Open file", "Datei ö&ffnen", "mnemonics", FINE),
        ("&Open file", "Datei öffnen", "mnemonics", WARNING),
        ("%s has %d", "%1$s hat %2$d", "lua", ERROR),
        ("%s has %d", "%1$s hat %2$d", "printf", FINE),
        ("Gold of {0}", "D'r Schatz von {0}", "messageformat", ERROR),
        ("Gold of {0}", "Der 'Schatz' von {0}", "messageformat", WARNING),
        ("Gold of {0}", "D''r Schatz von {0}", "messageformat", FINE),
        ("%Everyone sleeps.", "%Alle schlafen.", "stardew+printf", FINE),
        ("%Everyone sleeps.", "Alle schlafen.", "stardew", ERROR),
        ("Go north/south, @", "Geh nach Nord/Süd, @", "stardew", FINE),
        (EVENT, EVENT.replace("Hi", "Tag"), None, FINE),
        (EVENT, EVENT.replace("Hi", "Tag").replace("/end", "/Ende"), None, ERROR),
        ("Hi [b]{hero}[/b]", "Hallo [b]{Held}[/b]", None, ERROR),
    ],
)
def test_the_worst_finding(source, translation, markup, worst):
    findings = check_line(Subject(source, translation, "en-US", "de", markup or infer([source])))
    assert (findings[0].severity if findings else None) == worst


@pytest.mark.parametrize(
    ("texts", "markup"),
    [
        (["&New game", "E&xit", "Sound & music"], "mnemonics"),
        (["&aGreen&r grass", "&cRed", "&6Gold"], "plain"),
        (["R&D", "Q&A", "Fish &amp; chips"], "plain"),
        (["$CODE", "$LEVEL DESIGN"], "plain"),
        (["$NAME WINS", "$NAME LOSES"], "dollar"),
    ],
)
def test_a_profile_is_inferred_from_how_a_sign_is_used(texts, markup):
    assert infer(texts) == markup
