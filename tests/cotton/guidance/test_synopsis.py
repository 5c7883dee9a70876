import pytest

from cotton.errors import InputError
from cotton.guidance.synopsis import Synopsis, heading, read_synopsis, write_synopsis

CLEAN = "# Ferry\n\nA smuggler comes home.\n\n## Dock\n\nOdo lies.\n\n## Inn\n\nMira knows.\n"
READ = Synopsis("A smuggler comes home.", {"Dock": "Odo lies.", "Inn": "Mira knows."})


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n\n", "\n").rstrip().encode(),
        CLEAN.replace("# Ferry\n", "").encode(),
        CLEAN.replace("##", "#").encode(),
        CLEAN.replace("##", "###").encode(),
        ("<!-- Edit freely.\n## Not a scene\n-->\n" + CLEAN).encode(),
        (CLEAN + "## DOCK\nOdo lies.\n").encode(),
    ],
)
def test_a_file_as_people_save_it(data):
    assert read_synopsis(data, "synopsis.md") == READ


def test_a_lower_heading_is_part_of_its_scene():
    assert read_synopsis(b"## Dock\n### Night\nFog.", "s.md") == Synopsis("", {"Dock": "### Night\nFog."})


@pytest.mark.parametrize(
    "synopsis",
    [
        READ,
        Synopsis(),
        Synopsis("# 1 hit\n<!-- x", {"#2": "a\n## b", "a.po > Inn": ""}),
        Synopsis("", {"a": "b"}),
    ],
)
def test_what_is_written_is_read(synopsis):
    assert read_synopsis(write_synopsis(synopsis).encode(), "s.md") == synopsis


def test_the_most_exact_heading_is_taken():
    synopsis = Synopsis("", {heading("text/a.csv", "Inn"): "exact", "inn": "scene", "a.csv": "file"})
    asked = [
        ("text/a.csv", "Inn"),
        ("b.csv", "INN"),
        ("text/a.csv", "Dock"),
        ("text/a.csv", ""),
        ("b.csv", ""),
    ]
    assert [synopsis.about(*one) for one in asked] == ["exact", "scene", "file", "file", ""]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Game\n\n## Inn\n" + b"x" * 4001, "s.md, line 3: the synopsis of 'Inn' has over 4,000"),
        (b"x" * 20_001, "the game has over 20,000"),
        (b"a <!-- b", "never closed"),
        (b"a\0b", "NUL"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_bad_input_is_named(data, message):
    with pytest.raises(InputError, match=message):
        read_synopsis(data, "s.md")
