"""What an audit asks the judge, worked out from the files with no server."""

import json
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from cotton.audit.lines import draw, lines_of
from cotton.checkout.config import find_checkout
from cotton.delivery.check_report import check_translations
from cotton.delivery.file_pairs import read_translations
from cotton.errors import InputError
from cotton_model.prompts import build_request
from cotton_services.audits.audit import AuditSpec, plan_audit

RATED = "key,text,translation,label\na,The gate is open.,Das Tor ist offen.,ok\nb,Go now.,Bleib.,major\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan(files, *paths, locales=("de",), guidance=None, settings=None, **spec):
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")
    checkout, (source, *others) = find_checkout(), map(Path, paths or files)
    reading = read_translations(checkout, source, others, {}, locales)
    assert reading.unchecked == []
    return plan_audit(checkout, reading, AuditSpec(checkout.settings(settings or {}), guidance or {}, **spec))


def script(count, scene_size):
    rows = (f"k{n},s{n // scene_size},Gate {n} is open.,Tor {n} ist offen.\n" for n in range(count))
    return {"script.csv": "key,scene,text,de\n" + "".join(rows)}


def labels(audit):
    return {line.key: line.label for line in audit.blank.lines if line.label}


def asked(prompt):
    return json.loads(build_request(prompt).params["messages"][0]["content"][0]["text"])


def test_a_pack_shows_the_lines_around_it_in_its_scene():
    prompts = plan(script(21, scene_size=20)).inquiry.prompts
    assert [len(prompt.lines) for prompt in prompts] == [10, 10, 1]
    first, second, third = (json.dumps(asked(prompt)) for prompt in prompts)
    assert "Gate 10 " in first and "Tor 10 " in first and "Gate 11 " not in first
    assert "Gate 8 " in second and "Gate 7 " not in second and "Gate 20 " not in second
    assert "Gate 19 " not in third


def test_the_judge_is_told_what_the_checks_found():
    [prompt] = plan({"s.csv": "key,text,de\na,Pay 12 coins.,Zahl 21 Münzen.\nb,Go.,Geh.\n"}).inquiry.prompts
    first, second = asked(prompt)["lines"]
    assert "`12`" in first["warnings"][0] and "warnings" not in second


def test_a_samples_pack_takes_lines_of_several_files_but_of_one_locale():
    Path("game").mkdir()
    files = {f"game/{n}.csv": f"key,text,de,fr\na,Gate {n}.,Tor {n}.,Porte {n}.\n" for n in range(5)}
    prompts = plan(files, "game", locales=(), sample=9).inquiry.prompts
    assert sorted(len(prompt.lines) for prompt in prompts) == [4, 5]
    assert {(one.target_locale, line.candidate[:3]) for one in prompts for line in one.lines} == {
        ("de", "Tor"),
        ("fr", "Por"),
    }


def test_the_judge_is_told_the_glossary_cast_and_style():
    files = {
        "script.csv": "key,speaker,text,de\na,Odo,The gate is open.,Die Tür ist offen.\n",
        "terms.csv": "term,de\ngate,Tor\n",
        "cast.csv": "speaker,voice\nOdo,gruff\n",
        "cotton.toml": '[styles]\nde = "Plain words."\n',
    }
    [prompt] = plan(
        files, "script.csv", guidance={"glossary": "terms.csv", "cast": "cast.csv"}
    ).inquiry.prompts
    system = build_request(prompt).params["system"][0]["text"]
    assert asked(prompt)["glossary"] == [{"term": "gate", "use": ["Tor"]}]
    assert "gruff" in system and "Plain words." in system


@pytest.mark.parametrize("scene_size", [2, 25])
def test_short_scenes_share_packs_and_a_new_row_leaves_most_questions_as_they_were(scene_size):
    before = plan(script(400, scene_size)).inquiry
    text = script(400, scene_size)["script.csv"].replace("de\n", "de\nnew,intro,Hello.,Hallo.\n")
    assert len(before.prompts) <= 50
    assert len(set(plan({"script.csv": text}).inquiry.digests) & set(before.digests)) >= 320


def test_what_is_not_judged_is_counted():
    po = 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Hi %s"\nmsgstr "Hallo"\n\nmsgid "Go"\nmsgstr ""\n\n'
    coverage = plan({"de.po": po + '#, fuzzy\nmsgid "Stay"\nmsgstr "Geh"\n'}).blank.coverage
    assert (coverage.translations, coverage.untranslated, coverage.left_out) == (1, 1, 1)
    assert (coverage.check_errors, [error.key for error in coverage.errors]) == (1, ["Hi %s"])


def test_a_sample_fills_its_packs_across_scenes_and_is_the_same_each_time():
    def keys(size, **spec):
        audit = plan(script(200, scene_size=3), sample=size, **spec)
        return [[line.entry.key for line in prompt.lines] for prompt in audit.inquiry.prompts]

    assert list(map(len, keys(25))) == [10, 10, 5]
    assert keys(10) == keys(10) != keys(10, seed=1)
    assert set(keys(5)[0]) < set(keys(10)[0])
    assert not plan(script(5, scene_size=3), sample=5).blank.coverage.sampled


def test_every_line_is_as_likely_to_be_drawn():
    plan(script(10, scene_size=10))
    reading = read_translations(find_checkout(), Path("script.csv"))
    lines = lines_of(reading.pairs, check_translations(reading, find_checkout()))
    drawn = Counter(line.position for seed in range(2000) for line in draw(lines, 3, seed))
    assert len(drawn) == 10 and all(530 < count < 670 for count in drawn.values())


@pytest.mark.parametrize(
    "text",
    [
        RATED,
        RATED.replace(",", ";"),
        RATED.replace("label", " Label ").replace("major", " MAJOR "),
        "Ratings, week 3\n\n" + RATED.replace("\n", "\r\n\r\n"),
        RATED.replace("translation", "de") + "c,Wait.,Warte.,\n",
    ],
)
def test_labels_are_read_as_people_save_them_and_never_sent(text):
    audit = plan({"rated.csv": text}, labels="label")
    assert labels(audit) == {"a": "ok", "b": "major"}
    assert "major" not in json.dumps(asked(audit.inquiry.prompts[0])).lower()


def test_labels_may_be_in_the_translators_own_workbook():
    book = openpyxl.Workbook()
    for sheet, key, label in ((book.active, "a", "ok"), (book.create_sheet(), "b", "major")):
        sheet.append(["key", "de", "rating"])
        sheet.append([key, "Das Tor ist offen.", label])
    book.save("agency.xlsx")
    audit = plan({"script.csv": "key,text\na,Open.\nb,Go.\n"}, "script.csv", "agency.xlsx", labels="rating")
    assert labels(audit) == {"a": "ok", "b": "major"}


@pytest.mark.parametrize(
    ("files", "column", "message"),
    [
        ({"r.csv": RATED}, "rating", "no column is headed 'rating'; the header has 'key'"),
        ({"r.csv": RATED.replace("major", "awful")}, "label", "r.csv.*row 3.*the label is 'awful'"),
        ({"r.csv": RATED.replace("label", "comment")}, "comment", "the judge is shown the column"),
        ({"r.csv": RATED.replace("label", "label,Label")}, "label", "two columns"),
        (
            {"r.csv": RATED.replace(",ok", ",").replace(",major", ",")},
            "label",
            "no line to judge has a label",
        ),
        ({"en.json": '{"a": "Open."}', "de.json": '{"a": "Offen."}'}, "label", "this is no table"),
    ],
)
def test_unusable_labels_are_refused(files, column, message):
    with pytest.raises(InputError, match=message):
        plan(files, labels=column)


def test_one_column_cannot_rate_two_locales():
    with pytest.raises(InputError, match="--locale"):
        plan({"r.csv": "key,text,de,fr,label\na,Open.,Offen.,Ouvert.,ok\n"}, locales=(), labels="label")


def test_pseudo_localization_cannot_judge():
    with pytest.raises(InputError, match="has no judge"):
        plan({"r.csv": RATED}, settings={"model": "pseudo"})
