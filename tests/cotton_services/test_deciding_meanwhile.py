"""People go on deciding while a script is registered, and neither side loses anything."""

import asyncio

import pytest

from cotton.checkout.config import find_checkout
from cotton_services import bulk, decisions, register
from cotton_services.starting import start
from cotton_services.starting.checkout_job import CheckoutJob
from db.connection import fetch_one, open_database
from db.script import deciding
from tests.support.processes import eventually_async
from tests.support.races import before_call

PATIENCE = 30
PATCHED = {"gate": "The gate is shut.", "lamp": "Light the lamp.", "boat": "The boat has sunk."}
# Before anything is written, and when all is written but not committed.
PLANNED, WRITTEN = (register, "commit_plan"), (start, "lock_decisions")


def register_with(game, monkeypatch, moment, meanwhile):
    """Returns what was started, and what `meanwhile` gave at that moment of the registration."""
    checkout = find_checkout()
    job = CheckoutJob.read(checkout, ["script.csv"], {}, {}, checkout.settings({}), actor="ada")

    async def run():
        async with open_database(game.database_url) as database:
            gave = []

            async def interrupt():
                gave.append(await asyncio.wait_for(meanwhile(database), PATIENCE))

            before_call(monkeypatch, *moment, interrupt)
            started = await start.start_batch(database, job.paid_by("account"))
            return started, await gave[0] if isinstance(gave[0], asyncio.Task) else gave[0]

    return asyncio.run(run())


async def approve(database, key, text=None, *, as_seen=False):
    statement = "SELECT l.* FROM lines l JOIN segments s ON s.id = l.segment_id WHERE s.key = :key"
    async with database.connect() as conn:
        line = await fetch_one(conn, statement, key=key)
    seen = decisions.Seen(line.version, line.inputs) if as_seen else None
    try:
        return await decisions.approve(database, line.id, actor="Ada", text=text, seen=seen)
    except decisions.Conflict as conflict:
        return conflict


@pytest.mark.parametrize("moment", [PLANNED, WRITTEN], ids=["planned", "written"])
@pytest.mark.parametrize("text", [None, "Zünde die Lampe an."])
def test_a_line_that_the_patch_leaves_alone_is_approved_at_once(translated, monkeypatch, moment, text):
    translated.script(**PATCHED)

    started, decided = register_with(translated, monkeypatch, moment, lambda db: approve(db, "lamp", text))

    lines = translated.lines()
    assert decided.state == lines["lamp"]["state"] == "approved"
    assert (lines["gate"]["source"], len(started.plan.due_lines)) == ("The gate is shut.", 1)


def test_so_is_a_whole_scene(translated, monkeypatch):
    translated.script(**PATCHED)
    others = translated.sql("SELECT id, version, project_id FROM lines ORDER BY id OFFSET 1")
    seen = {line_id: decisions.Seen(version) for line_id, version, _ in others}

    register_with(
        translated, monkeypatch, WRITTEN, lambda db: bulk.approve_all(db, others[0][2], seen, actor="Ada")
    )

    assert [translated.lines()[key]["state"] for key in ("lamp", "boat")] == ["approved"] * 2


def test_a_plan_that_an_approval_has_overtaken_is_made_again(translated, monkeypatch):
    translated.script(**PATCHED)

    register_with(translated, monkeypatch, PLANNED, lambda db: approve(db, "gate", "Das Tor ist offen."))

    gate = translated.lines()["gate"]
    assert (gate["state"], gate["translation"], gate["stale"]) == ("approved", "Das Tor ist offen.", True)
    assert translated.sql("SELECT proposal FROM runs WHERE closed_at IS NULL") == [(True,)]


def test_only_a_line_that_is_being_written_waits_and_then_shows_its_change(translated, monkeypatch):
    translated.script(**PATCHED)
    try_holding, held = deciding.try_holding, []

    async def watched(*arguments):
        held.append(await try_holding(*arguments))
        return held[-1]

    async def approve_both(database):
        waiting = asyncio.create_task(approve(database, "gate", "Das Tor ist offen.", as_seen=True))
        await eventually_async(lambda: False in held)
        await approve(database, "lamp")
        return waiting

    monkeypatch.setattr(deciding, "try_holding", watched)
    _, outcome = register_with(translated, monkeypatch, WRITTEN, approve_both)

    assert isinstance(outcome, decisions.Conflict) and translated.lines()["lamp"]["state"] == "approved"


def test_an_edit_made_meanwhile_is_compared_with_the_other_lines(translated, monkeypatch):
    translated.script(**PATCHED)
    compare, compared = start.compare, []

    async def watched(conn, project_id, changed):
        compared.append(changed)
        await compare(conn, project_id, changed)

    monkeypatch.setattr(start, "compare", watched)
    register_with(translated, monkeypatch, WRITTEN, lambda db: approve(db, "lamp", "Zünde die Lampe an."))

    assert compared == [{"de": [translated.sql("SELECT id FROM lines WHERE state = 'approved'")[0][0]]}]


def test_no_export_is_written_from_lines_that_are_out_of_date(translated, monkeypatch):
    translated.sql("UPDATE projects SET settled = '{}' RETURNING id")

    started, _ = register_with(
        translated, monkeypatch, PLANNED, lambda db: approve(db, "lamp", "Mach Licht.")
    )

    assert started.batch.ended and started.files is None
