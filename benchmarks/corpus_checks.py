"""Measures the checks on real games' translations: python benchmarks/corpus_checks.py CORPUS

CORPUS is a folder with a manifest.json that lists each file's format, locales and source file.
"""

import argparse
import csv
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice, product
from pathlib import Path

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import read_source
from cotton.checks import check_line
from cotton.checks.findings import Subject
from cotton.delivery.check_report import learned_sources
from cotton.delivery.file_checks import FileChecker, TranslatedFile
from cotton.delivery.file_pairs import Pair
from cotton.errors import InputError
from cotton.guidance.glossary import Glossary, read_glossary
from cotton.guidance.terms import Term
from cotton.markup import parse
from cotton.markup.profiles import SYNTAXES, split_patterns

# Lines whose error is a real fault, by a digest of their texts. The labels are model-labelled.
REAL_FAULTS = Path(__file__).with_name("corpus_faults.txt")
LINES = 50_000


@dataclass(frozen=True)
class Line:
    file: str
    key: str
    subject: Subject

    @property
    def game(self) -> str:
        return self.file.split("/")[0]

    @property
    def id(self) -> str:
        texts = "\0".join((self.file, self.key, self.subject.translation))
        return hashlib.sha256(texts.encode()).hexdigest()[:10]


def corpus_lines(
    corpus: Path, glossary: Glossary | None = None, games: Collection[str] = (), only: str = ""
) -> Iterator[Line]:
    by_game: dict[str, list[Pair]] = {}
    for item in filter(_has_translations, json.loads((corpus / "manifest.json").read_text())):
        if (not games or item["game"] in games) and (not only or item["locale"] == only):
            try:
                by_game.setdefault(item["game"], []).extend(_pairs(corpus, item))
            except InputError as error:
                print(f"left out: {error}", file=sys.stderr)
    for pairs in by_game.values():
        checkers = {one.path: FileChecker(one, glossary or Glossary(())) for one in learned_sources(pairs)}
        for pair in pairs:
            checker, file = checkers[pair.source.path], pair.file
            yield from (Line(file.name, e.key, checker.subject(e, file)) for e in checker.entries(file))


def _pairs(corpus: Path, item: dict) -> Iterator[Pair]:
    name, path = item["file"], item["source_file"] or item["file"]
    options = FileOptions(source_locale=item["source_locale"], columns=_columns(item))
    source, data = read_source((corpus / path).read_bytes(), path, options, ()), (corpus / name).read_bytes()
    assert source.document
    for locale in [item["locale"]] if item["role"] == "translation" else source.document.locales:
        texts = source.document.translations(locale, data if item["source_file"] else None, name)
        yield Pair(source, TranslatedFile(name, data, locale, texts))


def _has_translations(item: dict) -> bool:
    return (
        item["role"] in ("source", "translation") and bool(item.get("translated")) and "malformed" not in item
    )


def _columns(item: dict) -> dict[str, str]:
    """Only a home-made table needs its columns named."""
    if item["format"] != "csv-other":
        return {}
    return {item["source_locale"]: item["source_column"], **item["translation_columns"]}


def is_error(subject: Subject) -> bool:
    return any(finding.severity == "error" for finding in check_line(subject))


def error_rates(lines: list[Line], show: bool) -> list[Line]:
    """Prints the rates, and returns the lines without an error."""
    real = {row.split()[0] for row in REAL_FAULTS.read_text().splitlines() if row and not row.startswith("#")}
    flagged = {line.id: line for line in lines if is_error(line.subject)}
    others = flagged.keys() - real
    print(f"translations: {len(lines):,}")
    print(f"with an error: {len(flagged)} ({len(flagged) / len(lines):.2%})")
    print(f"without the model-labelled real faults: {len(others)} ({len(others) / len(lines):.2%})")
    errors = Counter(line.game for line in flagged.values())
    false = Counter(flagged[name].game for name in others)
    for game, count in Counter(line.game for line in lines).items():
        print(
            f"  {game}: {errors[game]} of {count:,} ({errors[game] / count:.2%}), {false[game]} not labelled"
        )
    for line in flagged.values() if show else ():
        print(line.id, line.id in real, line.file, repr(line.key[:40]), check_line(line.subject)[0].message)
    return [line for line in lines if line.id not in flagged]


def own_markup(lines: list[Line]) -> None:
    """What learning costs: the lines that it warns of, which they would not be without it."""
    having = [line for line in lines if split_patterns(line.subject.patterns)[1]]
    warned = [
        one for one in having if check_line(one.subject) != check_line(replace(one.subject, patterns=()))
    ]
    print(f"with a warning about learned markup: {len(warned)} ({len(warned) / len(lines):.2%})")
    for game in dict.fromkeys(line.game for line in having):
        patterns = {one for line in having if line.game == game for one in line.subject.patterns}
        count = sum(line.game == game for line in warned)
        print(f"  {game}: {count}, for {'  '.join(split_patterns(sorted(patterns))[1])}")


# Faults are placed with these patterns and not with Cotton's tokenizer, so that its blind spots count.
PLACEHOLDER = (
    r"\{\{\w+\}\}|(?<![{@\w])\{ ?\$?\w+ ?\}(?!\})|%(?:\d\$)?(?:,|\.\d)?[sdf]\b|%[a-zA-Z_]{3,}%"
    r"|\$[a-z]+[_.][a-z_]+|\[[a-z]+_[a-z_]+\]|<(?:x|ph) id=[^<>]+/>"
)
CLOSING = r"</\w+>|\[/\w+\]|\{/\w+\}"
Seed = Callable[[Subject, random.Random], Subject | None]


def edit(pattern: str, change: Callable[[re.Match[str]], str], *, shared: bool = True) -> Seed:
    """Changes one match in the translation, by default one that the source has too."""

    def seed(subject: Subject, chance: random.Random) -> Subject | None:
        text = subject.translation
        found = [match for match in re.finditer(pattern, text) if not shared or match[0] in subject.source]
        if not found:
            return None
        match = chance.choice(found)
        return replace(subject, translation=text[: match.start()] + change(match) + text[match.end() :])

    return seed


def pair_dropped(subject: Subject, chance: random.Random) -> Subject | None:
    """To take out styling that only the translator added is no fault."""
    seed = edit(r"<(\w+)[^<>]*>([^<>]*)</\1>", lambda m: m[2], shared=False)
    faulty = seed(subject, chance)
    tags = re.findall(r"</\w+>", subject.translation)
    if faulty and any(faulty.translation.count(tag) < subject.source.count(tag) for tag in tags):
        return faulty
    return None


def wrong_script(subject: Subject, _: random.Random) -> Subject | None:
    word = "Привет" if subject.locale[:2] in ("ja", "zh", "ko") else "こんにちは"
    if re.search(r"[{<\[%$@\\]", subject.source + subject.translation):
        return None
    return replace(subject, translation=f"{word} {word}")


MARKUP_SEEDS: dict[str, Seed] = {
    "placeholder dropped": edit(PLACEHOLDER, lambda m: ""),
    "placeholder doubled": edit(PLACEHOLDER, lambda m: f"{m[0]} {m[0]}"),
    "placeholder renamed": edit(PLACEHOLDER, lambda m: re.sub(r"\w+(?=\W*$)", "wert", m[0])),
    "placeholder cut short": edit(PLACEHOLDER, lambda m: m[0][:-1]),
    "placeholder retyped": edit(r"%(?:\d\$)?[sd]\b", lambda m: m[0][:-1] + "sd"[m[0][-1] == "s"]),
    "closing tag dropped": edit(CLOSING, lambda m: ""),
    "space in a tag": edit(CLOSING, lambda m: f"{m[0][:2]} {m[0][2:]}"),
    "pair reversed": edit(r"(<(\w+)[^<>]*>)([^<>]*)(</\2>)", lambda m: m[4] + m[3] + m[1], shared=False),
    "pair dropped": pair_dropped,
    "curly quotes in a tag": edit(r"<\w+ \w+=['\"][^<>]*>", lambda m: re.sub("['\"]", "’", m[0])),
    "percent undoubled": edit("%%", lambda m: "%"),
    "plural keyword translated": edit(r"(?<=[ \[,])(?:one|other)(?= ?\{|\])", lambda m: "andere"),
}
OTHER_SEEDS: dict[str, Seed] = {
    "placeholder invented": edit(r"\Z", lambda m: " {spieler}"),
    "chatter": edit(r"\A", lambda m: "Here is the translation: "),
    "formula": edit(r"\A", lambda m: "=SUM(A1) "),
    "wrong script": wrong_script,
    "emptied": lambda subject, _: replace(subject, translation=" "),
}


def seeded_faults(lines: list[Line], show: bool) -> None:
    """Markup faults go into every line that can take them, the others into a sample."""
    chance = random.Random(1)
    sample = chance.sample(lines, min(len(lines), 2_000))
    for title, seeds, pool in (("markup", MARKUP_SEEDS, lines), ("other", OTHER_SEEDS, sample)):
        total: Counter[bool] = Counter()
        for name, seed in seeds.items():
            faulty = list(filter(None, (seed(line.subject, chance) for line in pool)))
            missed = [subject for subject in faulty if not is_error(subject)]
            total.update({True: len(faulty) - len(missed), False: len(missed)})
            print(f"  {name}: {len(faulty) - len(missed):,} of {len(faulty):,}")
            for subject in missed[:6] if show else ():
                print(
                    f"    missed ({subject.markup}): {subject.source[:90]!r} -> {subject.translation[:90]!r}"
                )
        caught, count = total[True], total.total()
        print(f"seeded {title} faults caught: {caught:,} of {count:,} ({caught / count:.2%})")


def timed(title: str, work: Callable[[], object]) -> None:
    started, used = time.perf_counter(), sum(os.times()[:4])
    work()
    print(f"{title}: {time.perf_counter() - started:.2f} s ({sum(os.times()[:4]) - used:.2f} s of CPU)")


def speed(lines: list[Line]) -> None:
    many = list(islice(cycle(lines), LINES))
    timed(f"{LINES:,} lines, each with its own profile", lambda: [check_line(line.subject) for line in many])
    with tempfile.TemporaryDirectory() as folder:
        for count in (LINES, 3):
            with Path(folder, "script.csv").open("w", encoding="utf-8", newline="") as file:
                rows = (
                    (n, line.subject.source, line.subject.translation) for n, line in enumerate(many[:count])
                )
                csv.writer(file).writerows([("key", "text", "de"), *rows])
            timed(f"cotton check, a CSV of {count:,} of them", lambda: run_check(folder))
    words = sorted({word for line in many for word in re.findall(r"[A-Za-z]{4,}", line.subject.source)})
    chance = random.Random(1)
    terms = [Term(" ".join(chance.sample(words, 1 + n % 3)), "de", ("x",)) for n in range(20_000)]
    texts = [line.subject.source for line in many]
    timed(f"20,000 terms found in {LINES:,} segments", lambda: list(map(Glossary(terms).find, texts)))


def run_check(folder: str) -> None:
    command = [sys.executable, "-m", "cli.main", "check", "script.csv", "--json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, env={}, check=False)
    assert done.returncode in (0, 3), done.stderr.decode()


# Repeated, each of these would make a careless tokenizer go back over the line.
SLOW = (
    *"{[<%$\\a1 \n-=", "<b>", "</b>", "<a b=", "{a} ", "{a:", "[a[", "%1", "$(", "$a.", "@d{", "#$q ", '{"',
    "a ", "{n, plural, other {", "{n, plural, other {#}}", "{ $n ->\n*[a] ", "{N}|plural(", "translate ",
    "<b>a</b>",
)  # fmt: skip


def linearity() -> None:
    """Eight times the length should take about eight times as long, in every profile."""
    first = sorted((_growth(markup, piece), markup, piece) for markup, piece in product(SYNTAXES, SLOW))
    # One pause of the machine looks like growth, so the worst are measured again.
    again = [
        (min(_growth(markup, piece) for _ in range(3)), markup, piece) for _, markup, piece in first[-20:]
    ]
    (ratio, seconds), markup, piece = max(again)
    print(
        f"8,000 characters against 1,000, the worst ratio: {ratio:.1f} ({seconds:.3f} s, {markup}, {piece!r})"
    )


def _growth(markup: str, piece: str) -> tuple[float, float]:
    short, long = (_seconds(markup, piece * (length // len(piece))) for length in (1_000, 8_000))
    return long / max(short, 0.001), long


def _seconds(markup: str, text: str) -> float:
    subject = Subject(text + ".", text + "!", "en", "ru", markup, ("(a+)+b",), max_length=10)
    check_line(replace(subject, source="a", translation="{a}"))
    parse.cache_clear()
    started = time.process_time()
    check_line(subject)
    return time.process_time() - started


def glossary_doubts(corpus: Path) -> None:
    """How often a game's own translations draw a warning from its own glossary."""
    for item in json.loads((corpus / "manifest.json").read_text()):
        if item["role"] != "glossary" or not item["file"].endswith(".po"):
            continue
        terms = read_glossary((corpus / item["file"]).read_bytes(), item["file"], item["source_locale"])
        lines = corpus_lines(corpus, Glossary(terms), [item["game"]], item["locale"])
        subjects = [line.subject for line in lines]
        uses = sum(len({term.term for term in subject.terms}) for subject in subjects)
        doubts = sum(f.check == "required_term" for subject in subjects for f in check_line(subject))
        if uses:
            print(
                f"  {item['game']} {item['locale']}: a warning on {doubts / uses:.0%} of {uses:,} term uses"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--show", action="store_true", help="list the errors and the missed faults")
    parser.add_argument("--games", nargs="+", help="give only the rates, and only for these games")
    arguments = parser.parse_args()
    lines = list(corpus_lines(arguments.corpus, games=arguments.games or ()))
    seeded_faults(error_rates(lines, arguments.show), arguments.show)
    own_markup(lines)
    if arguments.games:
        return
    glossary_doubts(arguments.corpus)
    speed(lines)
    linearity()


if __name__ == "__main__":
    main()
