"""How well the judge agrees with people's ratings, at several pack sizes and with both forms of verdict.

    python -m benchmarks.judge path/to/labelled --dry-run
    python -m benchmarks.judge path/to/labelled --budget 30 [--pack-sizes 1,10,40] [--verdicts short,full]

It spends real money. It runs `cotton audit --labels label` on each file named like `ted.en-de.ref.csv`, with
the columns `key`, `text`, `translation` and `label`, and pools the counts. A repeat pays for no line twice.
"""

import argparse
import io
import json
import re
from contextlib import redirect_stdout
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import NamedTuple, get_args

from pydantic import TypeAdapter

from cli.main import main as run_command
from cli.outcome import NEEDS_PERSON, PAUSED
from cli.render.output import emit, note, say, table, usd
from cotton.audit.agreement import Agreement, pool
from cotton.audit.sentences import supported_score
from cotton.engine.settings import Budget, VerdictForm

LOCALES = re.compile(r"\.([a-z]{2,3})-([a-z]{2,3})\.")
AGREEMENT = TypeAdapter(Agreement)


class Trial(NamedTuple):
    pack_size: int
    verdict: str

    def __str__(self):
        return f"pack{self.pack_size}-{self.verdict}"


@dataclass(frozen=True)
class Row:
    pack_size: int
    verdict: str
    # A pair of locales, or "all".
    pair: str
    lines: int
    unjudged: int
    agreement: Agreement


def cotton(*arguments):
    """A command's JSON. One that pauses or fails ends the benchmark, so that no partial count is pooled."""
    with redirect_stdout(io.StringIO()) as printed:
        try:
            run_command([*map(str, arguments), "--json"])
        except SystemExit as ended:
            if ended.code == PAUSED:
                note(f"The paused project is {arguments[-1]}. If it lacks budget, run this again with more.")
            if ended.code not in (None, 0, NEEDS_PERSON):
                raise
    return json.loads(printed.getvalue())


def trials(options):
    return [Trial(*pair) for pair in product(options.pack_sizes, options.verdicts)]


def project_for(trial, options):
    """A project of its own keeps one trial's answers and cost apart from another's."""
    return "-".join(map(str, filter(None, (options.project, options.model, options.sample, trial))))


def audit(file, trial, options, *more):
    source, target = LOCALES.search(file.name).groups()
    flags = ["--from", source, "--locale", target, "--labels", "label"]
    flags += ["--pack-size", trial.pack_size, "--verdict", trial.verdict]
    flags += ["--sample", options.sample] if options.sample else []
    flags += ["--model", options.model] if options.model else []
    return cotton("audit", file, *flags, *more, "--project", project_for(trial, options))


def rows_of(trial, cards):
    """`cards` has each file's scorecard, by its pair of locales."""
    groups = {**cards, "all": [card for own in cards.values() for card in own]}
    return [
        Row(
            *trial,
            pair,
            sum(card["lines"] for card in own),
            sum(count for card in own for count in card["coverage"]["unjudged"].values()),
            pool([AGREEMENT.validate_python(card["agreement"]) for card in own if card["agreement"]]),
        )
        for pair, own in groups.items()
        if any(card["agreement"] for card in own)
    ]


def measure(files, options):
    """The rows, and what each trial has cost in this run and earlier ones."""
    rows, costs, left = [], {}, options.budget
    for trial in trials(options):
        cards = {}
        for file in files:
            note(f"{file.name}, in packs of {trial.pack_size} with {trial.verdict} verdicts")
            card = audit(file, trial, options, "--budget", max(left, 0))
            left -= Decimal(str(card["cost_usd"])) + Decimal(str(card["uncertain_usd"]))
            cards.setdefault("-".join(LOCALES.search(file.name).groups()), []).append(card)
        rows += rows_of(trial, cards)
        costs[str(trial)] = cotton("status", "--project", project_for(trial, options))["cost_usd"]
    return rows, costs


def share(count, total, rate):
    return f"{count}/{total} {rate.share:.0%} ({rate.low:.0%}-{rate.high:.0%})" if rate else "n/a"


def show(rows, costs):
    cells = [
        (
            *(row.pack_size, row.verdict, row.pair, row.lines, row.unjudged),
            share(row.agreement.major_caught, row.agreement.major_total, row.agreement.caught_rate),
            share(row.agreement.false_alarms, row.agreement.ok_total, row.agreement.false_alarm_rate),
            row.agreement.pass_score or "none",
        )
        for row in rows
    ]
    header = ("pack", "verdict", "pair", "lines", "not judged", "major faults caught", "false alarms")
    table((*header, "pass_score"), cells)
    say("In brackets: exact 95% intervals.")
    for row in (row for row in rows if row.pair == "all"):
        trial = Trial(row.pack_size, row.verdict)
        say(f"{trial} cost {usd(costs[str(trial)])}. {supported_score(row.agreement)}")


def estimate(files, options):
    costs = {
        str(trial): sum(audit(file, trial, options, "--dry-run")["cost_usd"] for file in files)
        for trial in trials(options)
    }
    if options.json:
        emit({"dry_run": True, "cost_usd": costs})
        return
    for trial, cost in costs.items():
        say(f"{trial}: an estimated {usd(cost)}.")
    say(f"In all, {usd(sum(costs.values()))}. Nothing was spent.")


def sizes(text):
    return list(dict.fromkeys(map(int, text.split(","))))


def verdicts(text):
    return TypeAdapter(list[VerdictForm]).validate_python(list(dict.fromkeys(text.split(","))))


def budget(text):
    return TypeAdapter(Budget).validate_python(text)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pack-sizes", type=sizes, default=[1, 10, 40], metavar="1,10,40")
    parser.add_argument("--verdicts", type=verdicts, default=get_args(VerdictForm), metavar="short,full")
    parser.add_argument("--sample", type=int, metavar="N", help="lines of each file, the same at every size")
    parser.add_argument("--model")
    parser.add_argument("--project", default="judge-benchmark", help="another name asks everything afresh")
    parser.add_argument("--json", action="store_true")
    spending = parser.add_mutually_exclusive_group(required=True)
    spending.add_argument("--budget", type=budget, metavar="USD", help="the most that this run spends")
    spending.add_argument("--dry-run", action="store_true")
    options = parser.parse_args(arguments)
    files = sorted(options.folder.resolve().glob("*.csv"))
    if not files:
        parser.error(f"{options.folder} has no CSV file")
    if odd := next((file.name for file in files if not LOCALES.search(file.name)), None):
        parser.error(f"{odd} does not name its locales, as ted.en-de.ref.csv does")
    if options.dry_run:
        estimate(files, options)
    elif options.json:
        emit(dict(zip(("rows", "cost_usd"), measure(files, options), strict=True)))
    else:
        show(*measure(files, options))


if __name__ == "__main__":
    main()
