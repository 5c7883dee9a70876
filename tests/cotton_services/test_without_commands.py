"""The use cases are called with a database and plain values, as a route calls them, and print nothing."""

import asyncio
from decimal import Decimal

import pytest

from cotton.checkout.config import find_checkout
from cotton.contracts import BatchRequest
from cotton.errors import InputError
from cotton_services import export, handoff, importing
from cotton_services.api_keys import NoWorkerYet
from cotton_services.checkout.reopen import Scope
from cotton_services.starting.checkout_job import CheckoutJob
from cotton_services.starting.service_job import ServiceJob
from cotton_services.starting.start import Confirmation, start_batch
from db.connection import open_database
from db.engine import workers


def call(game, use_case, *arguments, **named):
    async def run():
        async with open_database(game.database_url) as database:
            return await use_case(database, *arguments, **named)

    return asyncio.run(run())


def test_a_person_is_asked_with_the_project_unlocked_and_a_no_registers_nothing(translated):
    translated.script(gate="The gate is shut.")
    checkout = find_checkout()
    job = CheckoutJob.read(checkout, ["script.csv"], {}, {}, checkout.settings({}), actor="ada")

    def decline(estimate):
        locks = """SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                   WHERE locktype = 'advisory' AND datname = current_database()"""
        assert (estimate.lines, translated.sql(locks)) == (1, [(0,)])
        raise InputError("declined", "Think again.")

    with pytest.raises(InputError, match="declined"):
        call(translated, start_batch, job, Confirmation(Decimal(0), decline))
    assert translated.lines()["gate"]["source"] == "The gate is open."


def test_a_service_waits_for_a_worker_and_its_late_retry_brings_back_no_older_text(game):
    async def send(database, text, run_id):
        segments = [{"key": "gate", "text": text}]
        sent = BatchRequest(project="game", source_locale="en", target_locales=["de"], segments=segments)
        job = await ServiceJob.of(database, sent, workflow_id=run_id, run_id=run_id)
        return (await start_batch(database, job)).batch.id

    async def send_twice_and_retry(database):
        with pytest.raises(NoWorkerYet):
            await send(database, "Open.", "first")
        batch_ids = []
        for text, run_id in (("Open.", "first"), ("Shut.", "second"), ("Open.", "first")):
            async with database.begin() as conn:
                await workers.beat(conn, "worker", "account", None)
            batch_ids.append(await send(database, text, run_id))
        async with database.begin() as conn:
            await workers.leave(conn, "worker")
        return batch_ids

    first, second, retried = call(game, send_twice_and_retry)
    assert retried == first != second
    assert [line["source"] for line in game.json("lines", "--project", "game")] == ["Shut."]


def test_an_import_and_a_gated_export_return_what_they_did(translated, capsys):
    checkout = find_checkout()
    sent = ("sent.csv", b"key,text,de\ngate,The gate is open.,Das Tor ist offen.\nowl,An owl.,Eine Eule.\n")

    taken = call(translated, importing.import_translations, Scope(checkout, "ada", ["script.csv"]), sent)
    gated = call(translated, export.to_checkout, Scope(checkout, "ada"), approved_only=True, strict=True)

    assert (taken.unknown_keys, taken.plan.request.actor) == (1, "ada")
    assert (gated.exported, gated.total, gated.needs_person) == (1, 3, True)
    assert {(one.key, one.problem) for one in gated.blockers} == {
        ("lamp", "unapproved"),
        ("boat", "unapproved"),
    }
    assert any("Das Tor ist offen." in path.read_text(encoding="utf-8") for path in gated.files)
    assert capsys.readouterr() == ("", "")


def test_a_review_queue_is_had_as_bytes(translated):
    async def queue(database):
        async with database.begin() as conn:
            request, _ = await Scope(find_checkout(), "ada").reopen(conn)
            return await handoff.queue_file(conn, request, "queue.xlf", ["translated"])

    lines, content = call(translated, queue)
    assert lines == 3 and b"Light the lamp." in content
