"""Which format a file is in."""

import pytest

from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.format import Format
from cotton.formats.registry import FORMATS, format_of

PLAIN = Format((".json",), "plain")
MAPS = Format((".json", ".map"), "maps", lambda data, name, options: b"events" in data)


@pytest.mark.parametrize(("data", "expected"), [(b'{"events": []}', MAPS), (b"{}", PLAIN)])
def test_a_format_that_recognizes_the_file_comes_before_the_one_that_takes_any(data, expected):
    assert format_of(data, "data/Map.JSON", ReadOptions(), [PLAIN, MAPS]) is expected


@pytest.mark.parametrize(
    ("name", "problem"), [("a.map", "not a kind of .map file"), ("a.txt", "unknown file type")]
)
def test_a_file_that_no_format_takes_is_refused(name, problem):
    with pytest.raises(InputError, match=f"{name}: {problem}"):
        format_of(b"{}", name, ReadOptions(), [PLAIN, MAPS])


def test_no_two_formats_take_every_file_with_one_suffix():
    taken = [suffix for one in FORMATS if not one.recognizes for suffix in one.suffixes]
    assert len(taken) == len(set(taken))
