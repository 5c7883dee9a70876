"""The soak's faulty provider, and the comparison of what it answered with what Postgres holds."""

import random
import threading
from collections import Counter, defaultdict

from benchmarks.rig import number_of
from tests.support.standin_faults import overloaded, rate_limit

FAULTS = [
    *("server_error", "reset", "cut_connection", "html", "missing_id", "prose"),
    *(rate_limit(1), overloaded(1)),
]
FAULT_RATE = 0.03
# The judge fails the first candidate of one line in so many.
RETRY_EVERY = 20
_STEPS = {"translate": "generate", "judge": "judge"}


class Provider:
    """Scripts the stand-in, and counts the sound answers that it gives for each line."""

    def __init__(self, standin, dialogue, seed):
        self.standin, self.dialogue = standin, dialogue
        self.answers = Counter()
        self.calls = self.faults = 0
        self._dice, self._lock, self._failed = random.Random(seed), threading.Lock(), set()
        standin.translate, standin.judge, standin.intercept = dialogue.translate, self._judge, self._intercept

    def _judge(self, line, task):
        number = number_of(line["source"])
        if number % RETRY_EVERY or number in self._failed:
            return {}
        self._failed.add(number)
        return {"scores": {"accuracy": 4}}

    def _intercept(self, request):
        with self._lock:
            # The stand-in would keep every request's body.
            self.standin.requests.clear()
            fault = self._dice.choice(FAULTS) if self._dice.random() < FAULT_RATE else None
            self.calls += 1
            self.faults += fault is not None
            answered = request.sources if not fault else request.sources[:-1] if fault == "missing_id" else []
            self.answers.update((_STEPS[request.kind], number_of(source)) for source in answered)
        return fault


_ENDED = """
    SELECT r.source, l.state, l.text,
           (SELECT count(*) FROM runs WHERE line_id = l.id) AS runs,
           (SELECT count(*) FROM state_log WHERE line_id = l.id
            AND to_state IN ('translated', 'needs_review')) AS endings,
           (SELECT count(*) FROM events
            WHERE run_id = r.id AND type = 'translation.completed') AS completions,
           (SELECT count(*) FROM events WHERE run_id = r.id AND type = 'translation.generated') AS announced,
           (SELECT count(*) FROM candidates WHERE run_id = r.id) AS generate,
           (SELECT count(*) FROM judgments WHERE run_id = r.id AND call_id IS NOT NULL) AS judge,
           (SELECT count(*) FROM judgments WHERE run_id = r.id AND passed) AS passes
    FROM runs r JOIN lines l ON l.id = r.line_id WHERE r.closed_at IS NOT NULL"""
_IN_FLIGHT = """
    SELECT c.id, c.step, r.source
    FROM calls c JOIN shares s ON s.call_id = c.id JOIN runs r ON r.id = s.run_id
    WHERE c.created_at <= CAST(:at AS timestamptz) + interval '0.25 s'
      AND coalesce(c.ended_at >= :at, true)"""
_LEDGER = """
    SELECT b.spent_usd, b.uncertain_usd, b.reserved_usd, c.* FROM batches b, LATERAL (
        SELECT coalesce(sum(cost_usd), 0) AS costs,
               coalesce(sum(reserved_usd) FILTER (WHERE outcome = 'unknown'), 0) AS doubts,
               coalesce(sum(reserved_usd) FILTER (WHERE outcome IS NULL), 0) AS held
        FROM calls WHERE batch_id = b.id) c"""


async def audit(engine, provider, blows):
    """Counts for the lines that have ended. `blows` has the name and moment of each kill and stall."""
    struck = defaultdict(list)
    for name, moment in blows:
        for row in await engine.rows(_IN_FLIGHT, at=moment):
            struck[row.step, number_of(row.source)].append((name, row.id))

    states, lost, doubled = Counter(), 0, 0
    repeated_lines, repeated_calls = Counter(), defaultdict(set)
    for line in await engine.rows(_ENDED):
        states[line.state] += 1
        translated = line.state == "translated"
        # A line whose replies were all spoiled goes to review with no text.
        expected = provider.dialogue.translation(line.source) if line.generate or translated else None
        due = (1, 1, translated, translated, line.generate)
        found = (line.runs, line.endings, line.completions, line.passes, line.announced)
        missing = line.text != expected or any(count < one for count, one in zip(found, due, strict=True))
        extra = any(count > one for count, one in zip(found, due, strict=True))
        for step in _STEPS.values():
            key = step, number_of(line.source)
            unused = provider.answers[key] - getattr(line, step)
            extra |= unused < 0
            for index in range(unused):
                name, call_id = struck[key][index] if index < len(struck[key]) else ("no blow", None)
                repeated_lines[name] += 1
                repeated_calls[name] |= {call_id} - {None}
        lost += missing
        doubled += extra

    [ledger] = await engine.rows(_LEDGER)
    totals = (ledger.spent_usd, ledger.uncertain_usd, ledger.reserved_usd)
    return {
        "states": states,
        "lost": lost,
        "doubled": doubled,
        "calls": provider.calls,
        "faults": provider.faults,
        "repeats": {
            name: {"answers": count, "calls": len(repeated_calls[name])}
            for name, count in repeated_lines.items()
        },
        "ledger_adds_up": totals == (ledger.costs, ledger.doubts, ledger.held),
        "usd": dict(zip(("spent", "uncertain", "reserved"), map(float, totals), strict=True))
        | {"billed": float(provider.standin.billed_usd)},
    }
