"""Runs every check on one translation."""

from cotton.checks import waivers
from cotton.checks.case import Case, error
from cotton.checks.findings import Finding, Subject
from cotton.checks.registry import rules_for
from cotton.errors import InputError

# More findings than this from one rule would only bury the rest.
_MOST = 10


def check_line(subject: Subject, *, most: int | None = _MOST) -> list[Finding]:
    """The unwaived findings, errors first. It never raises: a check that cannot run is an error."""
    if not (found := _run(subject, most)):
        return found
    findings = [one for one in dict.fromkeys(found) if not waivers.covers(subject.waived, one)]
    return sorted(findings, key=lambda finding: finding.severity != "error")


def _run(subject: Subject, most: int | None) -> list[Finding]:
    if subject.source.strip() and not subject.translation.strip():
        return [
            error(
                "empty", "The translation is empty. Translate the line.", (0, len(subject.source)), "source"
            )
        ]
    try:
        case = Case.of(subject)
    except Exception as failure:
        return [_unchecked("tokenizing", failure)]
    findings: list[Finding] = []
    for rule in rules_for(subject):
        try:
            found = 0
            # A plain loop, since nearly every rule finds nothing, and there are dozens for each line.
            for one in rule(case):
                # Waived findings must not use up the room, or they would hide a new one.
                if not waivers.covers(subject.waived, one):
                    findings.append(one)
                    if (found := found + 1) == most:
                        break
        except Exception as failure:
            findings.append(_unchecked(rule.__name__, failure))
    return findings


def _unchecked(step: str, failure: Exception) -> Finding:
    cause = str(failure) if isinstance(failure, InputError) else type(failure).__name__
    return error("unchecked", f"The line could not be checked ({step}): {cause}", (0, 0))
