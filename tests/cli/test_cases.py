"""`cotton check` on small invented inputs, most of them after a public bug report.

Each folder of `cases` has the files and a `case.json`. In its `expect`, `exit` lists the statuses that are
right, `flagged` the keys that need a finding and `no_error` those that may have only warnings.
"""

import json
import shutil
from pathlib import Path

import pytest

CASES = sorted(Path(__file__).with_name("cases").iterdir())


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: folder.name)
def test_a_case_gives_its_expected_result(check, tmp_path, folder):
    case = json.loads((folder / "case.json").read_text("utf-8"))
    expect, (command, *arguments) = case["expect"], case["args"]
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    status, report = check({}, *arguments, "--json")
    assert command == "check" and status in expect["exit"], case["expected"]
    if status == 2:
        assert arguments[-1] in str(report), "a refusal names the file"
        return
    assert set(expect.get("flagged", ())) <= {found["key"] for found in report["findings"]}
    errors = {found["key"] for found in report["findings"] if found["severity"] == "error"}
    assert errors.isdisjoint(expect.get("no_error", ()))
    for count in {"segments", "checked"} & expect.keys():
        assert report[count] == expect[count]
