"""What is learned as a game's own markup, and what stays prose."""

import random
import tomllib

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.engine.pseudo import pseudo
from cotton.markup import infer, profile, tokenize
from cotton.markup.learning import learn, patterns_line, unexplained
from cotton.markup.profiles import as_learned

FRAMES = ("Give {} to the smith.", "I saw {} by the well.", "Is {} still here?")


def lines(*tokens):
    return [frame.format(tokens[n % len(tokens)]) for n, frame in enumerate(FRAMES)]


def patterns(texts, translations=None):
    prose = unexplained(texts, profile(infer(texts)))
    return [shape.pattern for shape in learn(prose, lambda text: (translations or {}).get(text, ()))]


def findings(source, translation, patterns, markup="plain"):
    subject = Subject(source, translation, "en-US", "de", markup, tuple(patterns))
    return {(finding.check, finding.severity) for finding in check_line(subject)}


@pytest.mark.parametrize(
    "tokens",
    [
        ("$(item)", "$(l:pots/glaze)", "$()"),
        ("!D!", "!B!"),
        ("#NAME#", "#TOWN#"),
        ("#hero#", "#town#"),
        ("&a", "&6", "&r"),
        ("&#ff8800", "&#00ffcc"),
        ("|cffff8800",),
        ("^1", "^7"),
        ("~r~", "~s~"),
        ("~INPUT_JUMP~",),
        ("/home", "/trade", "/mute"),
        ("@player", "@town"),
        (":name", ":count"),
        (":coin:", ":gem:"),
        ("£gold£", "£iron£"),
        ("%v", "%w"),
        ("<rudeword>", "<petname>"),
        ("<<bard>>", "<<town>>"),
        ("[[town:2]]",),
        ("[goods]", "[town]"),
        ("@@HERO@@",),
        ("__hero_name__",),
        ("@icon(gem)", "@key(jump)"),
        ("PLAYER_NAME",),
        (r"\wait<30>", r"\face<sad>"),
    ],
    ids=" ".join,
)
def test_a_recurring_shape_is_a_warning_when_lost_and_an_error_once_its_pattern_is_set(tokens):
    texts = lines(*tokens)
    learned = patterns(texts)
    assert len(learned) == 1
    offered = tomllib.loads(patterns_line(learned))["patterns"]
    for n, text in enumerate(texts):
        token = tokens[n % len(tokens)]
        assert [one.name for one in tokenize(text, profile("plain", offered))] == [token]
        assert token in pseudo(text, "plain", map(as_learned, learned))
        assert not findings(text, f"Hol {token} her.", map(as_learned, learned))
        assert ("tags", "warning") in findings(text, "Hol es her.", map(as_learned, learned))
        assert ("placeholders", "error") in findings(text, "Hol es her.", offered)


@pytest.mark.parametrize(
    "texts",
    [
        lines("walk/run", "and/or", "km/h"),
        lines("#1", "#2", "#3"),
        lines("$5", "~10", "50%"),
        lines("R&D", "Q&A", "AT&T"),
        lines("*really*", "_very_", "**so**"),
        lines("(maybe)", "(or not)", "((well))"),
        lines("[sighs]", "[laughs]"),
        lines("<Your Name>", "<Name of Town>"),
        lines("HP", "XP"),
        lines("ann@example.org", "https://example.org/help/start"),
        lines("12:30:45", "A:B:C"),
        lines("{0}/min", "{1}/sec"),
        ["[Attack] Draw a sword.", "[Attack] Charge.", "[Lie] I was home.", "[music] Hello."],
        ["<empty>", "<none>", "<unknown>"],
        ["NO!STOP!NOW!", "WAIT!GO!RUN!", "YES. THE END IS NEAR", "NO. THE GATE IS SHUT", "SO. THE KING LIES"],
        ["MENU_START", "MENU_QUIT", "MENU_LOAD"],
        ["Only #NAME# once.", "Hello."],
    ],
    ids=lambda texts: texts[0],
)
def test_prose_is_not_learned(texts):
    assert patterns(texts) == []


def test_a_bare_word_between_sentences_is_markup():
    assert patterns([f"Gain {n} HP. NL Draw a card." for n in range(3)]) == [r"\bNL\b"]


def test_tokens_are_listed_where_a_general_pattern_would_take_in_prose():
    assert patterns([*lines("[goods]", "[town]"), "[sighs] Fine."]) == [r"\[(?:goods|town)\]"]


def translated(texts, change, *locales):
    return {text: [(locale, "Ja, " + change(text)) for locale in locales] for text in texts}


def test_translations_show_that_a_doubtful_shape_is_markup():
    texts = lines("[Bard]", "[Town]")
    assert patterns(texts) == []
    assert patterns(texts, translated(texts, str, "de", "fr")) == [r"\[\w+\]"]


def test_translations_show_that_a_likely_shape_is_prose():
    texts = lines("<something>", "<someone>")
    assert patterns(texts) and not patterns(texts, translated(texts, str.upper, "de"))


def test_one_locale_that_ruins_sure_markup_does_not_excuse_itself():
    texts = lines("$(item)")
    assert patterns(texts, translated(texts, str.upper, "de")) == [r"\$\([a-z]+\)"]
    assert patterns(texts, translated(texts, str.upper, "de", "fr")) == []


def test_invented_markup_is_a_warning():
    assert findings("Hit !D!.", "Triff !D! !B!.", [as_learned("![A-Z]+!")]) == {("tags", "warning")}


def test_a_learned_shape_never_weakens_an_error():
    learned = [as_learned(r"%[a-z]\b")]
    assert ("placeholders", "error") in findings("%v has %d", "%v hat viel", learned, "printf")
    assert ("placeholders", "error") in findings("%v wins", "%v schlägt %s", learned)


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_patterns_that_compile_and_find_their_examples(seed):
    chance = random.Random(seed)
    pieces = [*"$#@%&!~^*|\\=+£§/:_<>[]{}() .'\"-", "a", "B", "name", "KEY", "a_b", "1", "é", "ff8800"]
    texts = ["".join(chance.choices(pieces, k=chance.randint(2, 9))) for _ in range(3_000)]
    shapes = learn(unexplained(texts, profile("plain")))
    assert shapes
    for shape in shapes:
        found = profile("plain", tomllib.loads(patterns_line([shape.pattern]))["patterns"]).patterns[0]
        assert found.search(shape.examples[0]) or "(?:" in shape.pattern


def test_the_offered_line_holds_any_pattern():
    offered = tomllib.loads(patterns_line([r"<a b='\w+'>"]))["patterns"]
    assert [token.name for token in tokenize("x <a b='c'>", profile("plain", offered))] == ["<a b='c'>"]
