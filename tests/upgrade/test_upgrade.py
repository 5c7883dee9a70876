"""Today's code takes over the database, workflows and files that the release left."""

import shutil

import pytest
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer, UnsandboxedWorkflowRunner

import worker
from cotton.temporal import CONVERTER
from tests.support.processes import ROOT
from tests.upgrade import game, saved, surface, week_after
from tests.upgrade.outputs import Outputs, differences
from tests.upgrade.saved import RELEASE

HISTORIES = saved.read(RELEASE, "histories")


@pytest.mark.parametrize("workflow_id", HISTORIES)
async def test_a_workflow_that_was_running_replays(workflow_id):
    runner = UnsandboxedWorkflowRunner()
    replayer = Replayer(workflows=worker.WORKFLOWS, data_converter=CONVERTER, workflow_runner=runner)
    await replayer.replay_workflow(WorkflowHistory.from_json(workflow_id, HISTORIES[workflow_id]))


@pytest.mark.timeout(600)
@pytest.mark.server
@pytest.mark.long
def test_an_installation_opens_whole_and_carries_on(tmp_path, standin):
    with saved.restored(RELEASE, tmp_path, standin, ROOT) as cotton:
        before = saved.rows(cotton)
        outputs = Outputs(cotton)
        week_after.look(outputs)
        after = saved.rows(cotton)
        for table, rows in before.items():
            assert len(after[table]) == len(rows), table
            for row in rows:
                assert min((differences(row, other, table) for other in after[table]), key=len) == []
        answers = map(saved.without_note_digests, (saved.read(RELEASE, "answers"), outputs))
        assert differences(*answers) == []

        week_after.carry_on(outputs, standin, RELEASE)
    released = surface.parse((RELEASE / "json_fields.tsv").read_text(encoding="utf-8"))
    assert surface.breaks(released, outputs.fields()) == []


def test_a_fresh_clone_takes_its_lines_from_the_exports_and_the_record(cotton, standin, project):
    shutil.copytree(RELEASE / "games/ferry", cotton.folder, dirs_exist_ok=True)
    run = Outputs(cotton).run
    run("translate", "--project", project, expect=3)

    def shipped(lines):
        return {
            (line["file"], line["key"], line["locale"]): [line[name] for name in kept]
            for line in lines
            if line["locale"] in game.FINISHED and line["state"] != "needs_review"
        }

    kept = ("translation", "state", "origin", "stale", "approved_by", "locked", "proposal")
    assert shipped(run("lines", "--project", project)) == shipped(saved.read(RELEASE, "answers")["lines"])
    assert week_after.exports(cotton.folder) == week_after.exports(RELEASE / "games/ferry")
    assert game.calls(standin) == []
