"""The checks in code on a stored line, as `load_line` gives it."""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter

from cotton.checks import check_line
from cotton.checks.findings import Finding, Subject
from cotton.checks.waivers import covers, grant
from cotton.engine.states import Origin
from cotton.guidance.terms import Term
from db.connection import Row

_TERMS = TypeAdapter(tuple[Term, ...])
_FINDINGS = TypeAdapter(list[Finding])


def check_text(line: Row, text: str, waive: Sequence[str] = ()) -> list[Finding]:
    """What the checks in code say of a text for this line. `waive` has the keys of further waivers."""
    return check_line(subject_of(line, text, (*line.waivers, *waive)))


def review_text(line: Row, text: str) -> list[Finding]:
    """What a reviewer is shown: the text's own findings, and those across lines."""
    return check_text(line, text) + [one for one in _across(line, text) if not covers(line.waivers, one)]


def _across(line: Row, text: str) -> list[Finding]:
    """A draft is compared with other lines once it is saved."""
    return _FINDINGS.validate_python(line.findings_across) if text == line.text else []


def subject_of(line: Row, text: str, waived: tuple[str, ...] = ()) -> Subject:
    return Subject(
        source=line.source,
        translation=text,
        source_locale=line.source_locale,
        locale=line.locale,
        markup=line.markup,
        patterns=tuple(line.patterns),
        terms=_TERMS.validate_python(line.terms),
        max_length=line.max_length,
        max_lines=line.max_lines,
        plural=line.plural,
        sibling=line.sibling,
        pseudo=line.origin == Origin.PSEUDO and text == line.text,
        waived=waived,
        box=line.box,
    )


def granted_for(line: Row, text: str, reasons: Mapping[str, str]) -> dict[str, str]:
    return (
        grant(check_line(subject_of(line, text), most=None) + _across(line, text), reasons) if reasons else {}
    )
