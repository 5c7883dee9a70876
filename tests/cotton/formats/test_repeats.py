import pytest

from cotton.formats import read

UNIT = '<trans-unit id="buy"><source>{0}</source><target>{0}</target></trans-unit>\n'
# Each file has the key `buy` once for each text.
FILES = {
    "a.csv": ("keys,en,de\n", "buy,{0},{0}\n", ""),
    "a.json": ("{\n", '"buy": "{0}",\n', '"//": "one", "//": "two"}'),
    "a.properties": ("", "buy={0}\n", ""),
    "a.ftl": ("", "buy = {0}\n", ""),
    "en.po": ("", 'msgid "buy"\nmsgstr "{0}"\n', ""),
    "a.xlf": ('<xliff version="1.2"><file><body>\n', UNIT, "</body></file></xliff>"),
    "a.rpy": ("", 'translate german buy:\n  # "{0}"\n  "{0}"\n', ""),
}


def file(name, *texts):
    head, row, tail = FILES[name]
    return (head + "".join(map(row.format, texts)) + tail).encode()


@pytest.mark.parametrize("name", FILES)
def test_a_key_with_different_texts_is_found_in_a_source_and_in_a_translation(name):
    same, different = file(name, "Buy", "Buy"), file(name, "Buy", "Sell")
    [repeat] = read(different, name).repeats()
    assert (repeat.key, len(set(repeat.rows))) == ("buy", 2)
    document = read(same, name)
    assert document.repeats("de", different, name) == [repeat]
    assert document.repeats() == document.repeats("de", same, name) == []


def test_renpy_allows_no_old_string_twice():
    pair = '    old "Leave"\n    new "Gehen"\n'
    [repeat] = read(f"translate german strings:\n{pair}{pair}".encode(), "a.rpy").repeats()
    assert (repeat.key, repeat.rows, repeat.fatal) == ("Leave", (2, 4), True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "keys,?context,en\nopen,verb,Open it\nopen,state,Is open\n"),
        ("a.csv", "keys,en\nbuy,Buy\nbuy#2,Sell\n,More\n,And more\n"),
        ("a.json", '{"a.b": "Flat", "a": {"b": "Nested"}}'),
    ],
)
def test_keys_that_only_look_alike_are_no_repeat(name, text):
    assert read(text.encode(), name).repeats() == []
