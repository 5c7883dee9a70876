import pytest

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import locale_of, read

NAME = "localisation/english/trade_l_english.yml"
SOURCE = (
    "\ufeffl_english:\r\n"
    " # Shown at the gate\r\n"
    ' toll:0 "$TOWN$ asks §Y$SUM$§!."\r\n'
    ' # old:0 "Gone"\r\n'
    ' motto: "They say "pay #1 first"" # of "the guild"\r\n'
    ' blank:1 ""\r\n'
).encode()


def test_a_text_runs_to_the_last_quote_before_a_comment():
    assert [(one.key, one.text, one.note) for one in read(SOURCE, NAME).entries] == [
        ("toll", "$TOWN$ asks §Y$SUM$§!.", "Shown at the gate"),
        ("motto", 'They say "pay #1 first"', 'of "the guild"'),
    ]


def test_an_export_has_its_own_header_a_mark_and_every_key():
    export = read(SOURCE[3:], NAME).render({"pt-BR": {"toll": "$TOWN$ pede §Y$SUM$§!."}})
    assert export == SOURCE.replace(b"english", b"braz_por").replace(b"asks", b"pede")


@pytest.mark.parametrize(
    ("name", "locale", "path"),
    [
        (NAME, "de", "localisation/german/trade_l_german.yml"),
        (NAME, "zh-Hans", "localisation/simp_chinese/trade_l_simp_chinese.yml"),
        (NAME, "es-419", "localisation/spanish/trade_l_spanish.yml"),
        ("localization/replace/a_l_english.yml", "ja", "localization/replace/a_l_japanese.yml"),
        ("localization/english/x/a_l_english.yml", "ko", "localization/korean/x/a_l_korean.yml"),
    ],
)
def test_where_a_language_goes(name, locale, path):
    assert read(SOURCE, name).beside(locale) == path


def test_a_game_may_name_a_language_itself():
    document = read(SOURCE, NAME, ReadOptions(locale_names={"uk": "russian"}))
    assert document.beside("uk") == "localisation/russian/trade_l_russian.yml"


def test_a_translation_says_its_locale():
    assert locale_of(b'l_braz_por:\n a:0 "x"\n', "a_l_braz_por.yml") == "pt-BR"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[3:],
        lambda data: data.replace(b"l_german", b"l_english"),
        lambda data: data + b' stray:0 "no end\r\n',
    ],
)
def test_what_the_game_would_not_load_differs_from_the_source(damage):
    document = read(SOURCE, NAME)
    export, name = document.render({"de": {"toll": "Zoll"}}), document.beside("de")
    assert document.structure(["de"], export, name) == document.structure(["de"])
    assert document.structure(["de"], damage(export), name) != document.structure(["de"])


def test_a_source_line_that_is_no_string_is_named():
    with pytest.raises(InputError, match="line 7: the line is neither"):
        read(SOURCE + b' open:0 "no end\r\n', NAME)


def test_a_real_line_break_is_refused():
    with pytest.raises(InputError, match=r"'toll' cannot be written: a line break"):
        read(SOURCE, NAME).render({"de": {"toll": "a\nb"}})
