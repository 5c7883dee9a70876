import pytest

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats import read


def catalogue(spelled):
    return f'msgid "Tea"\nmsgstr ""\n\nmsgid "Coffee"\nmsgstr "{spelled}"\n'.encode()


@pytest.mark.parametrize(
    ("spelled", "encoding"),
    [(r"Caf\303\251", "utf-8"), ('Caf\\xc3"\n"\\xa9', "utf-8"), (r"Caf\351", "latin-1")],
)
def test_escapes_are_bytes_in_the_files_encoding(spelled, encoding):
    document = read(catalogue(spelled), "fr.po", ReadOptions(encoding=encoding))
    assert document.translations("fr")["Coffee"].text == "Café"


def test_an_escape_that_is_no_character_is_refused():
    with pytest.raises(InputError, match=r"line 4: the escape \\351 is not valid UTF-8.*--encoding"):
        read(catalogue(r"Caf\351"), "fr.po")


def test_a_stray_byte_in_an_obsolete_message_is_no_fault():
    base = b'#~ msgid "Caf\\351"\n#~ msgstr "x"\n'
    assert base in read(catalogue(""), "game.pot").render({"fr": {"Tea": "Thé"}}, base)
