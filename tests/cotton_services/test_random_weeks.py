"""Random weeks in a game's life: patches, edits on both sides, lost databases and late results."""

import itertools
import json
import os
import shutil
from dataclasses import dataclass

import polib
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

EXAMPLES = int(os.environ.get("COTTON_TEST_EXAMPLES", "4"))
SENTENCES = (
    "Tobin walked up the long stair to the tower",
    "Nobody buys fish when the market is flooded",
    "A quiet bell means that Tobin is asleep",
    "Six gulls were quarrelling over an old boot",
    "Why would anyone row out in such weather",
    "My grandmother knitted every net in this village",
    "Keep your voice down, Tobin can hear us",
    "Zinc buckets hang beside each doorway",
)
pick = st.integers(0, 20)


class Table:
    source, export, config = "script.csv", "translations/script.csv", {}

    def __init__(self, game):
        self.game = game

    def write(self, texts, before):
        self.game.script(self.source, **texts)

    def key(self, key, text):
        return key

    def read(self):
        return {key: row.get("de") for key, row in self.game.table(self.export).items()}

    def edit(self, key, text):
        rows = [{"de": ""} | row for row in self.game.table(self.export).values()]
        rows = [
            {"key": r["key"], "text": r["text"], "de": text if r["key"] == key else r["de"]} for r in rows
        ]
        self.game.write_table(self.export, rows)


class InPlace(Table):
    export, config = "script.csv", {"in_place": True}

    def write(self, texts, before):
        held = self.read() if before else {}
        rows = [
            {"key": key, "text": text, "de": held.get(before.get(key)) or ""} for key, text in texts.items()
        ]
        self.game.write_table(self.source, rows)


class Json(Table):
    source, export = "en.json", "translations/de.json"

    def write(self, texts, before):
        self.game.write(self.source, json.dumps(texts, indent=1))

    def read(self):
        return json.loads(self.game.read(self.export))

    def edit(self, key, text):
        self.game.write(self.export, json.dumps(self.read() | {key: text}, indent=1))


class Gettext(Table):
    source, export = "game.pot", "translations/de.po"

    def write(self, texts, before):
        self.game.write(self.source, "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in texts.values()))

    def key(self, key, text):
        return text

    def read(self):
        return {
            entry.msgid: entry.msgstr
            for entry in polib.pofile(self.game.read(self.export))
            if not entry.obsolete
        }

    def edit(self, key, text):
        catalog = polib.pofile(self.game.read(self.export))
        catalog.find(key).msgstr = text
        self.game.write(self.export, str(catalog))


@dataclass
class Story:
    """What the test knows of one segment. Inputs are its source and the glossary's word for Tobin."""

    key: str
    text: str
    # The key and the inputs, as the database and as the export last had them.
    registered: tuple | None = None
    exported: tuple | None = None
    # A key and its text both changing between two exports is a new segment, to anyone.
    patched: bool = False
    # A person's latest text on each side that the other has not seen, and the one that both have.
    in_file: str | None = None
    in_database: str | None = None
    shared: tuple = ()
    paid_for: tuple | None = None
    paid_and_exported: tuple | None = None


class Weeks(RuleBasedStateMachine):
    def __init__(self, game, layout):
        super().__init__()
        shutil.rmtree(game.folder / "translations", ignore_errors=True)
        shutil.rmtree(game.folder / ".cotton", ignore_errors=True)
        game.lose_database()
        self.game, self.layout = game, layout(game)
        self.serial = itertools.count(1)
        self.unused = list(SENTENCES)
        self.stories, self.keys, self.made_for = [], {}, {}
        self.word = "Tobias"

    def inputs(self, story):
        return story.text, self.word if "Tobin" in story.text else None

    def key(self, story):
        return self.layout.key(story.key, story.text)

    def choose(self, index, condition=lambda story: True):
        stories = [story for story in self.stories if condition(story)]
        return stories[index % len(stories)] if stories else None

    def save(self):
        before = {story.key: self.keys[id(story)] for story in self.stories if id(story) in self.keys}
        self.layout.write({story.key: story.text for story in self.stories}, before)
        self.keys = {id(story): story.key for story in self.stories}
        self.game.write("glossary.csv", f"term,locale,translation\nTobin,de,{self.word}\n")

    @initialize()
    def begin(self):
        self.game.configure(sources=[self.layout.source], glossary="glossary.csv", **self.layout.config)
        self.everyone = [Story(f"k{next(self.serial)}", self.unused.pop(0)) for _ in range(3)]
        self.stories = list(self.everyone)
        self.save()
        self.translate()

    @precondition(lambda self: self.unused)
    @rule(index=pick, renumber=st.booleans())
    def add(self, index, renumber):
        story = Story(f"k{next(self.serial)}", self.unused.pop(0), patched=True)
        self.everyone.append(story)
        index %= len(self.stories)
        self.stories.insert(index, story)
        following = self.stories[index:]
        if renumber and not any(other.patched for other in following[1:]):
            keys = [other.key for other in following]
            for other, key in zip(following, [*keys[1:], keys[0]], strict=True):
                other.key, other.patched = key, True
        self.save()

    @rule(index=pick, how=st.sampled_from(["reword", "reword", "rename", "remove"]))
    def patch(self, index, how):
        if story := self.choose(index, lambda story: not story.patched):
            story.patched = True
            if how == "reword":
                story.text += "!"
            elif how == "rename":
                story.key = f"k{next(self.serial)}"
            elif len(self.stories) > 2:
                self.stories.remove(story)
            self.save()

    @rule()
    def rename_in_glossary(self):
        self.word += "s"
        self.save()

    @rule(index=pick)
    def edit_in_file(self, index):
        if story := self.choose(index, lambda story: story.exported):
            key, inputs = story.exported
            story.in_file = f"Datei {next(self.serial)}"
            self.made_for[story.in_file] = inputs
            self.layout.edit(self.key(story) if isinstance(self.layout, InPlace) else key, story.in_file)

    @rule(index=pick)
    def edit_in_database(self, index):
        if story := self.choose(index, lambda story: story.registered):
            key, inputs = story.registered
            story.in_database = f"Mensch {next(self.serial)}"
            self.made_for[story.in_database] = inputs
            self.game("approve", key, "--locale", "de", "--text", story.in_database)

    @rule()
    def lose_database(self):
        self.game.lose_database()
        for story in self.stories:
            story.registered = story.in_database = None
            story.paid_for = story.paid_and_exported

    @rule(hold=st.booleans())
    def translate(self, hold=False):
        self.game.holding = hold
        assert self.game("translate", expect=None).exit_code in (0, 3)
        self.note_payments()
        self.check_files_and_database()

    @precondition(lambda self: self.game.held)
    @rule()
    def late_results(self):
        self.game.deliver()
        self.note_payments()

    @rule()
    def release(self):
        result = self.game.json("export", "--strict", expect=None)
        assert not self.game.last
        self.check_files_and_database()
        stopped, shipped = {problem["key"] for problem in result["problems"]}, self.layout.read()
        for story in self.stories:
            fresh = self.made_for.get(shipped.get(self.key(story))) == self.inputs(story)
            assert fresh or self.key(story) in stopped, "a stale or missing line passed --strict"

    def note_payments(self):
        for run in self.game.last:
            inputs = run.source, next((term["translations"][0] for term in run.brief.get("terms", ())), None)
            self.made_for[run.text] = inputs
            story = next(story for story in self.everyone if story.text.rstrip("!") == run.source.rstrip("!"))
            assert story.paid_for != inputs, "an unchanged line was paid for"
            story.paid_for = inputs

    def check_files_and_database(self):
        lines, shipped = self.game.lines(), self.layout.read()
        assert lines.keys() == {self.key(story) for story in self.stories} >= shipped.keys()
        for story in self.stories:
            line, held = lines[self.key(story)], shipped.get(self.key(story))
            fresh = tuple(filter(None, (story.in_file, story.in_database)))
            story.shared = fresh or story.shared
            assert set(story.shared) <= {line["translation"], line["proposal"]}, "a person's text was lost"
            if len(story.shared) == 2:
                assert (line["reason"], held) == ("conflict", story.shared[0])
            elif story.shared and line["reason"] != "conflict":
                assert (line["state"], line["origin"], held) == ("approved", "human", story.shared[0])
            if (line["translation"] or "").startswith("Maschine") and line["reason"] != "conflict":
                assert line["origin"] == "machine", "machine text was taken for a person's"
            story.registered = story.exported = self.key(story), self.inputs(story)
            story.in_file = story.in_database = None
            story.patched, story.paid_and_exported = False, story.paid_for


@pytest.mark.parametrize("layout", [Table, InPlace, Json, Gettext])
@pytest.mark.timeout(300 + 10 * EXAMPLES)
def test_no_history_loses_a_persons_text_ships_a_stale_line_or_pays_twice(game, layout):
    run_state_machine_as_test(
        lambda: Weeks(game, layout),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=25,
            derandomize=True,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
            phases=["generate"],
        ),
    )
