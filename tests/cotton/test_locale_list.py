import pytest

from cotton import locale_list
from cotton.locales import normalize


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Brazilian Portuguese", "pt-BR"),
        ("braz", "pt-BR"),
        ("ger", "de"),
        ("de_at", "de-AT"),
        ("日本語", "ja"),
    ],
)
def test_a_name_or_code_finds_its_locale_first(text, first):
    assert locale_list.search(text)[0].locale == first


def test_the_list_has_no_two_alike_and_only_normal_codes():
    listed = locale_list.listed()
    assert len({one.name for one in listed}) == len(listed)
    assert [one for one in listed if normalize(one.locale) != one.locale] == []
    assert locale_list.search("Wookiee") == []
