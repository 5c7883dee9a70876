"""A patch that passes over quiet segments ends exactly as one that reads every line."""

import itertools
import json
import random
import shutil

import pytest

from db.script import baselines, translations
from tests.support.counts import MISCOUNTS

WORDS = ["lamp", "harbor", "boat", "keeper", "night", "storm", "bell", "rope", "gull", "net", "tide", "oar"]


def table(rows):
    return "key,text,speaker\n" + "".join(f"{key},{text},{speaker}\n" for key, text, speaker in rows)


def catalogue(rows):
    return "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in dict.fromkeys(text for _, text, _ in rows))


def android(rows):
    strings = "".join(f'  <string name="{key}">{text}</string>\n' for key, text, _ in rows)
    return f"<resources>\n{strings}</resources>\n"


LAYOUTS = {
    "{}.csv": table,
    "{}/en.json": lambda rows: json.dumps({key: text for key, text, _ in rows}, indent=1),
    "{}/game.pot": catalogue,
    "{}/values/strings.xml": android,
}


@pytest.fixture
def loaded(monkeypatch):
    """For each registration, how many segments' lines it read."""
    sizes, load = [], translations.load

    async def counting(conn, segments):
        sizes.append(len(segments))
        await load(conn, segments)

    monkeypatch.setattr(translations, "load", counting)
    return sizes


class Weeks:
    def __init__(self, game, layout, seed):
        for folder in (path for path in game.folder.iterdir() if path.is_dir()):
            shutil.rmtree(folder)
        game.lose_database()
        game._serial, game.failing = itertools.count(1), set()
        self.game, self.layout, self.dice = game, layout, random.Random(seed)
        self.keys, self.cut = itertools.count(), []
        self.files = {layout.format(name): [self.row() for _ in range(20)] for name in ("one", "two")}
        game.configure(sources=list(self.files), to=["de", "fr"], in_place=not layout.endswith("csv"))

    def row(self):
        text = " ".join(self.dice.sample(WORDS, 5)).capitalize() + "."
        return f"k{next(self.keys)}", text, self.dice.choice(["Odo", "Mara"])

    def change(self, kind):
        name = self.dice.choice(list(self.files))
        rows, at = self.files[name], self.dice.randrange(15)
        key, text, speaker = rows[at]
        registered = text if self.layout.endswith("pot") else key
        match kind:
            case "reword":
                rows[at] = key, text + "..", speaker
            case "rename":
                rows[at] = self.row()[0], text, speaker
            case "recast":
                rows[at] = key, text, "Tobin"
            case "add":
                rows.insert(at, self.row())
            case "twin":
                rows.append((self.row()[0], text, speaker))
            case "cut":
                self.cut.append(rows.pop(at))
            case "restore" if self.cut:
                rows.insert(at, self.cut.pop())
            case "move":
                self.dice.choice(list(self.files.values())).insert(self.dice.randrange(15), rows.pop(at))
            case "fail":
                rows[at] = key, text + " Oh.", speaker
                self.game.failing.add(registered)
            case "approve":
                # Not yet registered, if this week has added it.
                self.game("approve", registered, "--locale", "de", "--text", f"Von Hand {at}.", expect=None)
            case "approve and cut":
                self.game("approve", registered, "--locale", "de", "--text", f"Weg {at}.", expect=None)
                self.cut.append(rows.pop(at))
            case "lock":
                self.game("lock", registered, expect=None)
            case "edit":
                path = next(path for path, data in sorted(self.game.files().items()) if b"Maschine" in data)
                self.game.write(path, self.game.read(path).replace("Maschine", "Mensch", 1))
            case "export":
                self.game("export", "--approved-only", expect=None)

    def translate(self):
        for name, rows in self.files.items():
            self.game.write(name, LAYOUTS[self.layout](rows))
        result = self.game.json("translate", expect=None)
        paid = [(run.key, run.locale, run.brief) for run in self.game.last]
        stored = self.game.sql(
            """SELECT s.short_id, s.position, l.locale, l.state, l.reason, l.text, l.inputs, l.made_from,
                      l.proposal, f.marks, f.destination
               FROM lines l JOIN segments s ON s.id = l.segment_id LEFT JOIN filings f ON f.line_id = l.id
               ORDER BY 1, 3"""
        )
        return result, paid, stored, self.game.files()

    def run(self):
        kinds = ["reword", "rename", "recast", "add", "twin", "cut", "move", "fail", "approve", "lock"]
        kinds = self.dice.sample([*kinds, "approve and cut", "approve"], 12)
        yield self.translate()
        for week in (*zip(kinds[::2], kinds[1::2], strict=True), ["restore"] * 2, ["edit"], ["export"]):
            for kind in week:
                self.change(kind)
            yield self.translate()


@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS)))
def test_passing_over_quiet_segments_changes_nothing(game, layout, seed, loaded, monkeypatch):
    quick = list(Weeks(game, layout, seed).run())
    assert sum(size < 30 for size in loaded) >= 10
    assert game.sql(MISCOUNTS) == []

    async def none(*_):
        return None

    monkeypatch.setattr(baselines, "find", none)
    for week, (one, other) in enumerate(zip(quick, Weeks(game, layout, seed).run(), strict=True)):
        for part, whole in zip(one, other, strict=True):
            assert part == whole, f"week {week}"


@pytest.fixture
def texts(game):
    game.configure(glossary="glossary.csv")
    game.write("glossary.csv", "term,locale,translation\nOdo,de,Odo\n")
    texts = {f"k{n}": f"The gate {n} is open." for n in range(40)}
    game.script(**texts)
    game("translate")
    return texts


def test_a_patch_reads_only_the_lines_around_it(game, texts, loaded):
    game.script(**texts | {"k20": "The gate is shut."})

    result = game.json("translate")

    assert (game.asked, loaded) == (["k20"], [6, 6])
    assert (result["total"], result["files"]) == (40, ["translations/script.csv"])
    assert all(row["de"].endswith(row["text"]) for row in game.table().values())


def test_what_else_has_changed_is_not_passed_over(game, texts):
    game.sql("UPDATE lines SET text = 'Mit SQL.' WHERE text LIKE '%gate 30 %'")
    game.script(**texts | {"k5": "The gate is shut."})
    game("translate")
    assert game.table()["k30"]["de"] == "Mit SQL."

    game.edit("k31", "In der Datei.")
    game("translate")
    assert game.lines()["k31"]["state"] == "approved"

    game.write("glossary.csv", "term,locale,translation\nopen,de,offen\n")
    game("translate", expect=None)
    assert len(game.asked) == 39


def test_findings_across_lines_follow_a_patch(game, texts):
    game.script(**texts | {"k35": texts["k5"]})
    game("translate")
    for key in ("k5", "k35"):
        game("approve", key, "--locale", "de", "--text", f"Das Tor {key[1:]} ist offen.", expect=None)
    game("export")
    found = "SELECT count(*) FROM findings_across WHERE check_id = 'inconsistent'"
    assert game.sql(found) != [(0,)]

    game.script(**texts | {"k35": "Another gate."})
    game("translate", expect=None)

    assert game.sql(found) == [(0,)]
