import hashlib
import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.utils.escape import unescape

from cotton.entries import Entry, ReadOptions
from cotton.errors import InputError
from cotton.formats import limits, read

SCRIPT = 'key,text,speaker,max_length\ngreet,"Hello, you",Mira,20\nbye,Bye,,\n'


def texts(document):
    return {entry.key: entry.text for entry in document.entries}


def workbook(**sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A1"].font = Font(bold=True)
    book.save(output)
    return output.getvalue()


def repacked(data, path, change):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == path else old.read(name))
    return output.getvalue()


def test_the_plain_script_has_every_column():
    data = b"key,text,speaker,listener,scene,note,max_length\na,Hi,Mira,Tom,dock,warmly,12\n"
    assert read(data, "s.csv").entries == [
        Entry("a", "Hi", 2, "Mira", "Tom", "dock", "warmly", max_length=12)
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "key;text;speaker;max_length\ngreet;Hello, you;Mira;20\nbye;Bye;;\n",
        "key\ttext\tspeaker\tmax_length\ngreet\tHello, you\tMira\t20.0\nbye\tBye",
        "\ufeff" + SCRIPT.replace("\n", "\r\n"),
        SCRIPT.replace("key,text,speaker,max_length", "KEY, Text ,Speaker,Max Length"),
        SCRIPT.replace("\n", "\n\n,,,\n"),
        "Harbour script, draft 2\nLanguage,English\n\n" + SCRIPT,
        "sep=,\n" + SCRIPT,
        'key, text, speaker, max_length\ngreet, "Hello, you", Mira, 20\nbye, Bye, ,\n',
    ],
)
def test_the_ways_people_save_it(saved):
    document = read(saved.encode(), "s.csv")
    found = [(entry.key, entry.text, entry.speaker, entry.max_length) for entry in document.entries]
    assert found == [("greet", "Hello, you", "Mira", 20), ("bye", "Bye", "", None)]
    assert document.render({"de": {}}) == saved.encode()
    assert document.translations("de", document.render({"de": {"bye": " Ade; du"}}))["bye"].text == " Ade; du"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"key,line\na,b\n", "row 1: missing column 'text'"),
        (b"key,line\ngreet,Hi\nlang,English\nbye,Bye\n", "row 1: missing column 'text'"),
        (b"key,text\na,b\n\na,c\n", "row 4: duplicate key 'a', first used in row 2"),
        (b"key,text\n,b\n", "row 2: the row has a text but no key"),
        (b"key,text\na,Hello, you\n", "row 2: the row has 3 cells"),
        (b"key,text\na,b\nc,caf\xe9\n", "line 3: the text is not valid UTF-8.*--encoding"),
        (b"key,text\na,b\0\n", "line 2: the file has a NUL"),
        (b'key,text\na,"b\nc,d\n', "row 2 .*not closed"),
        (b"key,text,max_length\na,b,short\n", "row 2: max_length is 'short'"),
        (b"key,text,max_length\na,b,1.000\n", "row 2: max_length is '1.000'"),
        (b"key,text,de,German\na,b,c,d\n", "two columns are headed 'de'"),
        (b"", "the file is empty"),
        pytest.param(b"key,text\na," + b"x" * 20_001, "row 2: .*too long", id="long"),
        pytest.param(b"key,text\na," + b"x" * 200_000, "row 2 .*too long", id="longer"),
        pytest.param(b"," * 2_000, "more than 1,000 columns", id="wide"),
    ],
)
def test_bad_input_names_place_and_cause(data, message):
    with pytest.raises(InputError, match=f"^s.csv.*{message}"):
        read(data, "s.csv")


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        read(SCRIPT.encode(), "s.csv")


def test_the_export_gains_a_column_per_locale():
    export = read(SCRIPT.encode(), "s.csv").render({"ja": {"bye": "またね"}, "de": {"greet": "Hallo, du"}})
    assert export.decode() == (
        'key,text,speaker,max_length,de,ja\ngreet,"Hello, you",Mira,20,"Hallo, du",\nbye,Bye,,,,またね\n'
    )
    assert read(export, "s.csv").locales == ("de", "ja")


def test_an_export_follows_the_source_and_keeps_the_bases_columns():
    base = b"key,text,fr,checked by\ngone,Old,Vieux,\nbye,Farewell,Adieu,Zoe\n"
    export = read(b"key,text\nnew,New\nbye,Bye\n", "s.csv").render({"de": {"new": "Neu"}}, base)
    assert export == b"key,text,fr,checked by,de\nnew,New,,,Neu\nbye,Bye,Adieu,Zoe,\n"


def test_a_base_saved_by_another_program_keeps_its_looks():
    base = b'"key";"text";"de"\r\n"a";"One";"Eins"\r\n"b";"Two";""\r\n'
    export = read(b"key,text\na,One\nb,Two\n", "s.csv").render({"de": {"b": "Zwei"}}, base)
    assert export == base.replace(b'""', b'"Zwei"')


def test_indonesian_does_not_overwrite_an_id_column():
    export = read(b"id,text\na,One\n", "s.csv").render({"id": {"a": "Satu"}})
    assert export == b"id,text,Indonesian(id)\na,One,Satu\n"


def test_a_rare_language_is_read_back():
    document = read(b"key,text\na,One\n", "s.csv")
    first = document.render({"se": {"a": "Okta"}})
    assert document.render({"se": {"a": "Ovtta"}}, first) == b"key,text,se\na,One,Ovtta\n"


def test_a_code_page_is_kept_while_it_holds_the_texts():
    document = read("key,text\na,猫\n".encode("shift_jis"), "s.csv", ReadOptions(encoding="shift_jis"))
    assert document.render({"en": {"a": "Cat"}}).decode("shift_jis") == "key,text,en\na,猫,Cat\n"
    assert document.render({"de": {"a": "Kätzchen"}}).decode() == "\ufeffkey,text,de\na,猫,Kätzchen\n"


def test_a_translators_own_table():
    document = read(b"key,text\na,One\n", "s.csv")
    assert document.translations("de", b"key,text\na,Eins\n", "de.csv")["a"].text == "Eins"
    assert document.translations("de", b"key,German\na,Eins\n", "done.csv")["a"].text == "Eins"
    assert document.translations("de", b"key,text\na,One\n", "de/s.csv") == {}


def test_godot():
    data = b',en,de,_notes\nHI,Hello,"Hallo" ,x\nHI,Hey,,\n'
    document = read(data, "text.csv")
    assert (document.format, document.source_locale, document.locales) == ("csv-godot", "en", ("de",))
    assert texts(document) == {"HI": "Hello", "HI#2": "Hey"}
    assert document.render({"pt-BR": {"HI": "Oi"}, "de-DE": {"HI#2": "He"}}) == (
        b',en,de,_notes,pt_BR\nHI,Hello,"Hallo" ,x,Oi\nHI,Hey,He,,\n'
    )


def test_every_full_row_grows_with_the_header():
    export = read(b"keys,en\n# Menu,\n,\n\nGO,Go\n", "text.csv").render({"de": {"GO": "Los"}})
    assert export == b"keys,en,de\n# Menu,,\n,,\n\nGO,Go,Los\n"


def test_godots_keys_may_be_the_source_and_have_a_context():
    document = read("ja,?context,en\n紙,noun,Paper\n紙,,\n".encode(), "text.csv")
    assert (texts(document), document.source_locale) == ({"noun|紙": "紙", "紙": "紙"}, "ja")
    assert document.render({"en": {"紙": "Sheet"}}).decode().endswith("Paper\n紙,,Sheet\n")


EGGS = b"keys,?plural,en,de\nEGG,EGGS,%d egg,%d Ei\n,,%d eggs,%d Eier\nGO,,Go,\n"
POLISH = {"EGG[one]": "%d jajko", "EGG[few]": "%d jajka", "EGG[many]": "%d jajek"}


def test_a_godot_plural_gains_the_targets_rows_and_rule():
    document = read(EGGS, "text.csv")
    assert [entry.key for entry in document.entries if document.applies(entry, "pl")] == [*POLISH, "GO"]
    assert document.render({"de": {"EGG[other]": "%d Eier"}}) == EGGS
    _, rule, *rows = document.render({"pl": POLISH}).decode().splitlines()
    assert rule.startswith('?pluralrule,,,,"nplurals=3;')
    assert rows == [
        "EGG,EGGS,%d egg,%d Ei,%d jajko",
        ",,%d eggs,%d Eier,%d jajka",
        ",,,,%d jajek",
        "GO,,Go,,",
    ]


def test_godots_plural_forms_outlive_a_change_of_the_script():
    base = read(EGGS, "text.csv").render({"pl": POLISH})
    document = read(EGGS.replace(b"GO,,Go", b"RUN,,Run"), "text.csv")
    export = document.render({"de": {"RUN": "Lauf"}}, base)
    assert export == base.replace(b"GO,,Go,", b"RUN,,Run,Lauf")
    partial = document.render({"pl": {"EGG[few]": None}}, export)
    assert partial == export.replace(b"%d jajka", b"%d eggs")
    assert b",,,,\n" not in document.render({"pl": dict.fromkeys(POLISH)}, export)


def test_unitys_comments_on_the_source_are_notes():
    data = b"Key,Id,Shared Comments,English(en),English(en) Comments\nhi,1,Title,Hello,Warmly\n"
    assert read(data, "UI.csv").entries[0].note == "Title\nWarmly"


def test_a_japanese_table_into_english():
    document = read("keys,ja\nCAT,猫\n".encode(), "text.csv")
    assert document.translations("en", document.render({"en": {"CAT": "Cat"}}))["CAT"].text == "Cat"


def test_unity():
    document = read(b"Key,Id,Shared Comments,English(en)\nhi,1817561699180544,A greeting,Hello\n", "UI.csv")
    assert (document.markup, document.entries[0].note) == ("unity", "A greeting")
    header, row = document.render({"zh-Hans": {"hi": "你好"}}).decode().splitlines()
    assert header.endswith(",English(en),Chinese (Simplified)(zh-Hans)")
    assert row == "hi,1817561699180544,A greeting,Hello,你好"


def test_mapped_columns():
    data = '"id","0","11","13"\n"# Roles"\n"cat","Cat","猫"\n'.encode()
    columns = {"key": "id", "ja": "11", "en": "0", "zh-Hans": "13"}
    document = read(data, "s.csv", ReadOptions("ja", columns=columns))
    assert (texts(document), document.locales) == ({"cat": "猫"}, ("en",))
    assert document.render({"zh-Hans": {"cat": "猫咪"}}) == data[:-1] + ',"猫咪"\n'.encode()
    with pytest.raises(InputError, match="missing column '99'"):
        read(data, "s.csv", ReadOptions(columns={"key": "id", "en": "99"}))


def test_yarn_keeps_the_sources_lock():
    lock = hashlib.sha256(b"Mira: Hi").hexdigest()[:8]
    header = "language,id,text,file,node,lineNumber,lock,comment\n"
    source = f"{header}en,line:1,Mira: Hi,a.yarn,Dock,3,{lock},\nen,line:2,Leave,a.yarn,Dock,4,0,\n"
    document = read(source.encode(), "Story (en).csv")
    assert [(entry.speaker, entry.scene) for entry in document.entries] == [("Mira", "Dock"), ("", "Dock")]
    assert document.destination("de") == "Story (de).csv"
    export = document.render({"de": {"line:1": "Mira: Hallo"}})
    rows = f"de,line:1,Mira: Hallo,a.yarn,Dock,3,{lock},\nde,line:2,Leave,a.yarn,Dock,4,0,\n"
    assert export.decode() == header + rows
    outdated = export.replace(lock.encode(), b"ffffffff")
    assert document.translations("de", outdated)["line:1"].fuzzy
    assert document.render({"de": {"line:1": "Mira: Hallo"}}, outdated) == export


def test_xlsx_changes_only_the_translated_cells_and_keeps_them_text():
    data = workbook(
        About=[["Read me"]],
        Menu=[[None, "English", "Japanese"], ["go", "Go", "行く", "=LEN(B2)"], [], [7, "Seven"]],
        Roles=[["Roles"], [None, "English"], ["go", "Scout"]],
    )
    document = read(data, "Strings.xlsx")
    assert texts(document) == {"go": "Go", "7": "Seven", "go#2": "Scout"}
    new = {"ja": {"7": "=1+1"}, "de": {"go#2": " 007\r\n_x0041_"}}
    export = document.render(new)
    book = openpyxl.load_workbook(io.BytesIO(export))
    assert (book["Menu"]["C4"].value, book["Menu"]["C4"].data_type) == ("=1+1", "s")
    assert (book["Menu"]["D2"].value, book["Menu"]["A1"].font.bold) == ("=LEN(B2)", True)
    assert [unescape(cell.value) for cell in book["Roles"]["C"][1:]] == ["German", " 007\r\n_x0041_"]
    assert document.render(new) == document.render(new, export) == export
    assert document.render({"ja": {"go": "行く"}}) == data


def test_a_new_xlsx_column_spares_a_formula_without_a_value():
    export = read(workbook(Menu=[["key", "text"], ["a", "One", "=LEN(B2)"]]), "s.xlsx").render(
        {"de": {"a": "Eins"}}
    )
    assert [cell.value for cell in openpyxl.load_workbook(io.BytesIO(export))["Menu"][2]] == [
        "a",
        "One",
        "=LEN(B2)",
        "Eins",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda part: part + b" " * 12_000_000, "unpacks to 11 MB"),
        (lambda part: b'<!DOCTYPE x [<!ENTITY a "b">]>' + part, "entities"),
        (lambda part: part[:-20], "not a readable XLSX"),
        (lambda part: b"<a>" * 5000, "not a readable XLSX"),
        (lambda part: part.replace(b'"B2"', b'"XFD2"'), "more than 1,000 columns"),
    ],
)
def test_a_damaged_workbook_is_refused(change, message):
    data = repacked(workbook(Menu=[["key", "text"], ["a", "b"]]), "xl/worksheets/sheet1.xml", change)
    with pytest.raises(InputError, match=message):
        read(data, "s.xlsx")
