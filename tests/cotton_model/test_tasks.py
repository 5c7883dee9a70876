import pytest

from cotton.engine.settings import BatchSettings
from cotton.engine.specs import RunSpec
from cotton.engine.states import Step
from cotton.entries import Entry
from cotton_model.estimate import estimate
from cotton_model.tasks import TASKS, task_for
from cotton_model.tasks.judge import JUDGE
from cotton_model.tasks.translate import TRANSLATE


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_brief_has_a_version_and_names_every_field_of_the_reply(task):
    assert task.version.removeprefix(f"{task.name}-").isdigit()
    fields = task.schema["properties"]["lines"]["items"]["required"]
    assert fields[-1] == "id"
    # Some servers ignore the schema, so the brief must describe the reply too.
    assert [field for field in fields if field not in task.brief] == []


def test_each_step_is_asked_with_its_own_settings():
    settings = BatchSettings(
        model="writer",
        effort="low",
        pack_size=7,
        judge_model="critic",
        judge_effort="high",
        judge_pack_size=3,
    )
    tasks = [task_for(step) for step in (Step.PIVOT, Step.GENERATE, Step.JUDGE)]
    assert [(t.name, t.model(settings), t.effort(settings), t.pack_size(settings)) for t in tasks] == [
        ("translate", "writer", "low", 7),
        ("translate", "writer", "low", 7),
        ("judge", "critic", "high", 3),
    ]


def test_an_estimate_counts_only_its_tasks_and_a_judge_needs_no_pivot():
    lines = [RunSpec(0, 0, "a.csv", Entry(f"k{n}", f"Gate {n} is open."), "de", "") for n in range(40)]
    direct = BatchSettings(max_turns=1, pack_size=20, judge_pack_size=10)
    pivoted = BatchSettings(max_turns=1, pack_size=20, judge_pack_size=10, pivot="fr")
    choices = [[TRANSLATE], [JUDGE], [TRANSLATE, JUDGE]]
    assert [estimate(lines, direct, {}, tasks).calls for tasks in choices] == [2, 4, 6]
    assert [estimate(lines, pivoted, {}, tasks).calls for tasks in choices] == [4, 4, 8]
