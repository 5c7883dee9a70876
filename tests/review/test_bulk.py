"""Find and replace, bulk approval, and the one undo that takes either back."""

from cotton.engine.reviewing import Role
from cotton_services import replacing
from tests.review.game import register_script
from tests.support.processes import eventually_async

KEPT = ("translation", "state", "origin", "score", "reason", "approved_by", "stale", "findings")


async def german(site):
    lines = (await site.get("/lines", locale="de", order="script"))["lines"]
    return {line["key"]: line for line in lines}


async def states_of(site):
    return {key: [line[name] for name in KEPT] for key, line in (await german(site)).items()}


async def preview(site, find, replace, **more):
    found = await site.get("/replacements/preview", locale="de", find=find, replace=replace, **more)
    return {one["line"]["key"]: one for one in found}


def named(lines, *more):
    return [{name: line[name] for name in ("id", "version", "inputs", *more)} for line in lines]


async def replace(site, previewed, find, replace, **more):
    lines = named(one["line"] for one in previewed.values())
    asked = {"locale": "de", "find": find, "replace": replace, "lines": lines, **more}
    return (await site.api.post("/replacements", json=asked)).raise_for_status().json()


async def undo(site, change, expect=200):
    answer = await site.api.post("/undo", json={"change": change})
    assert answer.status_code == expect, answer.text
    return answer.json()


async def test_a_replacement_keeps_states_obeys_the_checks_and_is_undone_whole(site):
    await site.decide(await site.line("greet"), "approve")
    before = await states_of(site)

    found = await preview(site, "eu", "oi")
    assert found["lamp"]["text"] == "Das Loichtfoier ist ausgegangen."
    assert [one["check"] for one in found["lamp"]["findings"]] == ["required_term"]
    found = await preview(site, "{player}", "Freund")
    assert "placeholders" in found["greet"]["refusal"]
    done = await replace(site, found, "{player}", "Freund")
    assert (done["change"], done["replaced"], len(done["refused"])) == (None, 0, 1)
    found = await preview(site, "e", "é")
    assert await states_of(site) == before
    done = await replace(site, found, "e", "é")

    lines = await german(site)
    assert (done["replaced"], done["refused"]) == (len(found), [])
    assert lines["greet"]["translation"] == "Willkommén dahéim, {player}."
    assert [(lines[key]["state"], lines[key]["origin"]) for key in ("greet", "leave", "toll")] == [
        ("approved", "human"),
        ("translated", "machine"),
        ("needs_review", "machine"),
    ]
    assert lines["toll"]["translation"] == "Das macht viélé Münzén."
    assert (await site.story("leave"))["decisions"][-1]["action"] == "replace"
    assert "é" not in (await site.line("leave", "ja"))["translation"]

    assert await undo(site, done["change"]) == {"undone": done["replaced"], "left": [], "batch_ids": []}
    assert await states_of(site) == before
    assert "already been undone" in (await undo(site, done["change"], 422))["detail"]
    [listed] = await site.get("/bulk-changes", locale="de")
    assert (listed["summary"], listed["undone_by"]) == ("Replaced “e” with “é”", "olga")


async def test_neither_a_replacement_nor_its_undo_overwrites_a_later_edit(site):
    found = await preview(site, "omm", "ehr", approve=True)
    assert list(found) == ["greet", "bye"]
    assert list(await preview(site, "omm", "ehr", source="WELCOME")) == ["greet"]
    await site.decide(await site.line("greet"), "approve", text="Komm herein, {player}.")
    done = await replace(site, found, "omm", "ehr", approve=True)
    assert (done["replaced"], "changed since" in done["refused"][0]["detail"]) == (1, True)
    assert (await site.line("bye"))["state"] == "approved"

    done = await replace(site, await preview(site, ".", "!", source="o"), ".", "!")
    await site.decide(await site.line("leave"), "approve", text="Ich gehe.")
    undone = await undo(site, done["change"])

    assert (undone["undone"], [one["key"] for one in undone["left"]]) == (done["replaced"] - 1, ["leave"])
    lines = await german(site)
    assert [lines[key]["translation"] for key in ("greet", "leave")] == [
        "Komm herein, {player}.",
        "Ich gehe.",
    ]


async def test_a_stale_line_stays_stale_and_a_waiting_one_is_left(site, keyed):
    await site.decide(await site.line("greet"), "approve")
    await site.patch("Welcome home", "Welcome back")
    await site.decide(await site.line("bye"), "send_back", comment="Warmer")

    done = await replace(site, await preview(site, "omm", "ehr"), "omm", "ehr")

    assert "waiting for a new translation" in done["refused"][0]["detail"]
    greet = await site.line("greet")
    assert (greet["stale"], greet["translation"]) == (True, "Willkehren daheim, {player}.")


async def test_too_many_lines_are_refused_and_wildcards_are_text(site, monkeypatch):
    assert list(await preview(site, "%", " %")) == ["sign"]
    assert await preview(site, "_", "-") == {}
    monkeypatch.setattr(replacing, "MAX_LINES", 2)
    answer = await site.api.get("/replacements/preview?locale=de&find=e&replace=a")
    assert (answer.status_code, "at most 2" in answer.text) == (422, True)


async def test_an_undone_bulk_approval_gives_back_the_work_that_it_ended(site):
    await register_script(site.engine, "key,text\ngreet,Hello.\nleave,Go now.\n", ("de",))
    lines = [await site.line(key) for key in ("greet", "leave")]
    await site.engine.execute("UPDATE lines SET text = 'Hallo.' WHERE text LIKE 'Willkommen%'")
    outcomes = (await site.api.post("/approvals", json={"lines": named(lines, "locale")})).json()
    [change] = {one["change"] for one in outcomes}

    undone = await undo(site, change)

    assert (undone["undone"], len(undone["batch_ids"])) == (2, 1)
    await site.engine.start_worker()

    async def translated():
        return len(await site.names(locale="de", state="translated", stale=False)) == 2

    await eventually_async(translated)


async def test_changes_keep_to_the_reviewers_locales_and_project(site):
    japanese = await site.line("greet", "ja")
    [approved] = (await site.api.post("/approvals", json={"lines": named([japanese], "locale")})).json()
    asked = {"locale": "ja", "find": "a", "replace": "b", "lines": named([japanese])}
    await site.engine.execute("INSERT INTO projects (name) VALUES ('other')")
    token = await site.token("rita", Role.REVIEWER, locales=("de",))
    async with site.client(token, f"/api/v1/projects/{site.project}") as rita:
        assert (await rita.post("/undo", json={"change": approved["change"]})).status_code == 403
        assert (await rita.post("/replacements", json=asked)).status_code == 403
    other = "http://127.0.0.1/api/v1/projects/other"
    assert (await site.api.post(f"{other}/undo", json={"change": approved["change"]})).status_code == 404
    assert (await site.api.post(f"{other}/replacements", json=asked)).json()["replaced"] == 0
