"""Measures the checks on language on real games: python benchmarks/language_checks.py CORPUS

CORPUS is the folder that corpus_checks.py reads. Ratios and thresholds are chosen on the games in TUNED,
and the others show what to expect of a new game.
"""

import argparse
import csv
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from corpus_checks import LINES, Line, corpus_lines

from cotton.checks import check_across, check_line
from cotton.checks.case import Case
from cotton.checks.findings import Finding, Subject, Translated
from cotton.checks.length import size, words_of
from cotton.locales import scripts

TUNED = ("wesnoth", "unknown-horizons", "gnome-sudoku", "openbve", "pokerogue", "phira")
CHECKS = {
    "length_ratio", "repetition", "wrong_language", "han_forms", "left_behind", "mojibake", "invisible",
    "address", "same_text",
}  # fmt: skip
LONG = 40


def is_long(subject: Subject) -> bool:
    """A sentence or more, and not merely a copy of its source."""
    return len(words_of(Case.of(subject).source)) >= LONG and subject.source != subject.translation


def finds(subject: Subject, text: str, *checks: str) -> bool:
    return any(finding.check in checks for finding in check_line(replace(subject, translation=text)))


def share(title: str, results: list[bool]) -> None:
    if results:
        print(f"  {title}: {sum(results):,} of {len(results):,} ({sum(results) / len(results):.2%})")


def untouched(lines: list[Line], show: bool) -> None:
    found: dict[Line, list[Finding]] = {line: check_line(line.subject) for line in lines}
    files = defaultdict(list)
    for line in lines:
        files[line.file].append(line)
    for own in files.values():
        texts = [Translated(o.key, o.subject.source, o.subject.translation, o.subject.locale) for o in own]
        for index, finding in check_across(texts):
            found[own[index]].append(finding)
    new = [(line, [one for one in found[line] if one.check in CHECKS]) for line in lines]
    share("untouched lines with a finding", [bool(findings) for _, findings in new])
    print(
        "   ", dict(Counter(f"{f.check} {f.severity}" for _, findings in new for f in findings).most_common())
    )
    for game in dict.fromkeys(line.game for line in lines):
        share(f"  {game}", [bool(findings) for line, findings in new if line.game == game])
    for line, findings in new if show else ():
        for finding in findings:
            texts = f"{line.subject.source[:90]!r} -> {line.subject.translation[:90]!r}"
            print("   ", finding.check, line.subject.locale, texts, finding.message[:50])


def seeded(lines: list[Line]) -> None:
    long = [line for line in lines if is_long(line.subject)]
    subjects = [line.subject for line in long]
    halved = [finds(one, one.translation[: len(one.translation) // 2], "length_ratio") for one in subjects]
    share("halved lines caught", halved)
    versions = defaultdict(list)
    for line in long:
        versions[line.game, line.subject.source].append(line.subject)
    chance, swapped, english = random.Random(1), [], []
    for line in long:
        one = line.subject
        others = [
            other
            for other in versions[line.game, one.source]
            if scripts(other.locale) == scripts(one.locale) and other.locale[:2] != one.locale[:2]
        ]
        if others:
            swapped.append(finds(one, chance.choice(others).translation, "wrong_language"))
        # Another line's source, since a line's own is caught as a copy.
        text = chance.choice(subjects)
        if scripts(one.locale) == ("Latn",) and one.locale[:2] != "en" == text.source_locale[:2]:
            english.append(finds(replace(one, markup=text.markup), text.source, "wrong_language"))
    share("another locale's text in the same script caught", swapped)
    share("English in a locale with Latin letters caught", english)


def fit(lines: list[Line]) -> None:
    ratios = defaultdict(list)
    for line in lines:
        if line.subject.source_locale == "en" and is_long(line.subject):
            case = Case.of(line.subject)
            ratios[line.subject.locale[:2]].append(
                size(words_of(case.translation)) / size(words_of(case.source))
            )
    print({language: round(statistics.median(found), 2) for language, found in sorted(ratios.items())})


def speed(lines: list[Line], trees: list[Path], rounds: int = 3) -> None:
    """A script of German sentences with speakers is the dearest kind: every check has work in every line."""
    german = [line.subject for line in lines if line.subject.locale == "de" and is_long(line.subject)]
    scripts = {"mixed lines": [line.subject for line in lines], "German sentences": german}
    for title, count in (("mixed lines", LINES), ("German sentences", LINES), ("German sentences", 3)):
        with tempfile.TemporaryDirectory() as folder:
            with Path(folder, "script.csv").open("w", encoding="utf-8", newline="") as file:
                rows = (
                    (n, f"S{n % 7}", f"S{n % 5}", f"{one.source} {n}", f"{one.translation} {n}")
                    for n, one in enumerate(islice(cycle(scripts[title]), count))
                )
                csv.writer(file).writerows([("key", "speaker", "listener", "text", "de"), *rows])
            taken = [[_check_seconds(folder, tree) for tree in trees] for _ in range(rounds)]
        best = ", ".join(f"{min(times):.2f} s" for times in zip(*taken, strict=True))
        print(f"cotton check, {count:,} {title}, CPU: {best}", flush=True)


def _check_seconds(folder: str, tree: Path) -> float:
    before = sum(os.times()[2:4])
    command = [sys.executable, "-m", "cli.main", "check", "script.csv", "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, env={"PYTHONPATH": str(tree.resolve())})
    assert done.returncode in (0, 3), done.stderr.decode()
    return sum(os.times()[2:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--show", action="store_true", help="list the findings on untouched lines")
    parser.add_argument("--fit", action="store_true", help="print each language's usual size, and stop")
    parser.add_argument("--speed", type=Path, nargs="+", help="only time `cotton check` in these checkouts")
    arguments = parser.parse_args()
    lines = list(corpus_lines(arguments.corpus))
    tuned = [line for line in lines if line.game in TUNED]
    if arguments.fit:
        fit(tuned)
    elif arguments.speed:
        speed(lines, arguments.speed)
    else:
        for title, part in (("tuned on", tuned), ("others", [o for o in lines if o.game not in TUNED])):
            print(f"{title}:")
            untouched(part, arguments.show)
            seeded(part)


if __name__ == "__main__":
    main()
