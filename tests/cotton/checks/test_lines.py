"""One table of good and faulty translations for the checks on a single line."""

from dataclasses import replace

import pytest

from cotton.checks import CHECKS, check_line, check_source_script, prose
from cotton.checks.findings import Subject
from cotton.errors import InputError
from cotton.markup import infer

COINS = "{n, plural, one {# coin} other {# coins}}"
FLUENT = "{ $n ->\n    [one] a coin\n   *[other] { $n } coins\n}"
YARN = '[plural value={0} one="% coin" other="% coins" /]'
UNREAL = "{N} {N}|plural(one=coin,other=coins)"
DOOR = "{on, select, true {open} other {shut}}"


def subject(source, translation, locale="de", markup=None, **more):
    return Subject(source, translation, "en-US", locale, markup or infer([source]), **more)


def found(line, severity="error"):
    return {finding.check for finding in check_line(line) if finding.severity == severity}


GOOD = [
    ("{a} hits {b}", "{b} wird von {a} getroffen", "de", None),
    ("%s has %d", "%2$d hat %1$s", "de", None),
    ("%d%% more", "%d %% mehr", "de", None),
    ("5% damage", "5% de dégâts", "fr", "printf"),
    ("50% chance", "50%ige Chance", "de", "printf"),
    ("50% more", "%50 daha fazla", "tr", "printf"),
    ("%A, %B %d", "%Y年%m月%d日", "ja", "printf"),
    ("%s of %s", "%2$s: %s", "de", "java"),
    ("{0,choice,1#one egg|1<{0} eggs}", "{0,choice,1#ein Ei|1<{0} Eier}", "de", None),
    ("Press {0}", "Appuie sur l'{0}", "fr", "braces"),
    ("{{name}} ran", "{{ name }}[[가]] 달렸다", "ko", None),
    ("[sighs] Fine.", "[seufzt] Gut.", "de", "bbcode"),
    ("Type <Your Name>", "Tippe <Dein Name>", "de", "unity"),
    ("<size=150%>Big", "<size=150%>Groß", "de", None),
    ("<#ff0000>Red</color> <3", "<#ff0000>Rot</color> <3", "de", None),
    ("<b>a</b> <i>b</i>", "<i>y</i> <b>x</b>", "de", None),
    ('<a title="Home">Go</a>', '<a title="Start">Los</a>', "de", None),
    ("<span color='red'>Run</span>", '<span color="red">Lauf</span> &amp; flieh', "de", None),
    ("$hero|s sword", "Das Schwert von $hero.", "de", None),
    ("<ref>dst='map' text='Map'</ref>", "<ref>dst='map' text='Karte'</ref>", "de", "wesnoth"),
    ("{#menu}Start {b}[name]{/b}", "Los, {b}[name!u]{/b} [[x]", "de", None),
    ("Kanji", "{rb}漢字{/rb}{rt}かんじ{/rt}", "ja", "renpy"),
    (COINS, "{n, plural, one {eine Münze} other {# Münzen}}", "de", None),
    (COINS, "{n, plural, =1 {eine Münze} other {{n} Münzen}}", "de", None),
    (COINS, "{n, plural, one {# pièce} other {# pièces}}", "fr", None),
    (COINS, "{n, plural, one {# moneta} few {# monety} many {# monet} other {# monety}}", "pl", None),
    (COINS, "コイン{n}枚", "ja", None),
    ("{who} has " + COINS, "{n, plural, one {{who} hat #} other {{who} hat #}}", "de", None),
    ("{n} coins", "{n, plural, one {# Münze} other {# Münzen}}", "de", "icu"),
    (DOOR, "{on, select, true {offen} other {zu}}", "de", None),
    (FLUENT, "{$n ->\n [one] {$n} монета\n [few] {$n} монеты\n *[many] {$n} монет\n}", "ru", "fluent"),
    ('{ -game } { $n }{""}', '{ -game(case: "gen") } { NUMBER($n) }', "de", "fluent"),
    ("{n:plural:coin|{} coins}", "{n:plural:{} монета|{} монеты|{} монет}", "ru", None),
    (UNREAL, '{N} {N}|plural(one=Münze,other="Münzen, viele")', "de", None),
    ("{X} left", "{X}|hpp(은,는) 떠났다", "ko", "unreal"),
    ("<Bold>Go</>", "<Bold>Los</>", "de", None),
    ("Ann: " + YARN, 'Ann: [plural value={0} one="% Münze" other="% Münzen"/]', "de", None),
    (r"\C[2]\N[1]\C[0] won\.", r"\c[2]\N[1]\C[0] siegt\.", "de", None),
    ('<g id="1">Hi</g> <x id="2"/>', '<x id="2"/> <g id="1">Hallo</g> & <3', "de", "xliff"),
    ("Hi, @!$h#$b#Well?#$r -1 0 Yes#Sure.", "Hallo, @!$h#$b#Nun?#$r -1 0 Yes#Klar.", "de", None),
    ("@[BLUE]{Rest}@d{16}$Go", "@[BLUE]{Rasten}@d{16}$Los", "de", None),
    ("[sighs] Hi [name]", "[seufzt] Hallo [name]", "de", None),
    ("<size=75%><color=#FF0000>a</color>", "<size=50%><color=#ff0000>x</color>", "de", None),
    ("Yes!$1#$b#Go.", "Ja!$h#$b#Los.", "de", None),
    ("Mira", "Mira", "ru", None),
    ("Hit points", "HP", "ja", None),
    ("Log in with Steam", "Steam でログイン", "ja", None),
    ("Leave this line as it is", "Leave this line as it is", "ja", None),
    ("Hello there", "Zdravo tebi moj prijatelju", "sr", None),
    ("Here is the translation of the runes.", "Hier ist die Übersetzung der Runen.", "de", None),
    ("Sure, here you go.", "Klar, hier bitte.", "de", None),
    ("Hello", "- Bonjour", "fr", None),
    ("Localization: Ann", "Übersetzung: Ann", "de", None),
    ("Localized by", "翻訳：", "ja", None),
    ("Go\n", "Los", "de", None),
    ("Heals 5 HP", "+5 LP (sofort)", "de", None),
]

BAD = [
    ("Hi", " ", "de", None, "empty"),
    ("Hi <player>", "Hallo <spieler>", "de", None, "placeholders"),
    ("Hi <PLAYER>", "Hallo <SPIELER>", "de", None, "placeholders"),
    ("Hi {Player Name}", "Hallo {Spieler Name}", "de", None, "placeholders"),
    ("Go\n", "Los", "de", "gettext", "syntax"),
    ("Go", "\nLos", "de", "gettext", "syntax"),
    ("Five percent", "5% davon", "de", "renpy", "escapes"),
    ("Good morning", "Guten Morgen", "ja", None, "script"),
    ("Yes", "はい", "de", None, "script"),
    ("Hello", "Here's the line in German: Hallo", "de", None, "chatter"),
    ("§aGo", "Los", "de", None, "tags"),
    ("@[BLUE]{Rest}", "@[BLUE]{Rasten", "de", None, "tags"),
    ("<b>a</b>", '<b><link="x">x</link></b>', "de", None, "tags"),
    ("Hi {name}", "Hallo {Name}", "de", None, "placeholders"),
    ("{a} and {a}", "{a} und", "de", None, "placeholders"),
    ("{a}", "{a} {a}", "de", None, "placeholders"),
    ("Hi", "Hallo {name}", "de", None, "placeholders"),
    ("Hi", "Hallo %s", "de", None, "placeholders"),
    ("Hi", "<b>Hallo</b>", "de", None, "tags"),
    ("%d eggs", "%s Eier", "de", None, "placeholders"),
    ("%s has %d", "%d hat %s", "de", None, "placeholders"),
    ("%s of %s", "%2$s: %s", "de", "printf", "placeholders"),
    ("%d%% more", "%d% mehr", "de", None, "escapes"),
    ("It''s {0}", "C'est {0}", "fr", "java", "escapes"),
    ("Use {item}", "Utilise l'{item}", "fr", "icu", "syntax"),
    ("Hi {name}", "Hallo {name}}", "de", None, "syntax"),
    ("Hi {{name}}", "Hallo {name}", "de", None, "placeholders"),
    ("Hi %who%", "Hallo %wer%", "de", None, "placeholders"),
    ("Hi [player_name]", "Hallo [spieler_name]", "de", None, "placeholders"),
    ("<b><i>a</i></b>", "<b><i>x</b></i>", "de", None, "tags"),
    ("<b>a</b>", "</b>x<b>", "de", None, "tags"),
    ("<b>a</b>", "x", "de", None, "tags"),
    ("<wiggle>a</wiggle>", "<wackel>x</wackel>", "de", None, "tags"),
    ("[color=red]a[/color]", "[color=rot]x[/color]", "de", None, "tags"),
    ("<i>a and b</i>", "<i>x & y</i>", "de", "pango", "escapes"),
    ("Tired", "female^Müde", "de", "wesnoth", "syntax"),
    ("$hero won", "$heros Sieg", "de", "wesnoth", "placeholders"),
    ("Go", "[Los", "de", "renpy", "tags"),
    (r"a\nb", r"x\ ny", "de", None, "escapes"),
    (r"a\nb", "x\ny", "de", None, "escapes"),
    ("a\nb", r"x\ny", "de", None, "escapes"),
    ("Hi", "Hal\0lo", "de", None, "escapes"),
    (COINS, "{n, plural, one {# moneta} other {# monet}}", "pl", None, "plurals"),
    (COINS, "{n, plural, eins {# Münze} other {# Münzen}}", "de", None, "plurals"),
    (COINS, "{n, plural, one {# Münze} andere {# Münzen}}", "de", None, "syntax"),
    (COINS, "{n, plural, one {# Münze} other {# Münzen}", "de", None, "syntax"),
    (COINS, "{n, plural, one {# Münze} other {Münzen}}", "de", None, "placeholders"),
    (COINS, "{z, plural, one {# Münze} other {# Münzen}}", "de", None, "placeholders"),
    (COINS, "{n, plural, one {монета} few {# а} many {# б} other {# в}}", "ru", None, "placeholders"),
    (COINS, "{n} монет", "ru", None, "plurals"),
    (COINS, "コイン", "ja", None, "placeholders"),
    ("{who} has " + COINS, "{n, plural, one {{who} hat #} other {#}}", "de", None, "placeholders"),
    (DOOR, "{on, select, wahr {offen} other {zu}}", "de", None, "plurals"),
    (FLUENT, FLUENT.replace("*", " "), "de", "fluent", "syntax"),
    (FLUENT, "{ $n -> [one] eine *[other] { $n } }", "de", "fluent", "syntax"),
    ("a\nb", "x\n[y]", "de", "fluent", "syntax"),
    ("a", "x\n.y = z", "de", "fluent", "syntax"),
    ("a", "x ", "de", "fluent", "syntax"),
    ("{n:plural:coin|coins}", "{n:plural:монета|монеты}", "ru", None, "plurals"),
    (UNREAL, "{N} {N}|plural(one=枚,other=枚)", "ja", None, "plurals"),
    (YARN, "[plural value={0} one=„% Münze“ other=„% Münzen“ /]", "de", None, "tags"),
    ("[wave]Hi[/wave]", "[welle]Hi[/welle]", "de", "yarn", "tags"),
    (r"\V[1] gold", r"\V[2] Gold", "de", None, "placeholders"),
    ('Hi <x id="1"/>', 'Hallo <x id="2"/>', "de", "xliff", "placeholders"),
    ("A#$r -1 0 Yes#Sure.", "A#$r -1 0 Ja#Klar.", "de", None, "tags"),
    ("Good morning, friend", "Guten Morgen, mein Freund", "ja", None, "script"),
    ("Good morning", "Доброе утро", "de", None, "script"),
    ("Good morning", "おはようございます", "zh-Hans", None, "script"),
    ("Good morning", "早上好我的朋友", "ko", None, "script"),
    ("Hello", "Here is the translation: Hallo", "de", None, "chatter"),
    ("Hello", "Sure! Here's the German translation:\n\nHallo", "de", None, "chatter"),
    ("Hello", "Hier ist die Übersetzung: Hallo", "de", None, "chatter"),
    ("Hello", "翻訳：こんにちは", "ja", None, "chatter"),
    ("Hello", "Hallo (Note: I translated this informally.)", "de", None, "chatter"),
    ("Hello", "I'm sorry, but I can't help with that.", "de", None, "chatter"),
    ("Hello", "```\nHallo\n```", "de", None, "chatter"),
    ("Hello", '=HYPERLINK("x")', "de", None, "formula"),
    ("- Hello", "-2+3+cmd|' /C calc'!A0", "de", None, "formula"),
    ("Hello", "@SUM(A1:A2)", "de", None, "formula"),
]

# Faults that shipped in real games, with invented texts.
SHIPPED = [
    ("<span color='red'>Run</span>", "<span color=’red’>Corri</span>", "it", None, "tags"),
    ("Team $team_no wins", "Drużyna $nr_drużyny wygrywa", "pl", None, "placeholders"),
    ("Team $team_no wins", "Drużyna $team_no wygrywa %d", "pl", None, "placeholders"),
    ("Only 5%% pass.", "Hanya 5% tamat.", "id", None, "escapes"),
    ("Only 5%% pass.", "Hanya 5% tamat.", "id", "renpy", "escapes"),
    ("Wait...{w}now!", "等等……{ w }现在！", "zh-Hans", None, "tags"),
]


@pytest.mark.parametrize(("source", "translation", "locale", "markup"), GOOD)
def test_a_sound_translation_has_no_error(source, translation, locale, markup):
    assert found(subject(source, translation, locale, markup)) == set()


@pytest.mark.parametrize(("source", "translation", "locale", "markup", "check"), BAD + SHIPPED)
def test_a_fault_is_an_error_with_a_span_and_can_be_waived(source, translation, locale, markup, check):
    line = subject(source, translation, locale, markup)
    assert check in found(line)
    for finding in check_line(line):
        assert finding.check in CHECKS
        assert 0 <= finding.start < finding.end <= len(getattr(line, finding.side))
    assert check not in found(replace(line, waived=(check,)))


@pytest.mark.parametrize(
    ("source", "translation", "check"),
    [
        ("Open the gate", "Open the gate", "copied"),
        ("Pay 250 gold", "Zahle 520 Gold", "numbers"),
        ("Name: ", "Titel:", "whitespace"),
        ("<b>Go</b> now", "<b>Geh</b> <i>jetzt</i>", "tags"),
        ("A _rare_ find", "Ein _seltener Fund", "tags"),
        (r"a\nb", "x y", "escapes"),
    ],
)
def test_a_doubt_is_only_a_warning(source, translation, check):
    line = subject(source, translation)
    assert (found(line), found(line, "warning")) == (set(), {check})


@pytest.mark.parametrize(("translation", "locale"), [("1.000,5 Gold", "de"), ("１０００.５ゴールド", "ja")])
def test_a_number_may_be_written_the_locales_way(translation, locale):
    assert check_line(subject("1,000.5 coins", translation, locale)) == []


def test_a_message_names_what_to_restore():
    (finding,) = check_line(subject("Hi {name}!", "Hallo!"))
    assert (finding.side, finding.start, finding.end) == ("source", 3, 9)
    assert "`{name}` is missing" in finding.message


@pytest.mark.parametrize(
    ("translation", "length"),
    [
        ("Geschwindigkeitsbegrenzung", 26),
        ("<b>Tempo</b>{n}", 5),
        ("速度制限", 8),
        ("Cafe\u0301", 4),
        ("👨‍👩‍👧 ok", 5),
        ("a &amp; b", 5),
        ("{n, plural, one {ab} other {abcd}}", 4),
    ],
)
def test_length_is_what_the_player_sees(translation, length):
    line = subject("Speed limit", translation, markup="icu+unity")
    assert "max_length" not in found(replace(line, max_length=length))
    assert "max_length" in found(replace(line, max_length=length - 1))


def test_every_kind_of_break_counts_as_a_line():
    line = subject("a<br>b\nc", "x<br>y\nz")
    assert found(replace(line, max_lines=3)) == set()
    assert found(replace(line, max_lines=2)) == {"max_lines"}


@pytest.mark.parametrize(
    ("source", "sibling", "translation", "locale", "category", "errors"),
    [
        ("%d egg", "%d eggs", "Ein Ei", "de", "one", set()),
        ("One egg", "%d eggs", "%d Ei", "de", "one", set()),
        ("One egg", "%d eggs", "Одно яйцо", "ru", "one", {"placeholders"}),
        ("%d eggs", "One egg", "Eier", "de", "other", {"placeholders"}),
        ("{who}: {count} egg", "{who}: {count} eggs", "Ein Ei", "de", "one", {"placeholders"}),
        ("{eggs} egg", "{eggs} eggs", "Ein Ei", "de", "one", set()),
        ("{eggs} eggs", "An egg", "яйца", "ru", "few", {"placeholders"}),
        ("%d eggs", "%d egg", "بيضتان", "ar", "two", set()),
    ],
)
def test_a_plural_form_shows_its_number_unless_it_has_just_one(
    source, sibling, translation, locale, category, errors
):
    line = subject(source, translation, locale, "printf+braces", plural=category, sibling=sibling)
    assert found(line) == errors


def test_a_users_pattern_is_a_placeholder():
    line = subject("Press FA{jump}", "Drücke FA{Sprung}", markup="plain", patterns=(r"FA\{\w+\}",))
    assert found(line) == {"placeholders"}
    assert found(replace(line, translation="FA{jump} drücken")) == set()


def test_a_check_that_cannot_run_is_an_error(monkeypatch):
    assert found(subject("Hi", "Hallo", markup="nonsense")) == {"unchecked"}
    assert found(subject("Hi", "Hallo", patterns=("(",))) == {"unchecked"}
    monkeypatch.setattr(prose, "_FORMULA", None)
    assert found(subject("Hi", "Hallo")) == {"unchecked"}


def test_a_source_in_another_script_is_refused():
    with pytest.raises(InputError, match="--from ko"):
        check_source_script(["게임 시작", "설정", "OK"], "en-US", "ui.json")
    with pytest.raises(InputError, match="--from en"):
        check_source_script(["Open the old gate", "Run for your life"], "ja", "ui.json")
    check_source_script(["Start", "Options", "Quit", "日本語", "Русский"], "en-US", "ui.json")
    check_source_script(["ゲーム開始", "HP", "icon.png"], "ja", "ui.json")
