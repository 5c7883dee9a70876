"""Runs every check on one translation."""

from collections.abc import Callable, Iterable
from itertools import islice

from cotton.checks import layout, placeholders, plurals, prose, script, syntax, terms, waivers
from cotton.checks.case import Case, error
from cotton.checks.findings import Finding, Subject
from cotton.errors import InputError

Check = Callable[[Case], Iterable[Finding]]

CHECKS = (
    "empty",
    "placeholders",
    "tags",
    "escapes",
    "syntax",
    "plurals",
    "forbidden_term",
    "keep_term",
    "required_term",
    "max_length",
    "max_lines",
    "script",
    "chatter",
    "formula",
    "copied",
    "numbers",
    "whitespace",
    "inconsistent",
    "same_name",
    "term_drift",
    "unchecked",
)
_ALWAYS: tuple[Check, ...] = (
    placeholders.counts,
    placeholders.lookalikes,
    placeholders.numbering,
    syntax.broken,
    syntax.nesting,
    syntax.strays,
    syntax.emphasis,
    syntax.characters,
    syntax.line_breaks,
    syntax.gettext,
    syntax.fluent,
    syntax.yarn_speaker,
    terms.keep,
    layout.limits,
    layout.whitespace,
    prose.formula,
)
# Pseudo text is the source in disguise: it is in no language, and keeps the source's plural forms.
_LANGUAGE: tuple[Check, ...] = (
    plurals.selects,
    terms.forbidden,
    terms.required,
    script.wrong_script,
    prose.chatter,
    prose.copied,
    prose.numbers,
)
# More findings than this from one check would only bury the rest.
_MOST = 10


def check_line(subject: Subject, *, most: int | None = _MOST) -> list[Finding]:
    """The unwaived findings, errors first. It never raises: a check that cannot run is an error."""
    findings = [one for one in dict.fromkeys(_run(subject, most)) if not waivers.covers(subject.waived, one)]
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
    for check in _ALWAYS if subject.pseudo else _ALWAYS + _LANGUAGE:
        try:
            # Waived findings must not use up the room, or they would hide a new one.
            findings += islice((one for one in check(case) if not waivers.covers(subject.waived, one)), most)
        except Exception as failure:
            findings.append(_unchecked(check.__name__, failure))
    return findings


def _unchecked(step: str, failure: Exception) -> Finding:
    cause = str(failure) if isinstance(failure, InputError) else type(failure).__name__
    return error("unchecked", f"The line could not be checked ({step}): {cause}", (0, 0))
