"""The checks in code. An error is a hard gate; a warning is for a person or the judge to weigh."""

from cotton.checks.across import Translated, check_across
from cotton.checks.line import CHECKS, check_line
from cotton.checks.script import check_source_script

__all__ = ["CHECKS", "Translated", "check_across", "check_line", "check_source_script"]
