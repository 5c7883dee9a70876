"""Small scripts for drafts."""

import csv
import io

from cotton.checkout.sources import bare_source
from cotton.drafting.script import script_of
from cotton.entries import Entry, Existing

FERRY = """\
key,scene,speaker,listener,text,de
a1,dock,Maren,Pip,"Pip, bring the tide lantern to Saltmere.","Pip, bring die Flutlaterne nach Salzmoor."
a2,dock,Pip,Maren,"Is Saltmere far, aunt Maren?","Ist Salzmoor weit, Tante Maren?"
a3,dock,Maren,Pip,You can see Saltmere from the Drowned Bell.,Du siehst Salzmoor von dort aus.
b1,inn,Odo,Pip,Ask Maren. She runs the ferry.,
b2,inn,Pip,Odo,Does the ferry stop at the Drowned Bell?,
b3,inn,Odo,Pip,Only if the tide lantern burns.,
item,,,,Tide Lantern,Flutlaterne
"""


def script(*lines, source="en", to=("de",)):
    """Each line is an entry, a text, or a text with its translation into the first locale."""
    pairs = [line if isinstance(line, tuple) else (line, "") for line in lines]
    entries = [one if isinstance(one, Entry) else Entry(f"k{n}", one) for n, (one, _) in enumerate(pairs)]
    held = {
        entry.key: text if isinstance(text, Existing) else Existing(text)
        for entry, (_, text) in zip(entries, pairs, strict=True)
    }
    return script_of([bare_source("script.csv", source, entries, to)], lambda _: [(to[0], held)])


def ferry(to=("de",)):
    rows = table(FERRY)
    texts = [row.pop("de") for row in rows]
    return script(*zip((Entry(**row) for row in rows), texts, strict=True), to=to)


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
