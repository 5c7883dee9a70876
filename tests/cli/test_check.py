"""`cotton check` on files, among them the faults in files that shipped in real games."""

import subprocess
import sys

import pytest

SCRIPT = """key,text,de,fr
hi,Hi {name},Hallo {Name},Salut {name}
run,<b>Run</b>,<b>Lauf</b>,
n,%d coins,%d Münzen,
"""
EGGS = 'msgid ""\nmsgstr "Language: pl\\n{}"\n\nmsgid "%d egg"\nmsgid_plural "%d eggs"\n{}'
POLISH = "Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);"


def summary(report):
    return [
        (found["key"], found["locale"], found["check"], found["severity"]) for found in report["findings"]
    ]


def test_every_column_of_a_table_is_checked(check):
    status, report = check({"s.csv": SCRIPT}, "s.csv", "--json")
    assert (status, report["segments"], report["checked"]) == (3, 3, 4)
    assert set(summary(report)) == {("hi", "de", "placeholders", "error")}
    assert report["findings"][0]["file"] == "s.csv"


def test_the_text_report_names_the_place_and_the_profile(check):
    _, text = check({"s.csv": SCRIPT}, "s.csv")
    assert "s.csv:2: error [placeholders] hi (de): `{name}` is missing" in text
    assert "braces+printf+unity" in text


@pytest.mark.parametrize("flags", [("--locale", "fr"), ("--skip", "h*")])
def test_flags_narrow_the_check(check, flags):
    assert check({"s.csv": SCRIPT}, "s.csv", *flags)[0] == 0


def test_a_locale_that_is_absent_or_unknown_is_no_pass(check):
    status, message = check({"s.csv": SCRIPT}, "s.csv", "--locale", "ja")
    assert (status, "no column holds ja" in message) == (2, True)
    status, message = check({"a.json": '{"k": "Hi"}', "b.json": '{"k": "Hallo"}'}, "a.json", "b.json")
    assert (status, "--locale" in message) == (2, True)


def test_cotton_toml_gives_the_glossary_and_patterns(check):
    files = {
        "cotton.toml": "glossary = 'terms.csv'\npatterns = ['~\\w+~']\n",
        "terms.csv": "term,kind\nMira,keep\n",
        "en.json": '{"a": "Ask Mira", "b": "Press ~jump~"}',
        "de.json": '{"a": "Frag Myra", "b": "Drücke ~Sprung~"}',
    }
    _, report = check(files, "en.json", "de.json", "--json")
    assert {found["check"] for found in report["findings"]} == {"keep_term", "placeholders"}


def test_warnings_alone_exit_0(check):
    script = "key,text,es,zh-Hans\na,Cloak,Capa,\nb,Cape,Capa,\nc,Fire Rune,,火焰符文\nd,Ice Rune,,寒冰咒印\n"
    status, report = check({"s.csv": script}, "s.csv", "--json")
    assert status == 0
    assert summary(report) == [("b", "es", "same_name", "warning"), ("d", "zh-Hans", "term_drift", "warning")]


@pytest.mark.parametrize(
    ("header", "forms", "status"),
    [
        (POLISH, ["%d jajko", "%d jajka", "%d jajek"], 0),
        (POLISH, ["%d jajko", "", ""], 3),
        (POLISH, ["%d jajko", "%d jajka"], 3),
        ("", ["%d jajko", "%d jajka", "%d jajek"], 3),
        ("Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;", ["%d jajko", "%d jajka", "%d jajek"], 3),
    ],
)
def test_a_plural_needs_its_rule_and_all_its_forms(check, header, forms, status):
    text = EGGS.format(header, "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(forms)))
    code, report = check({"pl.po": text}, "pl.po", "--json")
    assert (code, [found["check"] for found in report["findings"]]) == (status, ["plurals"] * (status == 3))


def test_an_i18next_plural_needs_the_locales_keys(check):
    files = {
        "en.json": '{"egg_one": "{{count}} egg", "egg_other": "{{count}} eggs"}',
        "ru.json": '{"egg_one": "{{count}} яйцо", "egg_other": "{{count}} яйца"}',
    }
    _, report = check(files, "en.json", "ru.json", "--json")
    assert "lacks few, many" in report["findings"][0]["message"]


@pytest.mark.parametrize(("rule", "status"), [("", 3), ("nplurals=2; plural=(n != 1);", 0)])
def test_a_godot_plural_needs_the_forms_of_its_rule(check, rule, status):
    table = f"en,?plural,pl\n?pluralrule,,{rule}\n%d egg,%d eggs,%d jajko\n,,%d jajek\n"
    assert check({"s.csv": table}, "s.csv")[0] == status


def test_a_fuzzy_entry_is_no_translation(check):
    text = 'msgid ""\nmsgstr "Language: de\\n"\n\n#, fuzzy\nmsgid "Hi %s"\nmsgstr "Hallo"\n'
    status, report = check({"de.po": text}, "de.po", "--json")
    assert (status, report["checked"]) == (0, 0)


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({"s.csv": 'keys,en,de\nK,"Say \\"hi\\"",Sag\n'}, 2, "quote"),
        ({"s.csv": "keys;en;de\nGO;Go;Los\n"}, 0, "Checked 1 translation"),
        (
            {"en.json": '{"a": "Honey", "b": "Wax"}', "es.json": '{"a": "Miel" "b": "Cera"}'},
            2,
            "es.json, line 1",
        ),
        (
            {"s.csv": "key,text,max_length,de\nk,Speed limit,12,Geschwindigkeitsbegrenzung\n"},
            3,
            "limit is 12",
        ),
    ],
)
def test_faults_in_files_that_shipped(check, files, status, words):
    code, text = check(files, *files)
    assert code == status
    assert words in text


def test_the_engines_name_for_a_locale_finds_its_column(check):
    _, report = check({"s.csv": "keys,en,zh-CN\nGO,Go {0},走\n"}, "s.csv", "--locale", "zh-Hans", "--json")
    assert summary(report) == [("GO", "zh-Hans", "placeholders", "error")]


def test_the_command_loads_no_server_or_model_library(tmp_path):
    (tmp_path / "s.csv").write_text(SCRIPT, encoding="utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "cli.main", "check", "s.csv"]
    done = subprocess.run(command, cwd=tmp_path, env={}, capture_output=True, text=True, check=False)
    assert done.returncode == 3
    assert not [name for name in ("temporalio", "sqlalchemy", "anthropic") if name in done.stderr]
