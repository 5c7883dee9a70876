"""The soak must notice each breach that it looks for."""

from types import SimpleNamespace

import pytest

from benchmarks import soak_report
from benchmarks.soak_audit import Provider, audit
from cotton.entries import Entry


def sound_record():
    """Ten tenths of 100 lines and 10 seconds. Temporal's file stops growing half way."""
    samples = [
        {
            "kind": "sample",
            "seconds": 10 * n,
            "done": 100 * n,
            "usd": {"billed": n, "committed": n + 1, "budget": 20},
            "cpu": {"worker": 5 * n},
            "machine_cpu": 6 * n,
            "load": 1,
            "memory": {"worker": 200},
            "disk": {"Temporal": 10 * min(n, 5), "Postgres": n, "Postgres's log": 16},
        }
        for n in range(11)
    ]
    found = {
        "kind": "audit",
        "states": {"translated": 1000},
        "lost": 0,
        "doubled": 0,
        "calls": 200,
        "faults": 6,
        "repeats": {"kill of worker 2": {"calls": 1, "answers": 20}},
        "ledger_adds_up": True,
        "usd": {"spent": 9, "uncertain": 2, "reserved": 0, "billed": 10},
    }
    return [
        {"kind": "start", "lines": 1000, "blows": 1, "retention": 50},
        {"kind": "blow", "in_flight": 3},
        {"kind": "budget", "usd": {"billed": 5, "committed": 5.5, "budget": 6}},
        *samples,
        found,
        {"kind": "end", "seconds": 100, "state": "finished"},
    ]


PAUSE, LAST_SAMPLE, AUDIT = 2, -3, -2
REPEAT = {"calls": 1, "answers": 1}


@pytest.mark.parametrize(
    ("index", "change", "claim"),
    [
        (AUDIT, {"lost": 1}, "no result"),
        (AUDIT, {"doubled": 1}, "no result"),
        (AUDIT, {"states": {"translated": 999}}, "no result"),
        (AUDIT, {"ledger_adds_up": False}, "the budget"),
        (AUDIT, {"usd": {"spent": 9, "uncertain": 0, "reserved": 0, "billed": 10}}, "the budget"),
        (PAUSE, {"usd": {"billed": 6.1, "committed": 6.1, "budget": 6}}, "the budget"),
        (AUDIT, {"repeats": {"no blow": REPEAT}}, "only calls"),
        (AUDIT, {"repeats": {"stall of Postgres": REPEAT}}, "only calls"),
        (LAST_SAMPLE, {"seconds": 102}, "the last tenth"),
        (LAST_SAMPLE - 1, {"memory": {"worker": 240}}, "memory"),
        (LAST_SAMPLE, {"disk": {"Temporal": 55, "Postgres": 10, "Postgres's log": 16}}, "disk"),
        (LAST_SAMPLE, {"disk": {"Temporal": 50, "Postgres": 12, "Postgres's log": 16}}, "disk"),
    ],
)
def test_a_breach_fails_its_own_claim(index, change, claim):
    record = sound_record()
    assert soak_report.passed(record)
    record[index] |= change

    [failed] = [name for name, holds, _ in soak_report.claims(record) if not holds]
    assert failed.startswith(claim) and f"FAILS: {claim}" in soak_report.text(record)


def test_memory_after_the_last_line_is_reported_apart():
    record = sound_record()
    record[LAST_SAMPLE] |= {"memory": {"worker": 340}}

    assert "worker 200 to 200 MB; after the last line, worker 340 MB" in soak_report.text(record)


def test_a_run_that_was_cut_off_gives_figures_and_no_pass():
    record = sound_record()
    record = [*record[:8], record[AUDIT] | {"seconds": 40}]

    assert {holds for _, holds, _ in soak_report.claims(record)} == {None}
    assert soak_report.text(record).startswith("400 of 1000 lines") and not soak_report.passed(record)


async def test_the_audit_finds_what_was_lost_doubled_or_paid_twice(engine, standin):
    def translation(source):
        return source.replace("The gate is open", "Das Tor ist offen")

    dialogue = SimpleNamespace(translation=translation, translate=lambda line, _: translation(line["source"]))
    provider = Provider(standin, dialogue, seed=1)
    await engine.run([Entry(str(n), f"{n}. The gate is open.") for n in range(3)])

    async def found():
        findings = await audit(engine, provider, [])
        return findings["lost"], findings["doubled"], list(findings["repeats"]), findings["ledger_adds_up"]

    assert await found() == (0, 0, [], True)
    await engine.execute("UPDATE lines SET text = 'Tor' WHERE text LIKE '0.%'")
    await engine.execute(
        """INSERT INTO state_log (line_id, from_state, to_state, actor)
           SELECT max(id), 'draft', 'translated', 'test' FROM lines"""
    )
    await engine.execute("UPDATE batches SET spent_usd = 2 * spent_usd")
    provider.answers["judge", 1] += 1
    assert await found() == (1, 1, ["no blow"], False)
