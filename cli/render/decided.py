"""What a person's decision did."""

from cli.render.output import emit, one_line, say
from db.connection import Row
from db.reports import reading


def show(line: reading.Line, outcome: str, as_json: bool) -> None:
    if as_json:
        emit(line)
        return
    for finding in line.findings:
        say(f"{finding.severity} {finding.check}: {finding.message}")
    say(outcome)
    say("`cotton export` writes the files.")


def show_lock(segment: Row, locked: bool, as_json: bool) -> None:
    if as_json:
        emit({"id": segment.short_id, "file": segment.file, "key": segment.key, "locked": locked})
    else:
        say(f"{'Locked' if locked else 'Unlocked'} {one_line(segment.key)}.")
        say("`cotton export` puts that in the record, for other machines.")
