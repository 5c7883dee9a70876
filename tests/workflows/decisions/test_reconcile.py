"""What `ReconcileDrafts` decides, given what the sweep answers."""

import pytest
from temporalio.client import WorkflowFailureError

from cotton.contracts import SweepRequest, SweepResult

SWEPT = SweepResult(checked=3, requeued=1)


@pytest.mark.parametrize(
    ("arguments", "asked"),
    [([], SweepRequest()), ([{"limit": 5, "dry_run": True}], SweepRequest(limit=5, dry_run=True))],
)
async def test_it_passes_the_request_on_and_the_result_back(fakes, arguments, asked):
    result = await fakes.run("ReconcileDrafts", *arguments, sweep=[SWEPT])

    [[_, request]] = fakes.arguments("sweep")
    assert SweepRequest(**request) == asked and SweepResult(**result) == SWEPT


async def test_a_sweep_gets_three_tries_under_one_token(fakes):
    with pytest.raises(WorkflowFailureError):
        await fakes.run("ReconcileDrafts", sweep=[ConnectionError()])

    assert [token for token, _ in fakes.arguments("sweep")] == [fakes.handle.result_run_id] * 3


@pytest.mark.parametrize("payload", [{"limit": 0}, "everything"])
async def test_a_bad_request_sweeps_nothing(fakes, payload):
    with pytest.raises(WorkflowFailureError):
        await fakes.run("ReconcileDrafts", payload, sweep=[SWEPT])

    assert fakes.calls == []
