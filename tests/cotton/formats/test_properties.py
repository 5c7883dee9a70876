import javaproperties
import pytest

from cotton.errors import InputError
from cotton.formats import read

SOURCE = (
    "# Harbour\n\n# On a button\ngo = Go \\\n    on\n! odd keys\na\\:b\\ c:\\u00e9\\n\nempty=\nbare word\\\\"
)


def test_reads_as_java_does():
    entries = read(SOURCE.encode(), "ui.properties").entries
    assert {entry.key: entry.text for entry in entries} | {"empty": ""} == javaproperties.loads(SOURCE)
    assert (entries[0].note, entries[0].row) == ("On a button", 4)


def test_a_file_of_escapes_gets_escapes():
    export = read(SOURCE.encode(), "ui.properties").render({"ja": {"go": " 猫😀", "bare": "=x"}})
    assert export.isascii()
    assert javaproperties.loads(export) == {"go": " 猫😀", "empty": "", "bare": "=x"}


def test_a_later_line_lands_under_its_comment():
    document = read(b"# one\na=A\n# two\nb=B\n", "ui.properties")
    first = document.render({"de": {"a": "Ä"}})
    assert document.render({"de": {"b": "Be"}}, first).decode() == "# one\na=Ä\n# two\nb=Be\n"


def test_the_export_follows_the_source_and_keeps_the_base():
    export = read(b"a=A\nb=B\n", "ui.properties").render({"de": {"b": "Be"}}, b"# ours\r\ngone=x\r\na : Ah")
    assert export == b"# ours\r\na : Ah\r\nb=Be\r\n"


def test_numbered_arguments_mean_message_format():
    assert [read(data, "a.properties").markup for data in (b"a=Hi {0}", b"a=Hi")] == ["java", None]


def test_malformed():
    with pytest.raises(InputError, match=r"line 2: a \\u escape"):
        read(b"a=b\npath=C:\\users\n", "ui.properties")
