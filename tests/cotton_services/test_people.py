"""Existing translations, edits in the files, and the record."""

import json

import openpyxl
import polib
import pytest

from cotton.checkout import disk
from cotton.errors import CottonError

RECORD = "translations/.cotton/de.tsv"
POT = "".join(
    f'msgid "{text}"\nmsgstr ""\n\n' for text in ("Open the gate", "Light the lamp", "Ring {bell}", "Go home")
)
PO = r"""msgid ""
msgstr ""
"Language: pl\n"
"Content-Type: text/plain; charset=UTF-8\n"

# Checked by the translator.
msgid "Open the gate"
msgstr "Otwórz bramę"

#, fuzzy
msgid "Light the lamp"
msgstr "Zapal świecę"

msgid "Ring {bell}"
msgstr "Zadzwoń"
"""


def facts(line):
    return line["state"], line["origin"], line["translation"]


def test_import_takes_peoples_work_and_reports_what_fails(game):
    game.write("game.pot", POT)
    game.write("old/pl.po", PO)
    result = game.json("import", "game.pot", "old/pl.po", "--by", "Ola", expect=3)
    assert [(one["key"], one["detail"].split(":")[0]) for one in result["problems"]] == [
        ("Ring {bell}", "placeholders")
    ]
    lines = game.lines("pl")
    assert facts(lines["Open the gate"]) == ("approved", "human", "Otwórz bramę")
    assert lines["Open the gate"]["approved_by"] == "Ola"
    assert facts(lines["Light the lamp"]) == ("needs_review", "human", "Zapal świecę")
    game.write("glossary.csv", "term,locale,translation\ngate,pl,brama\n")
    game("translate", "game.pot", "--to", "pl", "--glossary", "glossary.csv", expect=3)
    assert [(run.key, run.proposal) for run in game.last] == [("Light the lamp", True), ("Go home", False)]


@pytest.mark.parametrize(("flags", "export"), [((), "translations/pl.po"), (("--in-place",), "po/pl.po")])
def test_a_translation_beside_the_source_is_imported_and_is_the_base_of_the_export(game, flags, export):
    game.write("po/game.pot", POT)
    game.write("po/pl.po", PO)
    assert game.json("translate", "po", "--to", "pl", *flags, "--dry-run")["lines"] == 2
    for _ in range(2):
        game("translate", "po", "--to", "pl", *flags, expect=3)
        assert len(game.paid) == 2
        catalog = polib.pofile(game.read(export))
        assert catalog.find("Open the gate").tcomment == "Checked by the translator."
        assert (catalog.find("Light the lamp").msgstr, catalog.find("Light the lamp").fuzzy) == (
            "Zapal świecę",
            True,
        )
        lines = game.lines("pl")
        assert (lines["Light the lamp"]["proposal"], lines["Go home"]["origin"]) == (
            game.paid[0].text,
            "machine",
        )
        game.lose_database()
    game.replace(export, "#, fuzzy\n", "")
    game("translate", "po", "--to", "pl", *flags)
    assert facts(game.lines("pl")["Light the lamp"]) == ("approved", "human", "Zapal świecę")


@pytest.mark.parametrize(
    ("others", "flags", "asked"),
    [
        (("Tor", "Lampe"), (), []),
        (("Gate", "Lamp"), (), ["a", "b", "name"]),
        (("Tor", "Lampe"), ("--copies", "translate"), ["name"]),
        (("Gate", "Lamp"), ("--copies", "keep"), []),
    ],
)
def test_a_copy_of_the_source_is_kept_only_in_a_mostly_translated_file(game, others, flags, asked):
    game.write("script.csv", "key,text,de\nname,Maren,Maren\na,Gate,{}\nb,Lamp,{}\n".format(*others))
    said = game("translate", "script.csv", "--to", "de", *flags).stdout
    assert game.asked == asked
    assert ("--copies keep" if asked else "--copies translate") in said


def test_the_flag_overrides_copies_that_were_already_kept(game):
    game.write("script.csv", "key,text,de\nname,Maren,Maren\na,Gate,Tor\nb,Lamp,Lampe\n")
    game("translate", "script.csv", "--to", "de")
    game("translate", "script.csv", "--to", "de", "--copies", "translate")
    assert game.asked == ["name"]
    game.lose_database()
    game("translate", "script.csv", "--to", "de")
    assert (game.asked, game.lines()["name"]["origin"]) == ([], "machine")


@pytest.mark.parametrize("lost", [False, True])
def test_an_edit_in_the_export_is_a_persons_and_the_rest_stays_the_machines(translated, lost):
    translated.edit("gate", "Das Tor ist offen.")
    if lost:
        translated.lose_database()
    assert translated.json("translate")["found"]["edited"] == 1
    lines = translated.lines()
    assert facts(lines["gate"]) == ("approved", "human", "Das Tor ist offen.")
    assert facts(lines["lamp"])[:2] == ("translated", "machine")
    assert translated.asked == []


def test_an_edit_made_while_the_batch_runs_is_kept(translated, monkeypatch):
    async def work(*arguments):
        translated.edit("gate", "Das Tor ist offen.")
        await translated.work(*arguments)

    monkeypatch.setattr("cli.commands.translate._start", work)
    translated("translate", "--redo", expect=3)
    assert translated.table()["gate"]["de"] == "Das Tor ist offen."
    assert translated.lines()["gate"]["reason"] == "conflict"


@pytest.mark.parametrize("lost", [False, True])
def test_an_edit_in_the_source_table_reaches_the_export(game, lost):
    game.configure()
    game.write("script.csv", "key,text,de\ngate,Gate,Tor\nlamp,Lamp,Lampe\n")
    game("translate")
    game.replace("script.csv", "Tor", "Pforte")
    game.edit("lamp", "Leuchte")
    for _ in range(2):
        if lost:
            game.lose_database()
        game("translate")
        assert [row["de"] for row in game.table().values()] == ["Pforte", "Leuchte"]


@pytest.mark.parametrize(("choice", "kept"), [((), "Aus der App."), (("--proposal",), "Aus der Datei.")])
def test_when_both_sides_changed_both_are_kept_until_a_person_chooses(translated, choice, kept):
    translated("approve", "gate", "--text", "Aus der App.")
    translated.edit("gate", "Aus der Datei.")
    for command in (["export"], ["translate", "--redo", "--key", "gate"]):
        assert [one["key"] for one in translated.json(*command, expect=3)["conflicts"]] == ["gate"]
        assert translated.table()["gate"]["de"] == "Aus der Datei."
    assert (translated.asked, translated.lines()["gate"]["translation"]) == ([], "Aus der App.")
    translated("approve", "gate", *choice)
    translated("export", "--strict")
    assert (translated.table()["gate"]["de"], translated.lines()["gate"]["origin"]) == (kept, "human")


def test_a_stale_approved_line_keeps_its_text_and_is_proposed_for_once(translated):
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated.replace("script.csv", "is open", "is shut")
    translated("translate", expect=3)
    [proposal] = translated.last
    translated.lose_database()
    translated("translate", expect=3)
    line = translated.lines()["gate"]
    assert (translated.asked, line["stale"], line["proposal"]) == ([], True, proposal.text)
    assert translated.table()["gate"]["de"] == "Das Tor ist offen."
    translated("approve", "gate", "--proposal")
    translated("export", "--strict")
    assert translated.table()["gate"]["de"] == proposal.text


def test_a_proposal_from_the_record_is_still_the_machines_when_accepted(translated):
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated.replace("script.csv", "is open", "is shut")
    translated("translate", expect=3)
    translated.lose_database()
    translated("export")
    assert translated.json("approve", "gate", "--proposal")["origin"] == "machine"


def test_approve_runs_the_checks_and_a_waiver_travels_in_the_record(game):
    game.configure()
    game.script(hello="Hello, {name}.")
    game("translate")
    assert "placeholders" in game("approve", "hello", "--text", "Hallo.", expect=2).stderr
    line = game.json("approve", "hello", "--text", "Hallo.", "--waive", "placeholders", "--by", "Ada")
    assert (line["approved_by"], line["approved_at"] is not None) == ("Ada", True)
    game("export")
    game.lose_database()
    game("export", "--strict", "--approved-only")


def test_approve_refuses_a_text_over_the_limit(translated):
    assert "20,000" in translated("approve", "gate", "--text", "a" * 20_001, expect=2).stderr
    assert translated.lines()["gate"]["state"] == "translated"


def test_a_fresh_machine_writes_the_same_files(translated):
    translated("approve", "gate")
    translated("export")
    before = translated.files()
    translated.lose_database()
    assert translated.json("translate")["found"]["restored"] == 3
    assert (translated.asked, translated.files()) == ([], before)
    assert facts(translated.lines()["gate"])[:2] == ("approved", "machine")
    assert b"open" not in before[RECORD]


def test_an_older_checkout_is_not_taken_for_an_edit(translated):
    old = translated.files()
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated("export")
    for name, data in old.items():
        translated.write(name, data)
    translated("export")
    assert translated.table()["gate"]["de"] == "Das Tor ist offen."


def test_work_from_another_machine_arrives_with_its_commit(translated):
    old = translated.files()
    translated.configure(project="theirs")
    translated("translate", "--redo", "--key", "lamp")
    translated("approve", "gate")
    translated("export")
    theirs = translated.table()
    translated.write("cotton.toml", old["cotton.toml"])
    translated("translate")
    lines = translated.lines()
    assert translated.table() == theirs
    assert (lines["gate"]["state"], lines["lamp"]["origin"]) == ("approved", "machine")


def test_a_record_that_was_merged_or_saved_on_windows_still_counts(translated):
    old = translated.read(RECORD)
    translated("translate", "--redo")
    merged = f"<<<<<<< ours\n{old}=======\n{translated.read(RECORD)}>>>>>>> theirs\n"
    translated.write(RECORD, "\ufeff" + merged.replace("\n", "\r\n"))
    translated.lose_database()
    translated("translate")
    assert (translated.asked, {line["origin"] for line in translated.lines().values()}) == ([], {"machine"})
    assert len(translated.read(RECORD).splitlines()) == len(old.splitlines())


def test_a_damaged_record_is_refused_with_its_line(translated):
    translated.replace(RECORD, "lamp\ttranslated", "lamp\tfinished")
    assert f"{RECORD}, line 6" in translated("translate", expect=2).stderr


def test_without_its_record_the_database_still_knows_what_it_wrote(translated):
    (translated.folder / RECORD).unlink()
    translated("approve", "gate", "--text", "Das Tor ist offen.")
    translated("export")
    assert [line["origin"] for line in translated.lines().values()] == ["human", "machine", "machine"]


@pytest.mark.parametrize("writes", [1, 2])
def test_a_crash_between_two_writes_mislabels_nothing(translated, monkeypatch, writes):
    write, done = disk.write, []

    def failing(path, data):
        if len(done) == writes:
            raise CottonError("The disk is full.")
        done.append(write(path, data))

    with monkeypatch.context() as patch:
        patch.setattr(disk, "write", failing)
        translated("translate", "--redo", expect=1)
    translated.lose_database()
    translated("translate")
    assert (translated.asked, {line["origin"] for line in translated.lines().values()}) == ([], {"machine"})


def test_importing_cottons_own_export_makes_nothing_a_persons(translated):
    translated.write("copy.csv", translated.read("translations/script.csv").replace("Maschine 1", "Mensch"))
    translated("import", "script.csv", "copy.csv")
    assert [line["origin"] for line in translated.lines().values()] == ["human", "machine", "machine"]


def test_an_old_file_imported_again_does_not_undo_a_review(game):
    game.write("en.json", json.dumps({"gate": "Gate"}))
    game.write("old/de.json", json.dumps({"gate": "Tor", "gone": "Weg"}))
    assert game.json("import", "en.json", "old/de.json")["unknown_keys"] == 1
    game("approve", "gate", "--text", "Pforte")
    game("export")
    game("import", "en.json", "old/de.json")
    assert game.lines()["gate"]["translation"] == "Pforte"
    game.replace("old/de.json", "Tor", "Gatter")
    game("import", "en.json", "old/de.json", expect=3)
    assert (game.lines()["gate"]["translation"], game.lines()["gate"]["proposal"]) == ("Pforte", "Gatter")


def test_strict_lists_every_kind_of_line_that_must_not_ship(game):
    game.configure()
    game.write(
        "script.csv", "key,text,de\nbroken,Hi {name},Hallo\nstale,Gate,Tor\nfine,Lamp,Lampe\nmachine,Boat,\n"
    )
    game("translate")
    game.write("script.csv", game.read("script.csv").replace("Gate", "Door") + "fake,Bell,\n")
    game("translate", "--model", "pseudo", expect=None)
    game.write("script.csv", game.read("script.csv") + "new,Fish,\n")
    found = game.json("export", "--strict", "--approved-only", "--out", "build", expect=3)["problems"]
    assert {one["key"]: one["problem"] for one in found} == {
        "broken": "check", "stale": "stale", "machine": "unapproved", "fake": "pseudo", "new": "missing",
    }  # fmt: skip
    assert [row["de"] for row in game.table("build/script.csv").values()] == [
        "Hallo",
        "Tor",
        "Lampe",
        "",
        "",
        "",
    ]


def test_a_fresh_machine_exports_elsewhere_what_the_usual_folder_holds(translated):
    translated.lose_database()
    translated("export", "--strict", "--out", "build")
    assert translated.read("build/script.csv") == translated.read("translations/script.csv")
    assert translated.json("export")["files"] == ["translations/script.csv"]


def test_an_outside_reviewers_return_is_applied_except_where_the_line_moved_on(game):
    game.configure()
    game.script(
        edit="Gate", ok="Lamp", source="Boat", ours="Bell", broken="Hi {name}", left="=1+1", said="Fish"
    )
    game("translate")
    game("export", "--review", "de.xlsx", "--locale", "de")
    book = openpyxl.load_workbook(game.folder / "de.xlsx")
    header, *rows = book.active.iter_rows()
    cells = {row[0].value: {name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows}
    assert (cells["left"]["source"].value, cells["left"]["source"].data_type) == ("=1+1", "s")
    for key in ("edit", "source", "ours", "broken"):
        cells[key]["translation"].value = f"Neu {key}"
    cells["ok"]["approved"].value, cells["said"]["comment"].value = "x", "Which fish?"
    book.save(game.folder / "de.xlsx")
    game.replace("script.csv", "Boat", "Ship")
    game("approve", "ours", "--text", "Glocke")
    result = game.json("import", "--review", "de.xlsx", "--by", "Agentur", expect=3)
    assert (result["edited"], result["approved"], result["unchanged"]) == (1, 1, 1)
    assert {one["key"]: one["problem"] for one in result["not_applied"]} == {
        "source": "source_changed", "ours": "translation_changed", "broken": "check", "said": "comment",
    }  # fmt: skip
    lines = game.lines()
    assert [facts(lines[key]) for key in ("edit", "ours")] == [
        ("approved", "human", "Neu edit"),
        ("approved", "human", "Glocke"),
    ]
    assert "Neu ours" in game("show", "ours").stdout
    assert game.json("import", "--review", "de.xlsx", expect=3)["unchanged"] == 3
    assert "may hold a reviewer's work" in game("export", "--review", "de.xlsx", expect=2).stderr


def test_a_queue_travels_as_xliff_too(translated):
    translated("approve", "boat")
    assert translated.json("export", "--review", "de.xlf")["total"] == 2
    translated.replace("de.xlf", "Maschine 1: The gate is open.", "Das Tor ist offen.")
    assert translated.json("import", "--review", "de.xlf")["edited"] == 1
    assert translated.lines()["gate"]["translation"] == "Das Tor ist offen."


def test_status_shows_who_made_the_text_and_what_people_made_of_passed_lines(translated):
    translated("approve", "gate")
    translated.edit("lamp", "Mach Licht.")
    translated("export")
    [figures] = translated.json("status")["locales"]
    assert {kind: share["lines"] for kind, share in figures["provenance"].items()} == {
        "machine": 1, "machine_approved": 1, "human": 1, "pseudo": 0,
    }  # fmt: skip
    assert [(band["low"], band["reviewed"], band["changed"]) for band in figures["bands"]] == [(9, 2, 1)]
    assert "1 (50%)" in translated("status").stdout


def test_source_text_that_an_export_stood_in_with_is_not_a_persons_work(game):
    tips = [f"Line number {n}." for n in range(6)]
    game.configure(sources=["locales/en.json"], out="build")
    game.write("locales/en.json", json.dumps({"tips": tips[:5]}))
    game("translate")
    game.write("locales/en.json", json.dumps({"tips": tips}))
    game("export")
    assert json.loads(game.read("build/de.json"))["tips"][5] == tips[5]
    game.write("locales/de.json", game.read("build/de.json"))
    game("translate")
    assert game.asked == ["tips.5"]
