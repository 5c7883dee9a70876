import pytest
from lxml import etree

from cotton.errors import InputError
from cotton.formats import read

OLD = """<?xml version='1.0' encoding='UTF-8'?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
 <file original="game" source-language="en" datatype="plaintext"><body>
  <group id="menu">
   <trans-unit id="title" maxwidth="9" size-unit="char">
    <source>Café &amp; bar</source>
    <note>A sign</note>
   </trans-unit>
  </group>
  <group id="pause">
   <trans-unit id="title">
    <source>Hi <g id="1" ctype="bold"><ph id="2">%s</ph></g></source>
   </trans-unit>
   <trans-unit id="logo" translate="no"><source>logo.png</source></trans-unit>
  </group>
 </body></file>
</xliff>
"""
NEW = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de"
 xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0"><file id="f">
<unit id="a" slr:sizeRestriction="2,30"><segment state="initial"><source>One <ph id="1"/></source>
<target><![CDATA[Eins <]]></target></segment></unit>
<unit id="b"><segment><source>Two.</source></segment><ignorable><source> </source></ignorable>
<segment><source>Three.</source><target/></segment></unit></file></xliff>"""
TAGGED = '<g id="1"><ph id="2"/></g>, <hallo>'


def test_version_1():
    document = read(OLD.encode(), "game.xlf")
    assert [(entry.key, entry.text, entry.note, entry.max_length) for entry in document.entries] == [
        ("menu/title", "Café & bar", "A sign", 9),
        ("pause/title", 'Hi <g id="1"><ph id="2"/></g>', "", None),
    ]
    target = '\n    <target><g id="1" ctype="bold"><ph id="2">%s</ph></g>, &lt;hallo&gt;</target>'
    expected = OLD.replace("</g></source>", f"</g></source>{target}").replace(
        'text">', 'text" target-language="de">'
    )
    assert document.render({"de": {"pause/title": TAGGED}}).decode() == expected


def test_version_2():
    document = read(NEW.encode(), "game.xlf")
    assert [entry.key for entry in document.entries] == ["a", "b[1]", "b[2]"]
    assert (document.count, document.locales, document.entries[0].max_length) == (2, ("de",), 30)
    assert [(old.text, old.fuzzy) for old in document.translations("de").values()] == [("Eins <", True)]
    export = document.render({"de": {"a": 'Eins <ph id="1"/>', "b[2]": "Drei\x07"}}).decode()
    assert '<segment state="translated">' in export
    assert '<target>Drei<cp hex="0007"/></target>' in export


def test_another_languages_targets_are_left_out():
    root = etree.fromstring(read(NEW.encode(), "game.xlf").render({"fr": {"b[1]": "Deux."}}))
    assert (root.get("trgLang"), [target.text for target in root.iter("{*}target")]) == ("fr", ["Deux."])


def test_the_export_follows_the_source_and_keeps_the_base():
    base = read(OLD.encode(), "game.xlf").render({"de": {"menu/title": "Kneipe", "pause/title": TAGGED}})
    base = base.replace(b"<body>", b"<body><!-- ours -->")
    patched = OLD.replace("Café", "Inn").replace('"pause"', '"stop"')
    export = read(patched.encode(), "game.xlf").render({"de": {"stop/title": "Halt"}}, base)
    root = etree.fromstring(export)
    assert [group.get("id") for group in root.iter("{*}group")] == ["menu", "stop"]
    assert [target.text for target in root.iter("{*}target")] == ["Kneipe", "Halt"]
    assert b"<!-- ours -->" in export
    assert b"Inn &amp; bar" in export


def test_a_file_that_claims_latin_1_gets_references():
    data = OLD.replace("UTF-8", "ISO-8859-1").replace("é", "e").encode()
    export = read(data, "game.xlf").render({"de": {"menu/title": "Bär"}})
    assert etree.fromstring(export).findtext(".//{*}target") == "Bär"


@pytest.mark.parametrize("text", ['<x id="9"/>', '<g id="1">open', "</g>", "bell\x07"])
def test_a_text_that_would_break_the_file_is_refused(text):
    with pytest.raises(InputError, match="'pause/title' cannot be written"):
        read(OLD.encode(), "game.xlf").render({"de": {"pause/title": text}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<!DOCTYPE xliff [<!ENTITY a "b">]><xliff>&a;</xliff>', "entities"),
        ('<!DOCTYPE xliff SYSTEM "absent.dtd"><xliff>&a;</xliff>', "entities"),
        ("<xliff>\n<file>a & b</file></xliff>", "line 2: the XML is malformed"),
        ("<resources/>", "root element is <resources>"),
        pytest.param("<g>" * 100_000, "nested more than 64", id="deep"),
    ],
)
def test_malformed(text, message):
    with pytest.raises(InputError, match=message):
        read(text.encode(), "a.xlf")
