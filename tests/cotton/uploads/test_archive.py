import stat
import zipfile

import pytest

from cotton.errors import InputError
from cotton.uploads import archive
from tests.support.zips import zip_of

LINK = zipfile.ZipInfo("link.csv")
LINK.external_attr = (stat.S_IFLNK | 0o777) << 16


def test_what_an_operating_system_adds_is_passed_over():
    clutter = dict.fromkeys(
        ("__MACOSX/g/._a.csv", "g/.DS_Store", "g/.git/x.json", "g/~$b.xlsx", "g/empty/"), ""
    )
    files = archive.unpack(
        zip_of({"g/a.csv": "a", "g\\ui\\b.po": "b", "g/.cotton/de.tsv": "c", **clutter}), "g.zip"
    )
    assert files == {"g/a.csv": b"a", "g/ui/b.po": b"b", "g/.cotton/de.tsv": b"c"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../a.csv": ""}, "stands for a folder"),
        ({"/a.csv": ""}, "a part of it is empty"),
        ({"C:/a.csv": ""}, "colon"),
        ({"a/" * 30 + "a.csv": ""}, "folders deep"),
        ({"a" * 300: ""}, "longer than"),
        ({LINK: "a.csv"}, "it is a link"),
        ({"a.csv": "", "A.csv": ""}, "two files have the path"),
        ({"a": "", "a/b.csv": ""}, "two files have the path"),
        ({f"{number}.csv": "" for number in range(11)}, "more than 10 files"),
        ({"a.csv": "x" * 2_000_001}, "more than 2 MB"),
    ],
)
def test_a_zip_past_a_limit_is_refused(files, message, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILES", 10)
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(InputError, match=f"g.zip.*{message}"):
        archive.unpack(zip_of(files), "g.zip")


@pytest.mark.parametrize("data", [b"", b"key,text\n", zip_of({"a.csv": "abc" * 99})[:-30]], ids=len)
def test_a_damaged_zip_is_refused(data):
    with pytest.raises(InputError, match="not a zip"):
        archive.unpack(data, "g.zip")


@pytest.mark.parametrize(
    ("paths", "known", "expected"),
    [
        (["build-41/text/a.csv"], ["text/a.csv"], ["text/a.csv"]),
        (["build-41/a.csv"], [], ["a.csv"]),
        (["text/a.csv"], ["text/a.csv"], ["text/a.csv"]),
        (["text/a.csv", "ui/b.csv"], [], ["text/a.csv", "ui/b.csv"]),
        (["a.csv"], [], ["a.csv"]),
    ],
)
def test_the_zipped_folders_own_name_is_dropped(paths, known, expected):
    assert list(archive.without_top_folder(dict.fromkeys(paths, b""), known)) == expected
