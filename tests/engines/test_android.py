"""Exports built into an app by aapt2, and read back from its resource table."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cotton.formats import read
from tests.support.android import NAME, SOURCE

FRAMEWORK = Path("/usr/share/android-framework-res/framework-res.apk")
# Each would stop the compiler, or come out changed, if it were written as it is.
HAZARDS = [
    *("Gib's auf", 'Sag "ja"', "@home", "?wer", "@string/app", " vorn", "hinten ", "zwei  Lücken", "a\\b"),
    *(
        "1 < 2 & 3",
        "zwei\nZeilen",
        "50% von 80%",
        "%s und %d",
        "]]>",
        "全角\u3000空白",
        "a\u00a0!",
        "😀",
        "\\n",
    ),
]


@pytest.fixture(scope="module", autouse=True)
def aapt2():
    if not (shutil.which("aapt2") and FRAMEWORK.exists()):
        absent = pytest.fail if os.environ.get("COTTON_TEST_REQUIRE_ENGINES") else pytest.skip
        absent("aapt2 with Android's framework resources is not installed")


def build(folder, source, texts):
    """The built app's resources by name, each as aapt2 lists it."""
    document = read(source, NAME)
    files = {document.beside(locale): document.render({locale: own}) for locale, own in texts.items()}
    for path, data in (files | {NAME: source, "AndroidManifest.xml": b'<manifest package="a.b"/>'}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    for arguments in (
        "compile --dir res -o res.zip",
        f"link -I {FRAMEWORK} --manifest AndroidManifest.xml -o app.apk res.zip",
        "dump resources app.apk",
    ):
        run = subprocess.run(["aapt2", *arguments.split()], cwd=folder, capture_output=True, check=False)
        assert run.returncode == 0, run.stderr
    # A text's further lines are indented like its first.
    listing = run.stdout.decode().replace("\n      ", "\n")
    return dict(
        re.findall(r"resource 0x\w+ \w+/(\w+)\n(.*?)(?=^    resource|^  type|\Z)", listing, re.S | re.M)
    )


def test_the_app_has_each_kind_of_translation(tmp_path):
    texts = {
        "fare": '<xliff:g id="sum">%1$d</xliff:g> <b>zapłać</b>',
        "help": 'Czytaj <a href="x">to</a>',
        "coins[one]": "%d moneta",
        "coins[few]": "%d monety",
        "coins[many]": "%d monet",
        "banks[2]": "Daleki",
    }
    found = build(tmp_path, SOURCE, {"pl": texts})
    assert '(pl) (styled string) "%1$d zapłać" b:5,10' in found["fare"]
    assert '(pl) "Czytaj <a href="x">to</a>"' in found["help"]
    assert re.findall(r'(\w+)="(.*)"', found["coins"].partition("(pl)")[2]) == [
        ("one", "%d moneta"),
        ("few", "%d monety"),
        ("many", "%d monet"),
        ("other", "%d coins"),
    ]
    assert '["Near", @string/app, "Daleki"]' in found["banks"].partition("(pl)")[2]
    assert "(pl)" not in found["row"] + found["app"]


def test_the_app_has_the_source_texts_that_cotton_reads(tmp_path):
    found, texts = build(tmp_path, SOURCE, {}), {one.key: one.text for one in read(SOURCE, NAME).entries}
    for key in ("row", "padded", "help"):
        assert found[key] == f'() "{texts[key]}"\n'


def test_any_text_arrives_unchanged(tmp_path):
    texts = {f"line{number}": text for number, text in enumerate(HAZARDS)}
    source = "".join(f'<string name="{key}">x</string>' for key in texts)
    found = build(tmp_path, f"<resources>{source}</resources>".encode(), {"de": texts})
    assert found == {key: f'() "x"\n(de) "{text}"\n' for key, text in texts.items()}


def test_each_locale_is_in_a_folder_that_android_knows(tmp_path):
    configurations = {"pt-BR": "pt-rBR", "es-419": "es-r419", "zh-Hant": "zh-rTW", "he": "iw", "fil": "fil"}
    found = build(tmp_path, SOURCE, {locale: {"row": locale} for locale in configurations})
    assert {text: name for name, text in re.findall(r'\((.+)\) "(.*)"', found["row"])} == configurations


def test_a_line_that_joins_a_translation_brings_its_prefixes(tmp_path):
    tools = b'<resources xmlns:tools="http://schemas.android.com/tools"'
    source = SOURCE.replace(b"<resources", tools).replace(b'name="row"', b'name="row" tools:ignore="Typos"')
    texts = {"row": "Weiter", "fare": '<xliff:g id="sum">%1$d</xliff:g> zahlen'}
    (tmp_path / "res/values-de").mkdir(parents=True)
    export = read(source, NAME).render({"de": texts}, b"<resources/>")
    (tmp_path / "res/values-de/strings.xml").write_bytes(export)
    found = build(tmp_path, source, {})
    assert '(de) "Weiter"' in found["row"]
    assert '(de) "%1$d zahlen"' in found["fare"]
