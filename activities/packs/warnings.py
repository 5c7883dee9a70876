"""What the checks in code have to tell the judge about a pack's candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial

from cotton.checks import waivers
from cotton.checks.across import check_across, translated
from cotton.checks.address import address_of
from cotton.checks.findings import Finding
from cotton.guidance.cast import Cast, CastEntry
from cotton_model.exchange import Prompt
from db.connection import Connection
from db.engine.packs import Member
from db.script import across

# Candidates are compared with one another, and with the translations this many lines before and after.
_REACH = 50
# Every byte is paid for.
_MOST = 4


async def added(conn: Connection, prompt: Prompt, members: Sequence[Member]) -> Prompt:
    """The prompt with each line's warnings."""
    locale, own = members[0].locale, {(member.file_id, member.position) for member in members}
    near = [row for file, *span in _reaches(own) for row in await across.nearby(conn, file, locale, *span)]
    address = cache(partial(address_of, Cast(CastEntry(**row) for row in prompt.guide.cast)))
    # Settled lines go first, since the first of two that differ is taken to be right.
    lines = [
        translated(row, row.source, row.text, locale, address, str(row.file_id))
        for row in near
        if (row.file_id, row.position) not in own
    ]
    settled = len(lines)
    lines += [
        translated(one.entry, one.entry.text, one.candidate or "", locale, address, str(one.file_id))
        for one in members
    ]
    found = [list(member.findings) for member in members]
    for index, finding in check_across(lines):
        if index >= settled:
            found[index - settled].append(finding)
    told = (
        replace(line, warnings=_messages(findings, member.waived))
        for line, member, findings in zip(prompt.lines, members, found, strict=True)
    )
    return replace(prompt, lines=tuple(told))


def _messages(findings: Iterable[Finding], waived: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(one.message for one in findings if not waivers.covers(waived, one)))[:_MOST]


def _reaches(spots: Iterable[tuple[int, int]]) -> list[tuple[int, int, int]]:
    """File, first and last position of the stretches around these files' positions. None overlaps another."""
    reaches: list[tuple[int, int, int]] = []
    for file, position in sorted(spots):
        first = position - _REACH
        if reaches and reaches[-1][0] == file and first <= reaches[-1][2]:
            first = reaches.pop()[1]
        reaches.append((file, first, position + _REACH))
    return reaches
