"""Uploads, patches, removals, budgets and downloads, through the API."""

import json
from decimal import Decimal
from types import SimpleNamespace

import pytest

from tests.review.game import SCRIPT
from tests.support.engine import script as entries
from tests.support.zips import unzip, zip_of

UNCLEAR = "Nr;Wer;Zeile\n1;Ada;Café is open.\n2;Bo;Good.\n".encode("cp1252")
PO_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
POT = PO_HEADER + 'msgid "Play"\nmsgstr "{}"\n\nmsgid "Quit"\nmsgstr "{}"\n'


async def send(site, files, route="/uploads", choices=None, **fields):
    data = {"target_locales": ["de"], "choices": json.dumps(choices or {}), **fields}
    return await site.api.post(route, files=[("script", one) for one in files.items()], data=data)


async def taken(site, files, route="/uploads", **fields):
    response = await send(site, files, route, **fields)
    assert response.is_success, response.text
    return response.json()


async def change(site, verb, **part):
    response = await site.api.post(f"/contents/{verb}", json=part)
    assert response.is_success, response.text
    return response.json()


async def paths(site):
    return [file["path"] for file in (await site.get("/contents"))["files"]]


async def test_unclear_files_show_their_rows_and_the_choices_are_remembered(site, keyed):
    files = {"talk.csv": UNCLEAR, "ui.csv": "key,text\nok,Okay\n"}
    unread, clear = await taken(site, files, "/readings")
    assert "choose its encoding" in unread["problem"] and unread["rows"][1] == ["1;Ada;Caf\ufffd is open."]
    assert (clear["segments"], clear["columns"]) == (1, {"key": 1, "text": 2})
    refusal = await send(site, files)
    assert refusal.status_code == 422 and "--" not in refusal.text and await paths(site) == ["script.csv"]

    choice = {"encoding": "cp1252"}
    unmapped, _ = await taken(site, files, "/readings", choices={"talk.csv": choice})
    assert "choose the columns" in unmapped["problem"] and unmapped["rows"][1] == [
        "1",
        "Ada",
        "Café is open.",
    ]
    await taken(site, files, choices={"talk.csv": choice | {"columns": {"key": "Nr", "text": "#3"}}})

    assert await paths(site) == ["script.csv", "talk.csv", "ui.csv"]
    again = await taken(site, {"talk.csv": UNCLEAR}, dry_run=True)
    assert again["estimate"]["changes"]["unchanged"] == 2


async def test_a_zipped_game_keeps_its_translations_and_comes_back_in_its_layout(site, keyed):
    game = {
        "po/game.pot": POT.format("", ""),
        "po/de.po": POT.format("Spielen", "Beenden"),
        "package.json": "{}",
    }
    week = {"game.zip": zip_of({f"build-41/{path}": text for path, text in game.items()})}
    answer = await taken(site, week)
    assert answer["intake"]["found"]["imported"] == 2 and answer["batch"]["lines"] == 0
    assert set(answer["left_out"]) == {"po/de.po", "package.json"}
    assert await paths(site) == ["po/game.pot", "script.csv"]
    await site.decide(await site.line("Quit"), "approve", text="Verlassen")

    # The same zip again does not undo the correction.
    await taken(site, week)
    download = await site.api.get("/download", params={"file": "po/game.pot", "locale": "de"})
    [(path, text)] = unzip(download.raise_for_status().content).items()
    assert path == "po/de.po" and '"Spielen"' in text and '"Verlassen"' in text


async def test_a_game_zipped_with_last_weeks_download_approves_nothing(site):
    await site.engine.start_worker()
    game = {"lang/en.json": '{"door": "The door is open.", "wall": "The wall is high."}', "readme.txt": ""}
    await site.engine.rest(SimpleNamespace(**(await taken(site, {"a.zip": zip_of(game)}))["batch"]))
    download = await site.api.get("/download", params={"file": "lang/en.json", "locale": "de"})
    await site.decide(await site.line("door"), "approve", text="Die Tür steht offen.")

    await taken(site, {"b.zip": zip_of(game | unzip(download.content))})

    assert (await site.line("door"))["translation"] == "Die Tür steht offen."
    assert (await site.line("wall"))["state"] == "translated"


async def test_scripts_whose_exports_would_collide_are_refused_before_they_are_paid_for(site, keyed):
    text = '{"door": "The door is open."}'
    refusal = await send(site, {"en.json": text, "en-GB.json": text})
    assert refusal.status_code == 422 and "both be written to de.json. Leave one of them out" in refusal.text


async def test_a_dry_run_gives_the_patch_line_by_line(site):
    await site.decide(await site.line("leave"), "approve")
    await site.engine.execute("UPDATE segments SET locked_text = text WHERE key = 'toll'")
    patched = (
        SCRIPT.replace("I shall go", "I shall stay")
        .replace("greet,", "hello,")
        .replace("Whispered", "Shouted")
    )
    patched = (
        patched.replace("toll,That will be {coins} coins.,Ada,Bo,gate,,\n", "") + "new,A new line.,,,,,\n"
    )

    patch = (await taken(site, {"script.csv": patched}, dry_run=True))["patch"]

    assert [(one["kind"], one["key"], one["approved"], one["recorded"]) for one in patch["lines"]] == [
        ("changed", "leave", ["de"], False),
        ("removed", "toll", [], True),
        ("context", "lamp", [], False),
        ("moved", "hello", [], False),
        ("added", "new", [], False),
    ]
    assert [(one["text"], *one["marks"]) for one in patch["lines"][0]["difference"][1:3]] == [
        ("go", "removed"),
        ("stay", "added"),
    ]
    assert (patch["approved"], patch["recorded"], patch["next_offset"]) == (1, 1, None)


async def test_a_new_version_in_another_format_takes_over_the_lines(site, keyed):
    await taken(site, {"menu.csv": "key,text\nplay,Play now\nquit,Quit now\n"})
    await site.decide(await site.line("play"), "approve", text="Jetzt spielen")
    files = {"menu_v2.json": '{"play": "Play now", "quit": "Quit now"}'}
    [reading] = await taken(site, files, "/readings")
    assert reading["resembles"] == {"file": "menu.csv", "shared": 1, "likely": True}

    await taken(site, files, choices={"menu_v2.json": {"file": "menu.csv"}})

    assert await paths(site) == ["menu.json", "script.csv"]
    assert (await site.line("play"))["translation"] == "Jetzt spielen"


async def test_a_removed_file_comes_back_as_it_was(site, keyed):
    await site.decide(await site.line("leave"), "approve", text="So gehe ich.")
    await site.patch("Welcome home", "Welcome back")
    before = await site.names(order="script")

    contents = await change(site, "remove", file="script.csv")
    assert (contents["files"], contents["removed"][0]["actor"], await site.names()) == ([], "olga", [])
    assert await site.engine.value("SELECT count(*) FROM runs WHERE closed_at IS NULL") == 0
    assert (await site.api.post("/contents/remove", json={"file": "script.csv"})).status_code == 422

    assert (await change(site, "restore", file="script.csv"))["removed"] == []
    assert await site.names(order="script") == before
    assert (await site.line("leave"))["state"] == "approved"


async def test_a_removed_locale_stays_out_and_comes_back_knowing_of_patches(site, keyed):
    await site.decide(await site.line("leave", "ja"), "approve", text="では行きます。")
    await change(site, "remove", locale="Japanese")
    await taken(site, {"script.csv": SCRIPT.replace("I shall go", "I shall stay") + "new,A new line.,,,,,\n"})

    assert [one["locale"] for one in await site.get("/statistics")] == ["ar", "de"]
    assert [one["locale"] for one in (await site.get("/release"))["locales"]] == ["ar", "de"]
    assert await site.names(locale="ja") == []

    await change(site, "restore", locale="ja")
    leave = await site.line("leave", "ja")
    assert (leave["translation"], leave["state"], leave["stale"]) == ("では行きます。", "approved", True)
    assert (await site.line("new", "ja"))["state"] == "pending"

    await change(site, "remove", locale="ja")
    await site.api.post("/batches", json={"target_locales": ["ja"]})
    assert len(await site.names(locale="ja")) == 7 and (await site.get("/contents"))["removed"] == []


async def test_the_gate_names_what_is_stale_or_left_out(site, keyed):
    await site.decide(await site.line("leave"), "approve")
    await taken(site, {"script.csv": SCRIPT.replace("I shall go", "I shall stay")})
    german = {"locale": "de"}

    release = await site.get("/release", **german)
    assert {one["key"]: one["problem"] for one in release["blockers"]} == {
        "lamp": "missing",
        "toll": "missing",
        "leave": "stale",
    }
    assert release["locales"] == [{"locale": "de", "lines": 6, "exported": 4, "stale": 1}]
    assert (await site.api.get("/download", params=german)).status_code == 409
    anyway = await site.api.get("/download", params=german | {"strict": False})
    assert "not-for-release.zip" in anyway.headers["content-disposition"]
    assert "de | script.csv | leave | stale" in unzip(anyway.content)["NOT-FOR-RELEASE.txt"]
    alone = (await site.api.get("/export", params=german | {"file": "script.csv"})).headers
    assert (alone["cotton-stale"], alone["cotton-left-out"]) == ("1", "2")
    assert alone["content-disposition"].endswith("script.de.csv")

    for key, text in (
        ("lamp", "Das Leuchtfeuer ist aus."),
        ("toll", "Das macht {coins}."),
        ("leave", "Ich bleibe."),
    ):
        await site.decide(await site.line(key), "approve", text=text)
    [(path, text)] = unzip((await site.api.get("/download", params=german)).content).items()
    assert path == "script.csv" and "Ich bleibe." in text
    assert (await site.get("/release", approved_only=True, **german))["problems"] == {"unapproved": 3}
    assert (await site.get("/release", max_fault_rate=0.05, **german))["problems"] == {"fault_rate": 1}


async def test_a_pseudo_download_has_the_pseudo_text(site):
    await site.engine.start_worker()
    answer = await taken(
        site, {"en.json": '{"door": "The door is open."}'}, model="pseudo", target_locales=["fr"]
    )
    await site.engine.rest(SimpleNamespace(**answer["batch"]))
    pseudo = (await site.line("door", "fr"))["translation"]

    alone = await site.api.get("/export", params={"file": "en.json", "locale": "fr"})
    assert alone.json() == {"door": pseudo} and alone.headers["content-disposition"].endswith(
        "fr.pseudo.json"
    )
    wanted = {"file": "en.json", "locale": ["fr", "de"]}
    files = unzip((await site.api.get("/download", params=wanted | {"pseudo": True})).content)
    assert {path: json.loads(text)["door"] for path, text in files.items()} == {
        "fr.json": pseudo,
        "de.json": pseudo,
    }
    assert (await site.get("/release", **wanted))["problems"] == {"pseudo": 1, "missing": 1}


async def test_the_proposed_budget_and_the_banners_total_both_finish(site, standin):
    await site.engine.start_worker()
    standin.thinking_tokens = 500
    for locale, tight in (("fr", False), ("it", True)):
        asked = {"target_locales": [locale]}
        estimate = (await site.api.post("/batches", json=asked | {"dry_run": True})).json()["estimate"]
        started = await site.api.post(
            "/batches", json=asked | {"budget_usd": 0.001 if tight else estimate["budget_usd"]}
        )
        batch = await site.engine.rest(SimpleNamespace(**started.json()["batch"]))
        if tight:
            needed = (await site.get(f"/batches/{batch.id}"))["needed_usd"]
            await site.api.post(f"/batches/{batch.id}/resume", json={"budget_usd": needed})
            batch = await site.engine.rest(batch)
        assert batch.state == "finished" and batch.budget_usd < Decimal("0.2")


async def test_a_tight_budget_gives_the_last_calls_less_room_and_finishes(site, standin):
    await site.engine.start_worker()
    standin.thinking_tokens = 500
    free = await site.engine.run(entries(10))
    translated, judged = await site.engine.rows(f"SELECT * FROM calls WHERE batch_id = {free.id} ORDER BY id")

    # Too little is left for the judge's usual reservation.
    batch = await site.engine.run(
        entries(10), ("fr",), budget=translated.cost_usd + judged.reserved_usd * 4 / 5
    )

    assert batch.state == "finished" and batch.spent_usd <= batch.budget_usd
    assert [len(request.lines) for request in standin.requests] == [10] * 4


@pytest.mark.parametrize(("lines", "thinking", "done"), [(3, 200, 3), (10, 200, 10), (3, 3_000, 0)])
async def test_a_budget_equal_to_the_estimate_finishes_what_fits(site, standin, lines, thinking, done):
    await site.engine.start_worker()
    standin.thinking_tokens = thinking
    # As in a new project, the estimate assumes how long the model thinks.
    await site.engine.execute("UPDATE calls SET thinking_tokens = NULL")
    segments = [{"key": one.key, "text": one.text} for one in entries(lines)]
    asked = {"target_locales": ["fr"], "file": "few.csv", "segments": segments}
    cost = (await site.api.post("/batches", json=asked | {"dry_run": True})).json()["estimate"]["cost_usd"]

    started = await site.api.post("/batches", json=asked | {"budget_usd": cost})
    batch = await site.engine.rest(SimpleNamespace(**started.json()["batch"]))

    assert standin.billed_usd == batch.spent_usd <= batch.budget_usd
    assert (await site.get(f"/batches/{batch.id}"))["done"] == done
    # A reply that was cut off costs no line: a larger total finishes them all.
    if done < lines:
        await site.api.post(f"/batches/{batch.id}/resume", json={"budget_usd": 1})
        assert (await site.engine.rest(batch)).state == "finished"
        assert len(await site.names(locale="fr", state="translated")) == lines


async def test_a_cancelled_batch_keeps_its_count_when_a_later_one_does_its_lines(site, keyed):
    first = (await site.api.post("/batches", json={"target_locales": ["fr"]})).json()["batch"]["id"]
    await site.api.post(f"/batches/{first}/cancel")
    await site.decide(await site.line("leave", "fr"), "approve", text="Alors je pars.")
    await site.api.post("/batches", json={"target_locales": ["fr"]})

    later, cancelled, _ = await site.get("/batches")
    assert (cancelled["done"], cancelled["lines"], later["lines"]) == (0, 6, 5)
