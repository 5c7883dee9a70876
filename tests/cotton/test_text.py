"""The one way to decode a file, and the one check for unstorable text."""

import pytest

from cotton.checkout import orphans
from cotton.checkout.config import read_config
from cotton.checkout.record import Record
from cotton.errors import InputError
from cotton.text import decode, is_storable


@pytest.mark.parametrize(
    ("data", "encoding", "decoded"),
    [
        ("café".encode(), "utf-8-sig", ("café", "utf-8", "")),
        ("café".encode("utf-8-sig"), "cp1252", ("café", "utf-8", "\ufeff")),
        ("café".encode("cp1252"), "cp1252", ("café", "cp1252", "")),
        ("\ufeffcafé".encode("utf-16-be"), "utf-16-be", ("café", "utf-16-be", "\ufeff")),
    ],
)
def test_a_file_is_decoded_without_its_byte_order_mark(data, encoding, decoded):
    assert decode(data, "a.txt", encoding) == decoded


@pytest.mark.parametrize("read", [decode, orphans.parse, Record.parse])
def test_a_bad_byte_is_reported_with_its_file_and_line(read):
    with pytest.raises(InputError, match="notes, line 2: the text is not valid UTF-8"):
        read(b"\ncaf\xe9\n", "notes")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_configuration_may_have_a_byte_order_mark_and_any_line_ending(tmp_path, newline):
    path = tmp_path / "cotton.toml"
    path.write_bytes(f'# Ferry{newline}project = "ferry"{newline}'.encode("utf-8-sig"))
    assert read_config(path).project == "ferry"


@pytest.mark.parametrize(
    ("text", "storable"), [("", True), ("\x01😀", True), ("a\0", False), ("\ud83d", False)]
)
def test_only_nul_and_half_a_surrogate_pair_are_unstorable(text, storable):
    assert is_storable(text) is storable
