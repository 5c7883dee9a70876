"""Translated copies of a story, compiled and played by inkjs."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest

from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.engine.pseudo import pseudo
from tests.support.ink import STORY, export, read, shouted

# What a careless or unlucky translation might hold.
HAZARDS = [
    *"-*+=~()[]{}|#\\/<>:!&$?\"'. \n",
    *("- ", "(so) ", "(a b)", "Ja? ", "Er: ", "->", "<-", "<>", "//", "/*", "\\ ", "||", "not ", " or "),
    *("VAR ", "TODO ", "INCLUDE", "return ", "else: ", "once: ", "{name}", "{x}", "-> END", "¿", "　", "😀"),
]


@pytest.fixture(scope="module", autouse=True)
def inkjs():
    probe = ["node", "-e", "require.resolve('inkjs/full')"]
    if not shutil.which("node") or subprocess.run(probe, capture_output=True, check=False).returncode:
        absent = pytest.fail if os.environ.get("COTTON_TEST_REQUIRE_ENGINES") else pytest.skip
        absent("Node.js with inkjs on NODE_PATH is not installed")


def play(stories, walks):
    command = ["node", Path(__file__).with_name("play_ink.js")]
    request = json.dumps({"stories": stories, "walks": walks})
    return json.loads(
        subprocess.run(command, input=request, capture_output=True, text=True, check=True).stdout
    )


def translated(translate, story=STORY):
    return {name: export(read(text, name), translate) for name, text in story.items()}


def passes(source, text):
    findings = check_line(Subject(source, text, "en", "de", "ink"))
    return not any(finding.severity == "error" for finding in findings)


def mangled(source, random):
    """A random change to the text that the checks let through."""
    for _ in range(20):
        text = source
        for _ in range(random.randint(1, 3)):
            edges = [at + side for at, sign in enumerate(text) if sign in "{}[]|:#" for side in (0, 1)]
            at = random.choice([0, 0, len(text), random.randint(0, len(text)), *edges])
            cut = random.choice([0, 0, 1, 4, 15])
            text = text[:at] + random.choice([*HAZARDS, *[""] * 9]) + text[at + cut :]
        if passes(source, text):
            return text
    return source


def test_every_line_is_translated_and_the_paths_are_the_same():
    stories = [STORY, translated(shouted), translated(lambda text: pseudo(text, "ink"))]
    source, loud, disguised = play(stories, 15)
    assert source["errors"] == loud["errors"] == disguised["errors"] == []
    assert source["paths"] == loud["paths"] == disguised["paths"]
    assert [[line.upper() for line in walk] for walk in source["shown"]] == [
        [line.upper() for line in walk] for walk in loud["shown"]
    ]
    assert {line for walk in loud["shown"] for line in walk if line != line.upper()} == {
        "Mira: YOU ARE LATE, Tam.",
        "> Tam STANDS.",
        "Tam STANDS.",
        ">>> CAMERA: river",
    }


def test_the_player_reads_what_the_translator_wrote():
    german = {
        "Fog lies  on the river.": "- Nebel liegt auf dem Fluss.",
        "Ask the fare": "(leise) Fragen",
        '"I will pay[."]," you say.': "[„Ich zahle.“]Du sagst: „Ich zahle.“",
        "Wait[] for the fog to lift.": "{name} wartet[].",
        "You can afford it": "Gut: Es reicht",
        "The water is {still and dark|rough}, and {coins > 0:you are glad -> landing|you row}.": (
            "{Ruhig?|Rau} ist es, und {coins > 0:du bist froh -> landing|du ruderst}."
        ),
    }
    source, copy = play([STORY, translated(german.get)], 30)
    assert (copy["errors"], copy["paths"]) == ([], source["paths"])
    shown = {line for walk in copy["shown"] for line in walk}
    assert shown >= {
        "- Nebel liegt auf dem Fluss.",
        "> (leise) Fragen",
        "> „Ich zahle.“",
        "Du sagst: „Ich zahle.“",
        "Gut: Es reicht.",
        "Ruhig? ist es, und du ruderst.",
        # The translation that names a variable which its source does not was held back.
        "Wait for the fog to lift.",
    }


def test_no_translation_that_passes_the_checks_breaks_the_story():
    random = Random(1)
    stories = [translated(lambda text: mangled(text, random)) for _ in range(15)]
    source, *copies = play([STORY, *stories], 4)
    for story, copy in zip(stories, copies, strict=True):
        assert story != STORY
        assert (copy["errors"], copy["paths"]) == ([], source["paths"]), story
