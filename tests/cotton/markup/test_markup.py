"""Inference, tokenizing and pseudo text."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cotton import formats
from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.engine.pseudo import looks_pseudo, pseudo
from cotton.errors import InputError
from cotton.guidance.terms import Term
from cotton.markup import describe, infer, profile, tokenize
from cotton.markup.profiles import SYNTAXES

PIECES = [
    *"{}[]<>%$#@\\|^'\"&=/ \n",
    *("word", "剣", "5", "{name}", "{{n}}", "%s", "%1$d", "%%", "<b>", "</b>", "[b]", "[/b]", "{b}", "{/b}"),
    *("{w}", "[who]", "$hero|", r"\V[1]", r"\n", "&amp;", '<x id="1"/>', "{ $n }", "#$b#", "@d{16}"),
    "{n, plural, one {# egg} other {# eggs}}",
    "{n:plural:egg|{} eggs}",
    "{N}|plural(one=egg,other=eggs)",
    '[plural value={0} one="% egg" other="% eggs" /]',
    "{ $n ->\n [one] egg\n *[other] eggs\n}",
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def errors(source, translation, markup, **more):
    findings = check_line(Subject(source, translation, "en", "de", markup, **more))
    return {finding.check for finding in findings if finding.severity == "error"}


@pytest.mark.parametrize(
    ("lines", "hint", "markup"),
    [
        (["Hi {name}", "%d coins", "<b>Run</b>"], None, "braces+printf+unity"),
        (["[sighs] It costs $5, 25% more.", "<Your Name>", "50%off"], None, "plain"),
        (["Hi {{name}}"], None, "i18next"),
        (["{on, select, true {open} other {}}", "{name}"], None, "icu"),
        (["{b}Hi{/b} [name]"], None, "renpy"),
        (["$unit.name <i>falls</i>"], None, "wesnoth"),
        (["{n:plural:coin|coins}"], "unity", "smart+unity"),
        (["{ $n } <b>coins</b>"], "fluent", "fluent+unity"),
        (["Hi {0}"], "bbcode", "braces+bbcode"),
        (['<g id="1">Hi</g>'], "xliff", "xliff"),
    ],
)
def test_the_profile_is_inferred_from_a_few_lines(lines, hint, markup):
    assert infer(lines, hint) == markup


@pytest.mark.parametrize(
    ("markup", "text", "marked"),
    [
        ("renpy", "[name] {i}x{/i}", ["[name]", "{i}", "{/i}"]),
        ("plain", "[name] {i}x{/i}", []),
        ("printf", "5% damage to %s", ["%s"]),
        ("icu", "{on, select, true {open} other {}}", ["{on, select, true {", "} other {", "}}"]),
        ("wesnoth", "$list[0].name. $a|b", ["$list[0].name", "$a|"]),
    ],
)
def test_a_profile_decides_what_is_markup(markup, text, marked):
    assert [text[token.start : token.end] for token in tokenize(text, profile(markup))] == marked


def test_an_unknown_profile_or_a_bad_pattern_is_refused():
    with pytest.raises(InputError, match="renpy"):
        profile("renpi")
    with pytest.raises(InputError, match="lookaround"):
        profile("plain", ["(?<=a)b"])


def test_a_pattern_that_would_backtrack_finishes():
    assert tokenize("a" * 5000, profile("plain", ["(a+)+b"])) == ()


def test_deep_nesting_is_a_finding():
    text = "{a, select, other {" * 500 + "}}" * 500
    assert "syntax" in errors("{a}", text, "icu")


def test_the_model_is_told_each_part_of_a_profile():
    assert "%2$d" in describe("printf+icu")
    assert "CLDR" in describe("printf+icu")


@seeded
@given(texts)
def test_tokens_are_in_order_and_a_line_keeps_its_own_markup(text):
    for markup in SYNTAXES:
        at = 0
        for token in tokenize(text, profile(markup)):
            assert at <= token.start < token.end <= len(text)
            at = token.end
        assert errors(text, text, markup) <= {"syntax", "plurals"}


@seeded
@given(texts)
@example("#%s")
def test_pseudo_text_passes_wherever_the_source_does(text):
    for markup in SYNTAXES:
        for source in ink_segments(text) if markup == "ink" else [text]:
            if not errors(source, source, markup, pseudo=True):
                assert errors(source, pseudo(source, markup), markup, pseudo=True) == set(), markup


def ink_segments(text):
    """Ink's reader refuses a line that does not compile, such as `{`, so no check ever gets one."""
    try:
        return [entry.text for entry in formats.read(text.encode(), "story.ink").entries]
    except InputError:
        return []


@pytest.mark.parametrize("source", ["Welcome to Cotton, {name}!", "{name}、Cottonへようこそ"])
def test_pseudo_text_is_longer_and_keeps_markup_and_names(source):
    terms = (Term("Cotton", kind="keep"),)
    text = pseudo(source, "braces", (), terms)
    assert "Cotton" in text
    assert "{name}" in text
    assert "Welcome" not in text
    assert len(text) > len(source)
    assert looks_pseudo(text)
    assert not looks_pseudo(source)
    assert errors(source, text, "braces", terms=terms, pseudo=True) == set()


def test_pseudo_text_changes_branches_but_not_a_yarn_speaker():
    text = pseudo('Ann: [plural value={0} one="egg" other="eggs" /]', "yarn")
    assert text.startswith('Ann: ⟦[plural value={0} one="éĝĝ"')
