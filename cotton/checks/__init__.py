"""The checks in code. An error is a hard gate; a warning is for a person or the judge to weigh."""

from cotton.checks.across import check_across
from cotton.checks.findings import Translated
from cotton.checks.line import check_line
from cotton.checks.registry import CHECKS
from cotton.checks.script import check_source_script

__all__ = ["CHECKS", "Translated", "check_across", "check_line", "check_source_script"]
