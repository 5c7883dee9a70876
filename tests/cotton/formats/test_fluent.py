import pytest

from cotton.errors import InputError
from cotton.formats import read

SOURCE = """## Shop

-brand = Harbour
    .gender = neuter
# Shown at the till.
coins =
    { $n ->
        [one] A coin
       *[other] { $n } coins
    }
buy = Buy
    .hint = Costs {$n}
"""


def document():
    return read(SOURCE.encode(), "en-US/shop.ftl")


def test_entries():
    brand, coins, buy, hint = document().entries
    assert [entry.key for entry in (brand, buy, hint)] == ["-brand", "buy", "buy.hint"]
    assert coins.text == "{ $n ->\n    [one] A coin\n   *[other] { $n } coins\n}"
    assert (coins.note, coins.scene, hint.row) == ("Shown at the till.", "Shop", 12)


def test_untranslated_parts_are_left_out():
    export = document().render({"de": {"-brand": "Hafen", "buy.hint": "Kostet\n{$n}"}}).decode()
    assert export.startswith("## Shop\n\n-brand = Hafen\n    .gender = neuter\nbuy =\n")
    assert export.endswith("buy =\n    .hint =\n        Kostet\n        {$n}\n")


def test_what_a_translation_cannot_do_without_is_the_sources():
    source = read(b"-a = A\nb = B\nc = { b }\nd = { c }\n  .hint = H\ne = E\n", "en.ftl")
    export = source.render({"de": {entry.key: None for entry in source.entries} | {"d.hint": "Tipp"}})
    assert export == b"-a = A\nb = B\nc = { b }\nd = { c }\n  .hint = Tipp\n"


def test_the_export_follows_the_source_and_keeps_the_locales_terms():
    base = b"-own = Eigen\n\ngone = Weg\n# ours\nbuy   =   Kaufen\n  .old = Alt"
    export = document().render({"de": {"buy.hint": "Teuer"}}, base)
    assert export == b"-own = Eigen\n\n# ours\nbuy   =   Kaufen\n    .hint = Teuer"


@pytest.mark.parametrize("text", ["{ $n", "a }", "a\n.b = c", "a\n[b]", " a", "{ $n ->\n [one] a\n}"])
def test_a_text_that_would_break_the_file_is_refused(text):
    with pytest.raises(InputError, match="'buy' cannot be written"):
        document().render({"de": {"buy": text}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a = b\nc = { $n\n", "line 2"),
        ("a = b\nstray words\n", "line 2"),
        ("stray words\n", "line 1"),
        pytest.param("a = " + "{" * 5000, "nested too deeply", id="deep"),
        pytest.param("a = " + "{$n}" * 30_000, "over 100,000 characters", id="long"),
    ],
)
def test_malformed(text, message):
    with pytest.raises(InputError, match=message):
        read(text.encode(), "a.ftl")
