"""What a team does after upgrading, and what must hold at each step.

The release goes through the same steps when its fixtures are made, which gives the JSON to compare with.
"""

import asyncio
import json

import httpx
import openpyxl

from cotton.client import Cotton
from cotton.temporal import connect
from tests.support.processes import eventually
from tests.upgrade import game, saved
from tests.upgrade.outputs import differences


def look(outputs):
    """Commands that change nothing, so that their whole answers can be compared."""
    outputs.run("status")
    outputs.run("lines")
    for key in ("river", "toll", "song"):
        outputs.run("show", key, "--locale", "de")


def carry_on(outputs, standin, release):
    left = saved.read(release, "left")
    serving = outputs.cotton.spawn("serve", "--port", "0", "--json")
    _unchanged_lines_cost_nothing(outputs, standin, release)
    eventually(
        lambda: serving.stdout.rstrip().endswith("}") or serving.process.poll() is not None, timeout=200
    )
    assert serving.process.poll() is None, serving.stderr
    outputs["serve"] = json.loads(serving.stdout)
    _the_token_works(outputs["serve"]["url"], left["token"])
    _the_review_queue_returns(outputs)
    _unfinished_work_is_finished(outputs, standin, left)
    _a_patch_pays_for_its_own_line(outputs, standin)
    _the_other_commands_answer(outputs)


def exports(folder):
    files = (path for path in (folder / "translations").rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files
        if ".cotton" not in path.parts
    }


def _finished_calls(standin):
    return [call for call in game.calls(standin) if call[1] in game.FINISHED]


def _unchanged_lines_cost_nothing(outputs, standin, release):
    assert outputs.run("translate", "--dry-run")["lines"] == 0
    assert outputs.run("translate", expect=3)["cost_usd"] == 0
    problems = outputs.run("export", "--strict", "--locale", "de,ru", expect=3)["problems"]
    assert {(problem["key"], problem["locale"]) for problem in problems} == {("river", "de"), ("song", "de")}
    assert _finished_calls(standin) == []
    assert exports(outputs.cotton.folder) == exports(release / "games/ferry")
    assert differences(outputs["lines"], outputs.run("lines")) == []


def _the_token_works(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"{url}/api/v1/projects", headers=headers, timeout=60) as api:
        [line] = api.get("/ferry/lines", params={"key": "toll", "locale": "de"}).json()["lines"]
        assert (line["state"], line["approved_by"]) == ("approved", "editor")
        assert api.get("/dock/lines").status_code == 403


def _the_review_queue_returns(outputs):
    path = outputs.cotton.folder / "queue.xlsx"
    book = openpyxl.load_workbook(path)
    header, *rows = book.worksheets[0].iter_rows()
    column = {cell.value: number for number, cell in enumerate(header)}
    [row] = [row for row in rows if row[column["key"]].value == "river"]
    row[column["translation"]].value = "Was der Fluss nimmt, behält er."
    book.save(path)
    assert outputs.run("import", "--review", "queue.xlsx", "--by", "agency")["edited"] == 1


def _unfinished_work_is_finished(outputs, standin, left):
    asked = {locale for _, locale, _ in game.calls(standin)}
    assert not asked & {game.PAUSED, game.PARKED}, "an upgrade lifts no pause"
    paused = outputs.run("resume")
    parked = outputs.run("resume", cwd=outputs.cotton.folder.with_name("dock"))
    for summary in (paused, parked):
        assert (summary["state"], summary["counts"]["translated"]) == ("finished", summary["total"])
    assert parked["total"] == 2

    result = asyncio.run(_results(outputs.cotton.env["TEMPORAL_ADDRESS"], left))
    assert [(line.key, line.state) for line in result.lines] == [("fair", "translated")]
    calls = game.calls(standin)
    assert [kind for kind, locale, _ in calls if locale == game.MID_TURN] == ["judge"]
    assert [kind for kind, locale, _ in calls if locale == game.PARKED] == ["judge", "judge"]
    paid = {tuple(call) for call in left["paid"] if call[1] == game.PAUSED}
    assert paid
    assert not paid & set(calls)


async def _results(address, left):
    """Waits for the very executions that the release started, and not for others with their ids."""
    client = await connect(address)
    async with asyncio.timeout(200):
        for workflow_id, run_id in left["running"].items():
            await client.get_workflow_handle(workflow_id, run_id=run_id).result()
        return await Cotton(client).batch(game.REQUEST["project"]).result()


def _a_patch_pays_for_its_own_line(outputs, standin):
    with (outputs.cotton.folder / "script.csv").open("a", encoding="utf-8", newline="") as script:
        script.write("land,Here we are.,Odo,Wren,shore,,,\n")
    outputs.run("approve", "song", "--locale", "de", "--proposal")
    outputs.run("translate", "--to", "de,ru")
    assert {source for *_, source in _finished_calls(standin)} == {"Here we are."}
    assert outputs.run("export", "--strict", "--locale", "de", "--locale", "ru")["problems"] == []


def _the_other_commands_answer(outputs):
    for command in ("unlock ask", "lock ask", "pause", "cancel", "sweep --dry-run", "token revoke editor"):
        outputs.run(*command.split())
    outputs.run("token", "create", "build", "--role", "reviewer", "--locale", "de")
    outputs.run("export", "--review", "next.xlf", "--locale", "ru")
    other = outputs.cotton.folder.with_name("other")
    other.mkdir()
    (other / "ui.csv").write_text("key,text,de\nhello,Hello {name},Hallo\n", encoding="utf-8")
    outputs.run("init", "ui.csv", "--to", "de", "--project", "other", cwd=other)
    outputs.run("check", "ui.csv", cwd=other, expect=3)
    outputs.run("import", "ui.csv", cwd=other, expect=3)
