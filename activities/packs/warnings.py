"""What the checks in code have to tell the judge about a pack's candidates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from cotton.checks import check_line, waivers
from cotton.checks.across import check_across, translated
from cotton.checks.address import address_of
from cotton.checks.findings import Subject
from cotton.guidance.cast import Cast, CastEntry
from cotton_model.exchange import Prompt
from db.connection import Connection
from db.engine.packs import Member
from db.script import across

# Candidates are compared with one another, and with the translations this many lines before and after.
_REACH = 50
# Every byte is paid for.
_MOST = 4


async def added(
    conn: Connection, prompt: Prompt, members: Sequence[Member], subjects: Sequence[Subject]
) -> Prompt:
    """The prompt with each line's warnings."""
    locale, own = members[0].locale, {member.position for member in members}
    near = await across.nearby(conn, members[0].file_id, locale, min(own) - _REACH, max(own) + _REACH)
    address = cache(partial(address_of, Cast(CastEntry(**row) for row in prompt.guide.cast)))
    # Settled lines go first, since the first of two that differ is taken to be right.
    lines = [
        translated(row, row.source, row.text, locale, address) for row in near if row.position not in own
    ]
    settled = len(lines)
    lines += [translated(one.entry, one.entry.text, one.candidate or "", locale, address) for one in members]
    found = [check_line(subject) for subject in subjects]
    for index, finding in check_across(lines):
        if index >= settled and not waivers.covers(members[index - settled].waived, finding):
            found[index - settled].append(finding)
    told = (
        replace(line, warnings=tuple(dict.fromkeys(finding.message for finding in findings))[:_MOST])
        for line, findings in zip(prompt.lines, found, strict=True)
    )
    return replace(prompt, lines=tuple(told))
