"""How much of some entries a project's files already have."""

from collections.abc import Mapping, Sequence

from cotton.entries import Entry
from cotton.uploads.resemblance import Overlap
from db.connection import Connection, Row, fetch_all


async def count(
    conn: Connection, files: Sequence[Row], samples: Mapping[int, Sequence[Entry]]
) -> dict[int, list[Overlap]]:
    """For each sample, its overlap with each of the `files`, which are rows of `projects.files`."""
    counts: dict[str, dict[tuple[int, int], int]] = {"key": {}, "text": {}}
    for column in counts if samples else ():
        pairs = {(number, getattr(entry, column)) for number, entries in samples.items() for entry in entries}
        rows = await fetch_all(
            conn,
            f"""SELECT given.number, s.file_id, count(DISTINCT given.value)
                FROM unnest(CAST(:numbers AS int[]), CAST(:texts AS text[])) given (number, value)
                JOIN segments s ON s.{column} = given.value
                WHERE s.file_id = ANY (:files) AND s.removed_at IS NULL GROUP BY 1, 2""",
            numbers=[number for number, _ in pairs],
            texts=[value for _, value in pairs],
            files=[file.id for file in files],
        )
        counts[column] = {(number, file_id): found for number, file_id, found in rows}
    keys, texts = counts["key"], counts["text"]
    return {
        number: [
            Overlap(one.path, keys.get((number, one.id), 0), texts.get((number, one.id), 0), one.size)
            for one in files
        ]
        for number in samples
    }
