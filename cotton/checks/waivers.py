"""Findings that a person has accepted on a line.

A line stores its waivers as a map from what is covered to the reason. A key names one finding by its check,
severity and message, and not by its place, so it holds while the rest of the text is edited. A key that is
only a check's id covers every finding of that check. Such keys are read from databases and records, and
never made.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from cotton.checks.findings import Finding


@dataclass(frozen=True, slots=True)
class Waiver:
    """`message` is the finding's, or null if the whole check is waived."""

    check: str
    message: str | None
    reason: str


def covers(keys: Collection[str], finding: Finding) -> bool:
    return bool(keys) and (finding.check in keys or key_of(finding) in keys)


def grant(findings: Iterable[Finding], reasons: Mapping[str, str]) -> dict[str, str]:
    """Waivers for those of the findings whose checks have a reason."""
    return {key_of(finding): reasons[finding.check] for finding in findings if finding.check in reasons}


def of_checks(stored: Mapping[str, str], checks: Collection[str]) -> dict[str, str]:
    return {key: reason for key, reason in stored.items() if _read(key, reason).check in checks}


def listed(stored: Mapping[str, str]) -> list[Waiver]:
    return [_read(key, reason) for key, reason in sorted(stored.items())]


def by_check(stored: Mapping[str, str]) -> dict[str, str]:
    """Each check that has a waiver, with its reasons."""
    reasons: dict[str, dict[str, None]] = {}
    for waiver in listed(stored):
        reasons.setdefault(waiver.check, {})[waiver.reason] = None
    return {check: "; ".join(given) for check, given in reasons.items()}


def key_of(finding: Finding) -> str:
    return f"{finding.check} {finding.severity}: {finding.message}"


def _read(key: str, reason: str) -> Waiver:
    return Waiver(key.partition(" ")[0], key.partition(": ")[2] or None, reason)
