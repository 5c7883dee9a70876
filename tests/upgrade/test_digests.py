"""Digests that databases and records already hold. If one changes, its lines go stale and are billed again.

Every value was computed by release c463156. Correct the code, never the value.
"""

from dataclasses import asdict, make_dataclass

import pytest

from cotton.checkout.config import FileOptions
from cotton.checkout.record import label, text_digest
from cotton.checkout.sources import Guidance, bare_source, read_source
from cotton.digests import digest
from cotton.engine.settings import BatchSettings
from cotton.entries import Entry, Existing
from cotton.guidance.cast import CastEntry
from cotton.guidance.terms import Term
from cotton.registration.plan import Known, Request
from cotton.registration.planner import make_plan
from cotton.script.record_row import Row

TERMS = (
    Term("Tobin", "de", ("Tobias",)),
    Term("lantern", "de", ("Laterne", "Leuchte"), note="Not the \"lamp\"; it's Odo's"),
    Term("lantern", "de", ("Lampe",), "forbidden"),
    Term("lantern", "de-AT", ("Latern",)),
    Term("lantern", "ja", ("ランタン",), variants=("lanthorn",)),
    Term("Gull Rock", kind="keep"),
)
CAST = (
    CastEntry("Odo", "male", 'Gruff; says "aye"\nand won\'t smile \\ ever', note="Âge: 60\u00a0ans"),
    CastEntry("Odo", listener="Mira", locale="de", address="du"),
    CastEntry("Odo", listener="Mira", locale="de-AT", address="Ihr"),
    CastEntry("Odo", listener="Pip", locale="ja", address="お前"),
    CastEntry("Mira", "female", "Quick"),
)
GUIDANCE = Guidance(TERMS, CAST)
GATE = "The gate is open."

# The text and the other fields of an entry, the locale, and the line's inputs.
LINES = {
    "plain": (GATE, {}, "de", "81454000.00000000.00000000.00000000.00000000"),
    "unicode": ("Ça va, señor? 😀", {}, "de", "6df21b23.00000000.00000000.00000000.00000000"),
    "line feed": ("One\nTwo", {}, "de", "43362041.00000000.00000000.00000000.00000000"),
    "carriage return": ("One\r\nTwo", {}, "de", "43362041.00000000.00000000.00000000.00000000"),
    "place": (GATE, {"scene": "harbor", "row": 7}, "de", "81454000.00000000.00000000.00000000.00000000"),
    "note": (GATE, {"note": "Shouted"}, "de", "81454000.8fb15cc4.00000000.00000000.00000000"),
    "length": (GATE, {"max_length": 24}, "de", "81454000.7b47f0d4.00000000.00000000.00000000"),
    "both limits": (
        GATE,
        {"max_length": 24, "max_lines": 2},
        "de",
        "81454000.779ee975.00000000.00000000.00000000",
    ),
    "plural": (
        "%d boats",
        {"plural": "few", "sibling": "%d boat"},
        "pl",
        "3a9c8f3d.00000000.00000000.00000000.00000000",
    ),
    "term": ("Ask Tobin.", {}, "de", "8e6e2321.00000000.1d02db89.00000000.00000000"),
    "term of another locale": ("Ask Tobin.", {}, "ja", "8e6e2321.00000000.00000000.00000000.00000000"),
    "several rules": ("Tobin has the lantern.", {}, "de", "78dc0736.00000000.902bec62.00000000.00000000"),
    "regional term": ("Light the lantern.", {}, "de-AT", "c8e4f7ee.00000000.e73e6b88.00000000.00000000"),
    "variant": ("Light the lanthorn.", {}, "ja", "a09592ff.00000000.eb05d5e0.00000000.00000000"),
    "kept term": ("Sail to Gull Rock.", {}, "fr", "57e02a67.00000000.d25c71aa.00000000.00000000"),
    "unknown speaker": (GATE, {"speaker": "Guard"}, "de", "81454000.ad74f74b.00000000.00000000.00000000"),
    "speaker": (GATE, {"speaker": "Odo"}, "de", "81454000.14e2bee7.00000000.0265b052.00000000"),
    "listener": (
        GATE,
        {"speaker": "odo", "listener": "Mira"},
        "de",
        "81454000.48e55d40.00000000.f2863752.00000000",
    ),
    "regional address": (
        GATE,
        {"speaker": "Odo", "listener": "Mira"},
        "de-AT",
        "81454000.02444705.00000000.53bcb015.00000000",
    ),
    "honorific": (
        GATE,
        {"speaker": "Odo", "listener": "Pip"},
        "ja",
        "81454000.d8fc5c49.00000000.08c84886.00000000",
    ),
    "listener alone": (GATE, {"listener": "Mira"}, "fr", "81454000.9d55e55a.00000000.00f575e6.00000000"),
}
FILES = {
    "game.pot": "#. Speaker: Odo\n#. max-length: 30\n"
    'msgid "%d lantern"\nmsgid_plural "%d lanterns"\nmsgstr[0] ""\n',
    "script.csv": "key,text,speaker,listener,note,max_length\ngate, Ask Tobin. ,Odo,Mira,Shouted,40\n",
    "en.json": '{"menu": {"quit": "Leave Gull Rock, {name}?"}}',
    "en.xlf": '<xliff version="1.2"><file source-language="en"><body><trans-unit id="a">'
    '<source>Ask <g id="1">Tobin</g> &amp; go.</source><note>Calm</note></trans-unit></body></file></xliff>',
    "tl/german/a.rpy": 'translate german start_0a1b2c3d:\n    # Mira "Hello,  [name]."\n    Mira ""\n',
    "lines.csv": "language,id,text,file,node,lineNumber,lock,comment\n"
    "en,line:1,Odo: Aye.,a.yarn,Start,1,ab,\n",
}
READ = {
    "game.pot": [
        "260e3ef2.6514aec4.91d9e613.0265b052.00000000",
        "5a1dd338.6514aec4.91d9e613.0265b052.00000000",
    ],
    "script.csv": ["63711b9c.ead2f683.1d02db89.f2863752.00000000"],
    "en.json": ["700d5c37.00000000.d25c71aa.00000000.00000000"],
    "en.xlf": ["0229f43e.551b79be.1d02db89.00000000.00000000"],
    "tl/german/a.rpy": ["be451e51.27874bb8.00000000.08e1d24b.00000000"],
    "lines.csv": ["4dc5e5e1.14e2bee7.00000000.0265b052.00000000"],
}


def inputs(source, guidance=GUIDANCE):
    plan = make_plan(Request("game", [source], "test", guidance=guidance), Known(), BatchSettings())
    return [line.inputs for _, line in plan.lines(source)]


def of_case(name, guidance=GUIDANCE):
    text, fields, locale, _ = LINES[name]
    [found] = inputs(bare_source("script", "en", [Entry("key", text, **fields)], [locale]), guidance)
    return found


@pytest.mark.parametrize("name", LINES)
def test_a_lines_inputs_are_the_releases(name):
    assert of_case(name) == LINES[name][-1]


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_to_the_same_inputs(name):
    assert inputs(read_source(FILES[name].encode(), name, FileOptions(), ["de"])) == READ[name]


def test_a_style_guide_and_the_order_of_rows_are_no_inputs():
    guidance = Guidance(TERMS[::-1], CAST[::-1], {"de": "Keep it short."})
    for name in ("several rules", "listener", "speaker"):
        assert of_case(name, guidance) == LINES[name][-1]


def test_the_name_and_further_fields_of_a_class_are_no_inputs():
    def renamed(entry):
        fields = asdict(entry) | {"row": 3}
        return make_dataclass("Renamed", fields, frozen=True)(**fields)

    guidance = Guidance(tuple(map(renamed, TERMS)), tuple(map(renamed, CAST)))
    for name in ("several rules", "regional address"):
        assert of_case(name, guidance) == LINES[name][-1]


def test_the_records_digests_are_the_releases():
    row = Row("approved", "human", LINES["plain"][-1], digest("Das Tor ist offen."), '{"by":"mira"}')
    found = [row.mark, text_digest(Existing("Das Tor ist offen.", fuzzy=True)), label("Dlg,0A|" + GATE)]
    assert found == ["19f0c6b1:f1a9106c", "19f0c6b1~", "#eb0d4815fb3dc3c9"]
