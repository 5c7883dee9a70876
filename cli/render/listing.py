"""A table of lines."""

from collections.abc import Sequence

from cli.render.output import emit, one_line, say, table
from db.reports.listing import ListedLine


def show(lines: Sequence[ListedLine], as_json: bool) -> None:
    if as_json:
        emit(lines)
    elif lines:
        table(("id", "key", "locale", "state", "score", "translation"), map(_row, lines))
    else:
        say("No line matches.")


def _row(line: ListedLine) -> tuple[str, ...]:
    marks = (
        line.origin if line.origin == "pseudo" else None,
        line.reason,
        f"stale: {'+'.join(line.stale_causes)}" if line.stale else None,
        "proposal" if line.proposal else None,
        "re-record" if line.rerecord else "locked" if line.locked else None,
    )
    state = f"{line.state} ({', '.join(filter(None, marks))})" if any(marks) else line.state
    score = "" if line.score is None else f"{line.score:.1f}"
    return line.id, one_line(line.key, 40), line.locale, state, score, one_line(line.translation)
