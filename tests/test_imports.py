"""The imports that import-linter cannot see."""

import subprocess
import sys

import pytest

from tests.support.processes import ROOT


@pytest.mark.parametrize(
    ("module", "barred"),
    [
        ("worker", "cli review stack"),
        ("cotton.client", "activities cli cotton_model cotton_services db review stack worker workflows"),
    ],
)
def test_imports_point_one_way(module, barred):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert module in loaded and not set(barred.split()) & set(loaded)
