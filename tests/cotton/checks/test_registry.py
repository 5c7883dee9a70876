import ast
from pathlib import Path

import cotton
from cotton.checks.registry import CHECKS, REGISTRY, manual_table

SOURCE = Path(cotton.__file__).parent


def reported():
    """Each id and severity that the source spells out, as in `error("tags", ...)`."""
    for path in [*SOURCE.glob("checks/**/*.py"), *SOURCE.glob("delivery/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
                choices = (
                    [node.func.body, node.func.orelse] if isinstance(node.func, ast.IfExp) else [node.func]
                )
                for name in {getattr(choice, "id", None) for choice in choices} & {"error", "warning"}:
                    yield node.args[0].value, name


def test_the_manual_has_the_registrys_table():
    manual = (SOURCE.parent / "docs" / "checks.md").read_text("utf-8")
    assert f"\n\n{manual_table()}\n\n" in manual, f"Put this table in docs/checks.md:\n\n{manual_table()}"


def test_the_rules_report_exactly_the_registered_checks_and_severities():
    assert set(reported()) == {(check.id, name) for check in REGISTRY.values() for name in check.severities}


def test_a_check_on_a_whole_file_cannot_be_waived():
    assert {"placeholders", "inconsistent"} <= set(CHECKS)
    assert not {"repeated_key", "unknown_key", "short_array"} & set(CHECKS)
