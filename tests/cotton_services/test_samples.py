"""A release's sample through the commands: what counts, what never does, and the gate."""

import random
from collections import Counter

import pytest
from openpyxl import load_workbook

from cotton_services import sampling

TEXTS = {f"k{n}": f"Line {n} of the tale." for n in range(30)}
GATE = ("export", "--strict", "--max-fault-rate")


@pytest.fixture
def game(game):
    game.configure()
    game.script(**TEXTS)
    game("translate")
    return game


def draw(game, *flags):
    return [line["key"] for line in game.json("sample", "--locale", "de", *flags)["lines"]]


def figures(game, *names):
    sample = game.json("status")["locales"][0]["sample"]
    return tuple(sample[name] for name in names or ("reviewed", "faults", "upper_bound"))


def finish(game, size=5):
    keys = draw(game, "--size", size)
    for key in keys:
        game("approve", key)
    return keys


def other(keys):
    return next(key for key in TEXTS if key not in keys)


def refusal(game, rate):
    problems = game.json(*GATE, rate, expect=3)["problems"]
    return next(one["detail"] for one in problems if one["problem"] == "fault_rate")


def test_from_the_draw_to_the_gate(game):
    assert game.json("status")["locales"][0]["sample"] is None
    assert "No sample" in refusal(game, 0.9)
    keys = draw(game, "--size", 4)
    assert draw(game) == keys

    game("approve", other(keys), "--text", "Selbst gewählt.", "--major")
    game("approve", keys[0])
    game("approve", keys[1], "--text", "Schöner.", "--minor")
    game("approve", keys[2], "--text", "Richtig.", "--major")
    game("approve", keys[2], "--text", "Richtig!", "--minor")
    assert "cannot be approved" in game("approve", keys[3], "--major", expect=2).stderr
    assert figures(game) == (3, 1, None)
    assert "3 of 4 reviewed" in refusal(game, 0.9)

    game.edit(keys[3], "In der Datei geändert.")
    assert "That counts 1 that nobody marked" in refusal(game, 0.8)
    game("approve", keys[3], "--minor")

    assert figures(game) == (4, 1, pytest.approx(0.7514, abs=1e-4))
    assert "1 of 4 had a major fault: at most 75.2% of the 30 unreviewed lines do" in game("status").stdout
    assert "Fit to ship" in game(*GATE, 0.8).stdout
    assert "The limit is 75%" in refusal(game, 0.75)


def test_only_the_machines_fresh_unreviewed_text_is_drawn(game):
    game.configure(skip=["k0"], to=["de", "fr"])
    game.failing = {"new"}
    game.script(**TEXTS, new="It fails.")
    game("translate", "--to", "de", expect=3)
    game("translate", "--to", "fr", "--model", "pseudo", expect=None)
    game("approve", "k1", "--locale", "de")
    game.replace("script.csv", "Line 2 of", "Verse 2 of")
    game.replace("script.csv", "k3,Line 3 of the tale.\n", "")
    game("export")

    assert set(draw(game)) == TEXTS.keys() - {"k0", "k1", "k2", "k3"}
    assert "nothing to sample" in game("sample", "--locale", "fr", expect=2).stderr


def test_every_line_is_as_likely_as_any_other(game, monkeypatch):
    monkeypatch.setattr(sampling, "_CHANCE", random.Random(13))
    counts = Counter(key for _ in range(30) for key in draw(game, "--new", "--size", 10))
    # The 99th percentile of chi-square with 29 degrees of freedom; a line's count has a variance of 20/3.
    assert sum((counts[key] - 10) ** 2 / (20 / 3) for key in TEXTS) < 49.6


def test_a_sample_grows_with_its_faults_and_without_lines_that_people_picked(game):
    [first] = draw(game, "--size", 1)
    game("approve", first, "--text", "Richtig.", "--major")
    picked = other([first])
    game("approve", picked)

    keys = draw(game, "--size", 100)

    assert (keys[0], set(keys)) == (first, TEXTS.keys() - {picked})
    assert figures(game, "reviewed", "faults", "enlarged", "retried") == (1, 1, True, True)
    assert "only grows" in game("sample", "--size", 3, expect=2).stderr


def test_a_new_sample_of_the_same_lines_is_a_further_try_once_one_had_a_fault(game):
    finish(game, 2)
    [key] = draw(game, "--new", "--size", 1)
    assert figures(game, "retried") == (False,)
    game("approve", key, "--text", "Richtig.", "--major")

    for key in draw(game, "--new", "--size", 4):
        game("approve", key)
    assert figures(game, "retried", "upper_bound") == (True, pytest.approx(1 - (0.0004 / 12) ** (1 / 4)))

    game("translate", "--redo", expect=None)
    draw(game)
    assert figures(game, "retried") == (False,)


@pytest.mark.parametrize("reviewed", [False, True])
@pytest.mark.parametrize("change", ["redo", "reword"])
def test_a_sample_whose_lines_were_redone_counts_no_more(game, change, reviewed):
    keys = finish(game) if reviewed else draw(game, "--size", 5)
    if change == "redo":
        game("translate", "--redo", "--key", keys[0], expect=None)
    else:
        game.replace("script.csv", TEXTS[keys[0]], "Something else.")
        game("translate", expect=None)
    for key in keys:
        game("approve", key)

    assert figures(game, "upper_bound", "redone") == (None, 1)
    assert "no longer counts" in refusal(game, 0.99)
    assert not set(draw(game, "--size", 5)) & set(keys)


def test_lines_that_came_after_the_draw_count_as_faulty(game):
    keys = finish(game)
    (before,) = figures(game, "upper_bound")
    game(*GATE, 0.5)

    game.script(**TEXTS, **{f"new{n}": f"News {n}." for n in range(10)})
    game("translate")
    game("translate", "--redo", "--key", other(keys))

    assert figures(game, "uncovered", "upper_bound") == (11, pytest.approx((before * 30 + 11) / 40))
    assert "11 that the sample does not cover" in refusal(game, 0.5)
    finish(game)
    assert figures(game, "population", "uncovered") == (35, 0)
    game(*GATE, 0.5)


def test_stale_lines_raise_the_bound_but_cost_no_finished_sample(game):
    game.replace("script.csv", "Line 2 of", "Verse 2 of")
    game("export")
    keys = finish(game)

    assert figures(game, "population", "uncovered") == (29, 1)
    assert draw(game) == keys


def test_a_locale_that_people_approved_whole_needs_no_sample(game):
    game.sql("UPDATE lines SET state = 'approved', approved_by = 'rita'")
    game(*GATE, 0.01)


def test_a_workbook_carries_the_marks(game):
    keys = draw(game, "--size", 5, "--review", "de.xlsx")
    book = load_workbook("de.xlsx")
    names = [cell.value for cell in book.active[1]]

    def fill(row, **cells):
        for name, value in cells.items():
            book.active.cell(row + 2, names.index(name) + 1, value)
        book.save("de.xlsx")

    assert [row[0].value for row in book.active.iter_rows(min_row=2)] == keys
    fill(0, approved="x")
    fill(1, translation="Richtig.", fault=" Major")
    fill(2, translation="Schöner.", fault="minor")
    fill(3, translation="Anders.")
    fill(4, approved="x", fault="major")
    [refused] = game.json("import", "--review", "de.xlsx", expect=3)["not_applied"]
    assert (refused["key"], refused["problem"]) == (keys[4], "unmended")
    assert figures(game, "reviewed", "faults", "unmarked") == (4, 2, 1)

    fill(3, fault="perhaps")
    assert "Write major or minor" in game("import", "--review", "de.xlsx", expect=2).stderr
    fill(3, fault="minor")
    fill(4, translation="Berichtigt.")
    game("import", "--review", "de.xlsx")
    assert figures(game, "reviewed", "faults", "unmarked") == (5, 2, 0)


@pytest.mark.parametrize(
    ("note", "outcome"),
    [("Major: wrong name", "major"), ("minor", "minor"), ("Minor characters say du", "unmarked")],
)
def test_xliff_carries_them_in_a_note(game, note, outcome):
    draw(game, "--size", 1, "--review", "de.xlf")
    game.replace("de.xlf", "</target>", f" Ja.</target><note>{note}</note>")
    game("import", "--review", "de.xlf")
    assert game.json("sample")["lines"][0]["outcome"] == outcome


def test_bad_requests_draw_nothing(game):
    for arguments, message in [
        (("sample", "--size", 0), "from 1 to"),
        (("sample", "--locale", "ja"), "no locale ja"),
        (("sample", "--review", "script.csv"), "the file exists"),
        (("sample", "--review", "de.txt"), "XLSX or XLIFF"),
        (("export", "--max-fault-rate", 0.05), "--strict"),
        ((*GATE, 5), "0.05"),
        ((*GATE, "nan"), "0.05"),
        ((*GATE, 0.05, "script.csv"), "whole locale"),
    ]:
        assert message in game(*arguments, expect=2).stderr
    assert game.sql("SELECT count(*) FROM samples") == [(0,)]
