"""How long tokens and sign-ins last, and whether a token's scope looks mistyped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from difflib import get_close_matches
from typing import Literal

from cotton.engine.reviewing import Grant, Role
from cotton.errors import InputError

SIGN_IN_LIFE = timedelta(days=14)

_SPAN = re.compile(r"([0-9]{1,5})\s*([hdw])")
_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_LISTED = 20


@dataclass(frozen=True, slots=True)
class TokenRecord:
    """All that is known of a token, but not its secret."""

    name: str
    role: Role
    project: str | None
    locales: tuple[str, ...]
    state: Literal["active", "expired", "revoked"]
    created_at: datetime
    created_by: str | None
    expires_at: datetime | None
    last_used_at: datetime | None

    def managed_in(self, project: str) -> bool:
        """A project's operator cannot lock out another operator, or anyone from another project."""
        return self.project == project and self.role is not Role.OPERATOR


def parse_expiry(text: str, now: datetime) -> datetime:
    """When a token ends: after a span such as `30d`, or at the end of a day in UTC."""
    remedy = "Give hours, days or weeks, such as 12h, 30d or 6w, or a last day as YYYY-MM-DD."
    if span := _SPAN.fullmatch(text.strip().lower()):
        end = now + int(span[1]) * _UNITS[span[2]]
    else:
        try:
            end = datetime.combine(date.fromisoformat(text.strip()), time(), UTC) + timedelta(days=1)
        except (ValueError, OverflowError):
            raise InputError(f"{text!r} is not an expiry", remedy) from None
    if end <= now:
        raise InputError(f"the expiry {text!r} has already passed", remedy)
    return end


def doubts(grant: Grant, projects: Sequence[str], locales: Sequence[str]) -> list[str]:
    """Only warnings, because a token may be made before its project's or locale's first batch."""
    if grant.project is None:
        return []
    if grant.project not in projects:
        near = _nearest(grant.project, projects)
        return [
            f"There is no project {grant.project!r}, so the token opens nothing until there is."
            + _choices("projects", near, projects)
        ]
    return [
        f"{grant.project} has no lines in {locale}, so the token decides nothing there until it has."
        + _choices("locales", _same_language(locale, locales), locales)
        for locale in grant.locales
        if locale not in locales
    ]


def _nearest(name: str, names: Sequence[str]) -> str | None:
    folded = {known.casefold(): known for known in names}
    return next((folded[match] for match in get_close_matches(name.casefold(), folded, 1)), None)


def _same_language(locale: str, locales: Sequence[str]) -> str | None:
    return next((known for known in locales if known.split("-")[0] == locale.split("-")[0]), None)


def _choices(kind: str, near: str | None, known: Sequence[str]) -> str:
    if near:
        return f" Did you mean {near}?"
    listed = ", ".join(known[:_LISTED]) + ", …" * (len(known) > _LISTED)
    return f" The {kind} are: {listed}." if known else ""
