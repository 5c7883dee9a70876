"""Puts a request's lines among their neighbours, their scenes' synopses and their reference texts."""

from collections.abc import Sequence
from dataclasses import replace

from cotton.guidance.reference import pick_references
from cotton_model.exchange import Neighbour, PromptLine
from db.connection import Connection
from db.engine import surroundings
from db.engine.batches import Batch
from db.engine.packs import LINES_AFTER, LINES_BEFORE, Member

_Each = list[tuple[Neighbour, ...]]


async def surround(
    conn: Connection, batch: Batch, members: Sequence[Member], lines: Sequence[PromptLine], locale: str
) -> tuple[PromptLine, ...]:
    """`lines` are the members' own, to be translated into `locale`."""
    before, after = await _near(conn, members, locale)
    scenes = {(member.file, member.entry.scene) for member in members}
    synopsis = await surroundings.synopsis_of(conn, batch.project_id, scenes)
    wanted = batch.settings.reference
    approved = await surroundings.approved_texts(conn, [one.segment_id for one in members]) if wanted else {}
    return tuple(
        replace(
            line,
            before=earlier,
            after=later,
            file=member.file,
            synopsis=synopsis.about(member.file, member.entry.scene),
            reference=pick_references(wanted, locale, approved.get(member.segment_id, {})),
        )
        for member, line, earlier, later in zip(members, lines, before, after, strict=True)
    )


async def _near(conn: Connection, members: Sequence[Member], locale: str) -> tuple[_Each, _Each]:
    """For each member, the lines of its scene before and after it that are not in the request."""
    own = {(one.file_id, one.position) for one in members}
    reach = range(-LINES_BEFORE, LINES_AFTER + 1)
    spots = {(file, position + offset) for file, position in own for offset in reach}
    near = await surroundings.segments_at(conn, spots - own, locale)

    def take(member: Member, offsets: range) -> tuple[Neighbour, ...]:
        found = ((member.file_id, member.position + offset) for offset in offsets)
        taken = [near.pop(at) for at in found if at in near and near[at].entry.scene == member.entry.scene]
        return tuple(Neighbour(one.entry, one.translation, one.approved) for one in taken)

    # A line between two members is shown once, as leading up to the second.
    before = [take(member, range(-LINES_BEFORE, 0)) for member in members]
    return before, [take(member, range(1, LINES_AFTER + 1)) for member in members]
