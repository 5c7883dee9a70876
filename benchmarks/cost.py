"""What a judged line costs, against the floor: the source text in and the translation out, nothing else.

    python -m benchmarks.cost path/to/pl.po [--lines 400] [--case default]

Takes a translated PO file's dialogue (entries with a speaker) and runs `cotton translate` on it, on real
servers. The stand-in model answers with the file's own translations and bills a token for every 4 bytes.
"""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import polib

from tests.support import servers
from tests.support.processes import DUMMY_KEY, Cotton
from tests.support.standin import StandIn

USD_A_BYTE_IN, USD_A_BYTE_OUT = Decimal(2) / 4_000_000, Decimal(10) / 4_000_000
MOST_REQUESTS = 200
FAULT = {
    "category": "accuracy",
    "severity": "major",
    "explanation": "This loses the sense of the source's verb.",
}


@dataclass(frozen=True)
class Case:
    flags: tuple = ()
    # Every tenth line fails its first judgment, and every call thinks for 500 tokens.
    allowances: bool = False
    batch_cache_hits: float = 1.0
    target: float | None = None
    # In place of the file's own scenes.
    scene_size: int | None = None


CASES = {
    "default": Case(target=2.4),
    "economy": Case(("--economy",), target=1.2),
    "default+allowances": Case(allowances=True, target=5.3),
    "economy+allowances": Case(("--economy",), allowances=True),
    "economy+cold-cache": Case(("--economy",), batch_cache_hits=0.3),
    "packs-of-30+allowances": Case(("--pack-size", "30"), allowances=True),
    "two-line-scenes": Case(scene_size=2, target=2.4),
}
UNPACKED = {"one-line-packs": Case(("--pack-size", "1", "--judge-pack-size", "1"))}


def dialogue(catalogue, limit):
    entries = [e for e in catalogue.translated_entries() if "speaker=" in e.comment and not e.msgid_plural]
    return entries[:limit]


def write_template(entries, path, scene_size=None):
    template = polib.POFile()
    template.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for number, e in enumerate(entries):
        places = [(f"scene{number // scene_size}.cfg", "1")] if scene_size else e.occurrences
        template.append(
            polib.POEntry(msgid=e.msgid, msgctxt=e.msgctxt, comment=e.comment, occurrences=places)
        )
    template.save(path)


def script_model(standin, entries, case):
    translations = {entry.msgid: entry.msgstr for entry in entries}
    to_fail = {entry.msgid for entry in entries[9::10]} if case.allowances else set()

    def judge(line, task):
        if line["source"] not in to_fail:
            return {}
        to_fail.remove(line["source"])
        return {"scores": {"accuracy": 6}, "findings": [{"quote": line["translation"][:24], **FAULT}]}

    standin.translate = lambda line, task: translations[line["source"]]
    standin.judge = judge
    standin.thinking_tokens = 500 * case.allowances
    standin.batches.cache_hits = case.batch_cache_hits


def measure(stack, folder, entries, locale, case):
    """The stand-in's record of one run, the run's lines, and a dry run's estimates before and after it."""
    folder.mkdir()
    write_template(entries, folder / "dialogue.pot", case.scene_size)
    (folder / "cotton.toml").write_text(f'project = "{folder.name}"\n[timing]\neconomy_poll = 1\n')
    with StandIn() as standin, servers.new_database(stack.postgres.url, "template0") as database_url:
        script_model(standin, entries, case)
        env = {
            "COTTON_DATABASE_URL": database_url,
            "COTTON_TASK_QUEUE": folder.name,
            "TEMPORAL_ADDRESS": stack.temporal.address,
            "ANTHROPIC_BASE_URL": standin.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
        }
        with Cotton(folder, env) as cotton:
            command = ("translate", "dialogue.pot", "--to", locale, "--yes", "--json", *case.flags)
            estimate = cotton(*command, "--dry-run").json
            result = cotton(*command, timeout=3_600)
            if result.exit_code not in (0, 3):
                sys.exit(result.stderr)
            learned = cotton(*command, "--redo", "--dry-run").json
            return standin, cotton("lines", "--json").json, (estimate, learned)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("po", type=Path)
    parser.add_argument("--lines", type=int, help="only the first so many")
    parser.add_argument("--case", action="append", choices=CASES | UNPACKED)
    args = parser.parse_args()
    catalogue = polib.pofile(args.po)
    entries, locale = dialogue(catalogue, args.lines), catalogue.metadata.get("Language") or args.po.stem
    if not entries:
        parser.error(f"{args.po} has no translated entry with a speaker")
    floor = sum(
        len(e.msgid.encode()) * USD_A_BYTE_IN + len(e.msgstr.encode()) * USD_A_BYTE_OUT for e in entries
    )
    print(f"{len(entries)} lines into {locale}; the floor is USD {floor:.4f}\n")
    print(
        "| case | USD | times the floor | requests per 1,000 lines | lines retried "
        "| output tokens a line | dry run, USD | after the run, USD |"
    )
    print("|---|---|---|---|---|---|---|---|")
    missed = []
    with tempfile.TemporaryDirectory() as work, servers.running_stack(Path(work, "home")) as stack:
        for number, name in enumerate(args.case or CASES):
            case = (CASES | UNPACKED)[name]
            standin, lines, estimates = measure(stack, Path(work, f"cost-{number}"), entries, locale, case)
            times, requests = standin.billed_usd / floor, 1_000 * len(standin.requests) / len(entries)
            retried = sum(line["turns"] > 1 for line in lines)
            output = sum(r.usage["output_tokens"] for r in standin.requests if r.usage) / len(entries)
            figures = f"{standin.billed_usd:.4f} | {times:.2f} | {requests:.0f} | {retried} | {output:.0f}"
            expected = " | ".join(f"{float(estimate['cost_usd']):.4f}" for estimate in estimates)
            print(f"| {name} | {figures} | {expected} |", flush=True)
            if case.target and (times > case.target or requests > MOST_REQUESTS):
                missed.append(name)
    if missed:
        sys.exit(f"Over target: {', '.join(missed)}")


if __name__ == "__main__":
    main()
