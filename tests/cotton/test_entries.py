"""Entry is the one definition of a segment's attributes."""

from dataclasses import fields

import pytest

from cotton import formats
from cotton.entries import ATTRIBUTE_NAMES, ATTRIBUTES, Entry


def test_every_stored_field_after_the_row_is_an_attribute():
    assert tuple(one.name for one in fields(Entry)) == ("key", "text", "row", *ATTRIBUTE_NAMES, "stated")


@pytest.mark.parametrize("attribute", [one for one in ATTRIBUTES if one.headers], ids=lambda one: one.name)
def test_an_attribute_is_read_under_each_of_its_headers(attribute):
    for header in attribute.headers:
        [entry] = formats.read(f"key,text,{header.title()}\na,Hello, 7 \n".encode(), "a.csv").entries
        assert entry == Entry("a", "Hello", 2, **{attribute.name: "7" if attribute.is_text else 7})
