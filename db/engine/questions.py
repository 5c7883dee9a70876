"""An inquiry's questions and their answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cotton.engine.policy import Progress
from cotton.engine.states import Reason, Step
from db.connection import Connection, Row, as_json, copy_rows, execute, fetch_all, fetch_one

# As many failed calls as a line gets: three attempts of three tries.
MAX_FAILURES = 9


@dataclass(frozen=True, slots=True)
class NewQuestion:
    pack: int
    frame: str
    line: object
    digest: str


@dataclass(frozen=True, slots=True)
class Question:
    id: int
    frame: str
    line: object
    progress: Progress
    call_id: int | None


@dataclass(frozen=True, slots=True)
class Outcome:
    """The task's answer as JSON. Without one, `ending` says why, or is None while one may yet come."""

    answer: Any
    ending: Reason | None


def _question(row: Row) -> Question:
    ending = row.ending and Reason(row.ending)
    # Only the difference from `finalize` matters, since a question has one step.
    progress = Progress(Step.GENERATE, 1, ending, row.bad_replies, row.failures, row.pack_limit)
    return Question(row.id, row.frame, row.line, progress, row.call_id)


async def known_answers(conn: Connection, project_id: int, digests: Sequence[str]) -> dict[str, Any]:
    rows = await fetch_all(
        conn,
        """SELECT DISTINCT ON (digest) digest, answer FROM questions q JOIN batches b ON b.id = q.batch_id
           WHERE b.project_id = :project AND digest = ANY (:digests) AND answer IS NOT NULL
           ORDER BY digest, q.id""",
        project=project_id,
        digests=list(digests),
    )
    return {row.digest: row.answer for row in rows}


async def digests(conn: Connection, batch_id: int) -> list[str]:
    statement = "SELECT digest FROM questions WHERE batch_id = :batch ORDER BY id"
    return [row.digest for row in await fetch_all(conn, statement, batch=batch_id)]


async def create(
    conn: Connection,
    batch_id: int,
    frames: Mapping[str, object],
    asked: Iterable[NewQuestion],
    known: Mapping[str, Any],
) -> None:
    await execute(
        conn,
        """INSERT INTO frames (digest, prompt) SELECT * FROM jsonb_each(CAST(:frames AS jsonb)) ORDER BY 1
           ON CONFLICT DO NOTHING""",
        frames=as_json(frames),
    )

    def row(question: NewQuestion) -> tuple[object, ...]:
        answer = as_json(known[question.digest]) if question.digest in known else None
        where = batch_id, question.pack, question.frame
        return *where, as_json(question.line), question.digest, answer, answer is not None

    columns = ("batch_id", "pack", "frame", "line", "digest", "answer", "closed")
    await copy_rows(conn, "questions", columns, map(row, asked))


async def frame(conn: Connection, digest: str) -> object:
    return (await fetch_one(conn, "SELECT prompt FROM frames WHERE digest = :digest", digest=digest)).prompt


async def next_pack(conn: Connection, batch_id: int, retry: float, *, in_turns: bool) -> list[Question]:
    """The questions of one pack that can go into a call. One whose call failed rests `retry` seconds.

    With `in_turns`, the pack is the one that was asked longest ago.
    """
    ready = f"""FROM questions q LEFT JOIN calls c ON c.id = q.call_id
                WHERE q.batch_id = :batch AND NOT closed AND failures < {MAX_FAILURES}
                  AND (c.id IS NULL OR c.ended_at + make_interval(secs => :retry * least(failures, 4))
                                       <= clock_timestamp())"""
    order = "q.call_id NULLS FIRST, " * in_turns
    statement = f"""SELECT q.* {ready} AND pack = (SELECT pack {ready} ORDER BY {order} pack LIMIT 1)
                    ORDER BY {order} q.id"""
    return [_question(row) for row in await fetch_all(conn, statement, batch=batch_id, retry=retry)]


async def open_among(conn: Connection, question_ids: Sequence[int]) -> dict[int, Question]:
    statement = "SELECT * FROM questions WHERE id = ANY (:ids) AND NOT closed"
    return {row.id: _question(row) for row in await fetch_all(conn, statement, ids=list(question_ids))}


async def open_packs(conn: Connection, batch_id: int, limit: int) -> int:
    """Up to `limit`, the number of packs with a question that is still worth a call."""
    statement = f"""SELECT DISTINCT pack FROM questions WHERE batch_id = :batch AND NOT closed
                    AND failures < {MAX_FAILURES} ORDER BY pack LIMIT :limit"""
    return len(await fetch_all(conn, statement, batch=batch_id, limit=limit))


async def answer(conn: Connection, answers: Mapping[int, object]) -> None:
    await execute(
        conn,
        """UPDATE questions SET answer = a.value, closed = true, ending = NULL
           FROM jsonb_each(CAST(:answers AS jsonb)) a WHERE id = CAST(a.key AS bigint)""",
        answers=as_json(dict(answers)),
    )


async def advance(conn: Connection, moved: Mapping[int, Progress]) -> None:
    await execute(
        conn,
        """UPDATE questions SET closed = p.step = 'finalize', ending = p.ending, failures = p.failures,
                  bad_replies = p.bad_replies, pack_limit = p.pack_limit
           FROM jsonb_each(CAST(:moved AS jsonb)) m,
                jsonb_to_record(m.value) p (step text, ending text, failures int, bad_replies int,
                                            pack_limit int)
           WHERE id = CAST(m.key AS bigint)""",
        moved=as_json(dict(moved)),
    )


async def start_afresh(conn: Connection, batch_id: int) -> None:
    """Forgets the open questions' failures and splits, whose cause a person is about to mend."""
    await execute(
        conn,
        """UPDATE questions SET ending = NULL, failures = 0, pack_limit = NULL
           WHERE batch_id = :batch AND NOT closed AND call_id IS NOT NULL""",
        batch=batch_id,
    )


async def last_error(conn: Connection, batch_id: int) -> str | None:
    statement = (
        "SELECT error FROM calls WHERE batch_id = :batch AND error IS NOT NULL ORDER BY id DESC LIMIT 1"
    )
    return next((row.error for row in await fetch_all(conn, statement, batch=batch_id)), None)


async def outcomes(conn: Connection, batch_id: int) -> list[Outcome]:
    """In the order in which the questions were stored."""
    statement = "SELECT answer, closed, ending FROM questions WHERE batch_id = :batch ORDER BY id"
    rows = await fetch_all(conn, statement, batch=batch_id)
    return [Outcome(row.answer, Reason(row.ending) if row.closed and row.ending else None) for row in rows]
