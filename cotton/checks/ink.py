"""A line of Ink compiles, and changes no path through the story."""

from collections.abc import Iterator

from cotton.checks.case import Case, error
from cotton.checks.findings import Finding
from cotton.ink.faults import faults


def logic(case: Case) -> Iterator[Finding]:
    if "ink" in case.profile.names:
        for fault in faults(case.source.text, case.translation.text):
            yield error("syntax", fault.message, (fault.start, fault.end))
