"""What a soak's record shows, whole or cut off: python -m benchmarks.soak_report FOLDER/record.jsonl"""

import json
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

LEAST_RATE = 0.85
# Memory is level if its peak in the last two tenths is within this of its peak in the two before.
MOST_MEMORY_GROWTH = 1.15
# Temporal's file is level if the last tenth adds at most this share of what the first did.
MOST_TEMPORAL_GROWTH = 0.25
# Postgres keeps every line's history, so what must be level is its growth for each line.
MOST_POSTGRES_GROWTH = 1.25
# `max_wal_size`, which Postgres may pass by a little.
MOST_LOG_MB = 2_400
_VERDICTS = {True: "holds", False: "FAILS", None: "not shown"}


@dataclass(frozen=True)
class Tenth:
    samples: list

    def gain(self, *path):
        first, last = self.samples[0], self.samples[-1]
        for key in path:
            first, last = first[key], last[key]
        return last - first

    @property
    def rate(self):
        return self.gain("done") / self.gain("seconds")

    @property
    def cpu(self):
        return sum(self.gain("cpu", name) for name in self.samples[0]["cpu"])

    @property
    def cpu_ms(self):
        return 1000 * self.cpu / self.gain("done")

    def peak(self, kind, name):
        return max(sample[kind][name] for sample in self.samples)


def _of(record, kind):
    return [event for event in record if event["kind"] == kind]


def tenths(record):
    """Those that are complete."""
    lines, samples, found, first = record[0]["lines"], _of(record, "sample"), [], 0
    for index, sample in enumerate(samples):
        if index > first and 10 * sample["done"] >= (len(found) + 1) * lines and len(found) < 10:
            found.append(Tenth(samples[first : index + 1]))
            first = index
    return found


def _so_far(holds, complete):
    """A breach counts at once. That there is none is known only at the end."""
    return holds and (complete or None)


def _results(record, audit, ended):
    lines, count = record[0]["lines"], sum(audit["states"].values())
    finished = all(end["state"] == "finished" and count == lines for end in _of(record, "end"))
    holds = finished and not audit["lost"] and not audit["doubled"]
    figures = f"{count} of {lines} lines {audit['states']}, {audit['lost']} lost, {audit['doubled']} doubled"
    return "no result is lost or stored twice", _so_far(holds, ended), figures


def _budget(record, audit, ended):
    pauses, usd = _of(record, "budget"), audit["usd"]
    seen = [event["usd"] for event in _of(record, "sample") + pauses]
    holds = all(one["billed"] <= one["committed"] <= one["budget"] for one in seen)
    holds &= all(one["ledger_adds_up"] for one in _of(record, "audit"))
    if ended:
        holds &= not usd["reserved"] and usd["spent"] <= usd["billed"] <= usd["spent"] + usd["uncertain"]
    figures = "USD " + ", ".join(f"{amount:.2f} {name}" for name, amount in usd.items())
    for pause in pauses:
        figures += "; paused with {billed:.2f} billed of a budget of {budget:.2f}".format(**pause["usd"])
    return "the budget holds", _so_far(holds, ended and bool(pauses)), figures


def _repeats(record, audit, ended):
    # Nobody can tell a worker that is stalled for longer than its lease from one that was killed.
    holds = all(name.startswith(("kill", "stall of worker")) for name in audit["repeats"])
    blows = _of(record, "blow")
    repeats = [
        f"{one['calls']} calls with {one['answers']} answers at {name}"
        for name, one in audit["repeats"].items()
    ]
    figures = (
        f"{audit['calls']} calls, {audit['faults']} faults, {len(blows)} of {record[0]['blows']} blows with "
        f"{sum(blow['in_flight'] for blow in blows)} calls in flight; "
        f"repeated: {', '.join(repeats) or 'none'}"
    )
    claim = "only calls in flight at a kill, or on a stalled worker, are repeated"
    return claim, _so_far(holds, ended and len(blows) == record[0]["blows"] > 0), figures


def _rate(parts):
    first, last = parts[0], parts[-1]
    figures = (
        f"{last.rate / first.rate:.2f} by the clock, {first.cpu_ms / last.cpu_ms:.2f} by CPU time for a line"
    )
    holds = last.rate >= LEAST_RATE * first.rate if len(parts) == 10 else None
    return f"the last tenth runs at {LEAST_RATE} of the first's rate", holds, figures


def _memory(parts):
    if len(parts) < 10:
        return "memory levels off while lines run", None, "the run has not ended"
    # After its last line a batch reads each locale whole, once, for the checks across lines.
    *running, closing = parts[-1].samples
    fifths = parts[6:8], [parts[8], Tenth(running)]
    peaks = {
        name: [max(part.peak("memory", name) for part in fifth) for fifth in fifths]
        for name in closing["memory"]
    }
    holds = all(late <= MOST_MEMORY_GROWTH * early for early, late in peaks.values())
    figures = ", ".join(f"{name} {a} to {b} MB" for name, (a, b) in peaks.items())
    at_end = ", ".join(f"{name} {size} MB" for name, size in closing["memory"].items())
    return "memory levels off while lines run", holds, f"{figures}; after the last line, {at_end}"


def _disk(parts, retention):
    if len(parts) < 10:
        return "disk levels off", None, "the run has not ended"
    first, last = (part.gain("disk", "Temporal") for part in (parts[0], parts[-1]))
    early, late = (
        1000 * sum(part.gain("disk", "Postgres") for part in half) / sum(part.gain("done") for part in half)
        for half in (parts[:5], parts[5:])
    )
    log = max(part.peak("disk", "Postgres's log") for part in parts)
    figures = (
        f"Temporal grew {first:.0f} MB in the first tenth and {last:.0f} in the last; "
        f"Postgres {early:.1f} kB a line in the first half and {late:.1f} in the second; "
        f"its log reached {log:.0f} MB"
    )
    holds = late <= MOST_POSTGRES_GROWTH * early and log <= MOST_LOG_MB
    if parts[-1].samples[0]["seconds"] < retention:
        return "disk levels off", holds and None, f"{figures}; the last tenth began within the retention"
    return "disk levels off", holds and last <= MOST_TEMPORAL_GROWTH * first, figures


def claims(record):
    """Each is a claim, whether it holds (None if the record does not show it), and its figures."""
    audits, parts, ended = _of(record, "audit"), tenths(record), bool(_of(record, "end"))
    if not audits or not parts:
        return [("every claim", None, "the first tenth has not ended")]
    return [
        *(claim(record, audits[-1], ended) for claim in (_results, _budget, _repeats)),
        *(_rate(parts), _memory(parts), _disk(parts, record[0]["retention"])),
    ]


def passed(record):
    return all(holds for _, holds, _ in claims(record))


def text(record):
    done = max((sample["done"] for sample in _of(record, "sample")), default=0)
    rows = [
        f"{done} of {record[0]['lines']} lines after {record[-1]['seconds']:.0f} s; "
        f"Temporal keeps a history for {record[0]['retention']:.0f} s",
        "",
        "tenth  lines/s  CPU ms/line  other work, cores  load  memory MB; disk MB",
    ]
    for number, part in enumerate(tenths(record), 1):
        others = (part.gain("machine_cpu") - part.cpu) / part.gain("seconds")
        load = statistics.mean(sample["load"] for sample in part.samples)
        sizes = "; ".join(
            ", ".join(f"{name} {part.peak(kind, name):.0f}" for name in part.samples[0][kind])
            for kind in ("memory", "disk")
        )
        rows.append(
            f"{number:5}  {part.rate:7.1f}  {part.cpu_ms:11.1f}  {others:17.2f}  {load:4.1f}  {sizes}"
        )
    rows += ["", *(f"{_VERDICTS[holds]}: {claim} ({figures})" for claim, holds, figures in claims(record))]
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    # The last line has no end if the run was cut off while it was written.
    events = [json.loads(line) for line in Path(sys.argv[1]).read_text().split("\n")[:-1]]
    print(text(events))
    sys.exit(0 if passed(events) else 1)
