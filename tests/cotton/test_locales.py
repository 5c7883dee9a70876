import pytest

from cotton import locales
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import locale_of, read


@pytest.mark.parametrize(
    ("label", "locale"),
    [
        ("pt_BR", "pt-BR"),
        ("zh-hant", "zh-Hant"),
        ("ko-kr", "ko-KR"),
        ("SChinese", "zh-Hans"),
        ("German", "de"),
        ("German(de)", "de"),
        ("Chinese (Traditional)(zh-TW)", "zh-TW"),
        ("Traditional Chinese", "zh-Hant"),
        ("Portuguese (Brazil)", "pt-BR"),
        ("sr@latin", "sr-Latn"),
        ("es-419", "es-419"),
        ("日本語", "ja"),
    ],
)
def test_labels(label, locale):
    assert locales.normalize(label) == locales.recognize(label) == locale


@pytest.mark.parametrize("label", ["", "xx", "de-XY", "klingonese", "../de", "de/fr"])
def test_unknown_labels_are_refused(label):
    with pytest.raises(InputError, match="unknown locale"):
        locales.normalize(label)


@pytest.mark.parametrize("label", ["vo", "sms", "text", "11", "Comment(de)", "new_game"])
def test_ordinary_headers_are_no_locales(label):
    assert locales.recognize(label) is None


def test_what_cldr_knows():
    assert locales.plural_categories("pl") == ("one", "few", "many", "other")
    assert locales.plural_categories("zh-Hant") == ("other",)
    assert locales.language_name("pt-BR") == "Portuguese (Brazil)"
    assert locales.scripts("ja") == ("Hani", "Hira", "Kana")
    assert (locales.scripts("sr"), locales.scripts("sr-Latn")) == (("Cyrl",), ("Latn",))
    assert [locales.is_rtl(locale) for locale in ("ar", "he", "fa", "de")] == [True, True, True, False]


def test_closest_joins_spellings_but_not_regions():
    assert locales.closest("de", ["fr", "de-DE"]) == "de-DE"
    assert locales.closest("zh-Hant", ["zh", "zh-TW"]) == "zh-TW"
    assert locales.closest("en-GB", ["en"]) is None
    assert locales.closest("pt-BR", ["pt"]) is None


@pytest.mark.parametrize(
    ("name", "destination", "beside"),
    [
        ("i18n/en/ui/menu.json", "pt-BR/ui/menu.json", "i18n/pt-BR/ui/menu.json"),
        ("lang/en_US.json", "pt_BR.json", "lang/pt_BR.json"),
        ("en-us/menu.ftl", "pt-br/menu.ftl", "pt-br/menu.ftl"),
        ("i18n/default.json", "pt-BR.json", "i18n/pt-BR.json"),
        ("take_it.json", "pt-BR/take_it.json", "pt-BR/take_it.json"),
        ("l10n/app_en.arb", "app_pt_BR.arb", "l10n/app_pt_BR.arb"),
        ("a/items.properties", "items_pt_BR.properties", "a/items_pt_BR.properties"),
        ("po/game.pot", "pt_BR.po", "po/pt_BR.po"),
        ("l/fr/LC_MESSAGES/g.po", "pt_BR/LC_MESSAGES/g.po", "l/pt_BR/LC_MESSAGES/g.po"),
    ],
)
def test_destinations_follow_the_engine(name, destination, beside):
    document = read(b"", name)
    assert (document.destination("pt-BR"), document.beside("pt-BR")) == (destination, beside)


def test_a_project_names_its_own_locales():
    options = ReadOptions(locale_names={"zh-Hans": "mandarin"})
    assert read(b"", "en.json", options).destination("zh-Hans") == "mandarin.json"
    assert locale_of(b"", "mandarin.json", options) == "zh-Hans"


@pytest.mark.parametrize(
    ("name", "data", "locale"),
    [
        ("de.json", "{}", "de"),
        ("values_it.properties", "", "it"),
        ("ko-kr/Mail.json", "{}", "ko-KR"),
        ("de/french.json", "{}", "de"),
        ("a.json", '{"localeCode": "ja", "messages": {}}', "ja"),
        ("de.po", 'msgid ""\nmsgstr "Language: pt_BR\\n"\n', "pt-BR"),
        ("a.rpy", 'translate schinese strings:\n  old "a"\n  new "b"\n', "zh-Hans"),
        ("menu.json", "{}", None),
        ("all.csv", "key,text,de,fr\na,b,c,d\n", None),
    ],
)
def test_a_translation_tells_its_locale(name, data, locale):
    assert locale_of(data.encode(), name) == locale
