"""How many of a real glossary's terms `cotton draft` finds, and what a draft of a long script costs.

    python -m benchmarks.draft terms path/to/unknown-horizons
    python -m benchmarks.draft cost path/to/dialogue.pot [--lines 50000] [--scene-lines N] [--line-bytes N]

`terms` takes a folder with uh/ and terminology/, as Unknown Horizons has them in po/. `cost` repeats a
file's lines with other names until the script is long enough, and has the stand-in model answer every
question at the greatest length that the briefs allow. It bills a token for every 4 bytes.
"""

import argparse
import itertools
import re
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import bare_source, read_source
from cotton.checks.terms import has_form
from cotton.drafting.candidates import find_candidates
from cotton.drafting.script import excerpt, script_of, term_key
from cotton.drafting.settled import Settled
from cotton.engine.experience import THINKING_TOKENS
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import RunSpec
from cotton.entries import Entry
from cotton.guidance.glossary import Glossary, read_glossary
from cotton.guidance.glossary.words import fold, is_unspaced
from cotton.guidance.terms import Term
from cotton_model.estimate import estimate
from cotton_model.prompts import build_request
from cotton_services.drafting import Drafting
from tests.support.standin import Received, StandIn

LOCALES = {"de": "de", "fr": "fr", "ja": "ja", "pl": "pl", "ru": "ru", "zh_CN": "zh-Hans"}


def read(path, *locales):
    return read_source(path.read_bytes(), path.name, FileOptions(source_locale="en"), locales)


def terms(folder):
    script = script_of([read(folder / "uh/unknown-horizons.pot", "de")])
    theirs = {
        term_key(entry.text): entry.text
        for entry in read(folder / "terminology/pootle-terminology.pot").entries
    }
    counts = {
        key: sum(map(bool, map(Glossary([Term(text)]).find, prose(script)))) for key, text in theirs.items()
    }
    found = [term_key(candidate.term) for candidate in find_candidates(script)]
    print(f"{len(script.lines)} lines, {len(found)} candidates, {len(theirs)} distinct terms in the glossary")
    print(f"{len(theirs.keys() & found) / len(found):.0%} of the candidates are in the glossary")
    for fewest in (0, 1, 2, 5):
        wanted = {key for key, count in counts.items() if count >= fewest}
        hit = len(wanted.intersection(found))
        print(f"recall of terms in {fewest} or more lines: {hit} of {len(wanted)}, {hit / len(wanted):.0%}")
    for name, locale in LOCALES.items():
        settled(folder, name, locale)
    for name in ("ja", "zh_CN"):
        as_source(folder, name, LOCALES[name])


def as_source(folder, name, locale):
    """Takes a translation for the script, and the glossary's translations for its terms."""
    texts = read(folder / f"uh/{name}.po").document.translations(locale).values()
    entries = [Entry(f"line{n}", one.text) for n, one in enumerate(texts) if is_unspaced(one.text)]
    script = script_of([bare_source("script.csv", locale, entries, ["en"])])
    rules = read_glossary((folder / f"terminology/{name}.po").read_bytes(), f"{name}.po")
    theirs = {word for rule in rules for word in rule.translations}
    wanted = {word for word in theirs if sum(word in text for text in prose(script)) > 1}
    found = {candidate.term for candidate in find_candidates(script)}
    hit = len(wanted & found)
    print(f"{locale} as the source: {len(entries)} lines, {len(found)} candidates; ", end="")
    print(f"recall of terms in 2 or more lines: {hit} of {len(wanted)}, {hit / len(wanted):.0%}")


def prose(script):
    return (line.prose for line in script.lines)


def settled(folder, name, locale):
    """The glossary is years older than the translations, so a difference need not be a mistake."""
    source = read(folder / f"uh/{name}.po", locale)
    script = script_of([source], lambda one: [(locale, one.document.translations(locale))])
    existing, theirs = Settled(script, locale), {}
    for rule in read_glossary((folder / f"terminology/{name}.po").read_bytes(), f"{name}.po"):
        theirs.setdefault(term_key(rule.term), []).extend(map(fold, rule.translations))
    ours = {
        term_key(one.term): fold(text)
        for one in find_candidates(script)
        if (text := existing.translation(one))
    }
    both = ours.keys() & theirs.keys()
    agreed = sum(any(word == ours[key] or has_form(word, ours[key]) for word in theirs[key]) for key in both)
    print(f"{locale}: {len(ours)} settled; the glossary has {len(both)} of them, and agrees on {agreed}")


def long_script(path, count, scene_lines, line_bytes):
    """Each round has its own names, speakers and scenes, so that every list of a draft is full."""
    entries = [entry for entry in read(path).entries if not entry.plural]
    for number, entry in zip(range(count), itertools.cycle(entries)):
        ending = "".join("aeioulmnrs"[int(digit)] for digit in str(number // len(entries)))
        text = re.sub(r"(?<=[a-z,] )[A-Z][a-z]+", rf"\g<0>{ending}", entry.text)
        scene = f"scene {number // scene_lines}" if scene_lines else f"{entry.scene} {ending}"
        speaker = entry.speaker and entry.speaker + ending
        text = f"{excerpt(text, line_bytes)} {number}"
        yield replace(
            entry, key=f"line{number}", text=text, speaker=speaker, scene=scene, note="", context=""
        )


def billed(prompts, thinking):
    standin = StandIn()
    standin.thinking_tokens = thinking
    for prompt in prompts:
        standin.answer(Received("dummy", build_request(prompt).params))
    return standin.billed_usd


def cost(path, count, scene_lines, line_bytes):
    entries, settings = list(long_script(path, count, scene_lines, line_bytes)), BatchSettings()
    drafting = Drafting("benchmark", [bare_source("script.csv", "en", entries, ["de"])], settings)
    started = time.process_time()
    prompts, plan = drafting.inquiry.prompts, drafting.plan
    size = sum(len(entry.text.encode()) for entry in entries) / count
    print(f"{count:,} lines of {size:.0f} bytes, planned in {time.process_time() - started:.0f} CPU seconds")
    print(f"{len(plan.terms)} candidates, {len(plan.speakers)} speakers, {len(plan.scenes)} scenes", end="")
    print(f" and {plan.scenes_passed_over} passed over, in {len(prompts)} calls")
    runs = [RunSpec(0, 0, "script.csv", entry, "de", "") for entry in entries]
    print(f"drafting, estimated: USD {drafting.estimate().cost_usd:.2f}")
    for thinking, turns in ((THINKING_TOKENS, settings.max_turns), (0, 1)):
        with patch("cotton.engine.experience.THINKING_TOKENS", thinking):
            translating = estimate(runs, BatchSettings(max_turns=turns), {}).cost_usd
        usd = billed(prompts, thinking)
        print(f"with {thinking} tokens of thinking a call and {turns} turns at most: ", end="")
        print(f"drafting USD {usd:.2f}, translating USD {translating:.2f}, {usd / translating:.1%}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["terms", "cost"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--lines", type=int, default=50_000)
    parser.add_argument("--scene-lines", type=int, default=0, help="in place of the file's own scenes")
    parser.add_argument("--line-bytes", type=int, default=10_000, help="cuts longer lines")
    arguments = parser.parse_args()
    if arguments.what == "terms":
        terms(arguments.path)
    else:
        cost(arguments.path, arguments.lines, arguments.scene_lines, arguments.line_bytes)


if __name__ == "__main__":
    main()
