"""A dry run's patch, line by line."""

from collections import Counter
from dataclasses import asdict

from pydantic import BaseModel

from cotton.registration.patch_lines import LineKind, PatchLine, patch_lines
from cotton.registration.plan import Plan
from review import marking

PAGE = 1_000


class ChangedLine(BaseModel):
    """`approved` names the locales that a person approved. `difference` marks the words that differ."""

    kind: LineKind
    file: str
    key: str
    source: str
    old_file: str | None
    old_key: str | None
    old_source: str | None
    approved: list[str]
    recorded: bool
    difference: list[marking.Piece]


class PatchPage(BaseModel):
    """`approved` and `recorded` count the lines that the whole patch outdates or removes."""

    counts: dict[str, int]
    approved: int
    recorded: int
    lines: list[ChangedLine]
    next_offset: int | None


def patch_page(plan: Plan, offset: int) -> PatchPage:
    lines = patch_lines(plan)
    undoing = [line for line in lines if line.kind not in ("moved", "added")]
    return PatchPage(
        counts=Counter(str(line.kind) for line in lines),
        approved=sum(len(line.approved) for line in undoing),
        recorded=sum(line.recorded for line in undoing if line.kind != "context"),
        lines=[_shown(line) for line in lines[offset : offset + PAGE]],
        next_offset=offset + PAGE if offset + PAGE < len(lines) else None,
    )


def _shown(line: PatchLine) -> ChangedLine:
    reworded = line.kind == "changed" and line.old_source is not None
    pieces = marking.difference(line.old_source or "", line.source) if reworded else []
    return ChangedLine(**asdict(line), difference=pieces)
