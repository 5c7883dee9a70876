"""A locale's random sample, and what to do about it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from cli.render.output import counted, emit, one_line, say, table
from cotton.delivery.sampling import Outcome, SampleFigures, describe
from db.reports.reading import Line
from db.script.samples import Sample


@dataclass(frozen=True, slots=True)
class Report:
    project: str
    locale: str
    sample: Sample
    # The sample's lines as they are now, in its order.
    lines: Sequence[Line]
    size_asked: int | None
    review_file: Path | None


def show(report: Report, as_json: bool) -> None:
    figures, locale = report.sample.figures, report.locale
    pairs = list(zip(report.lines, report.sample.lines, strict=True))
    if as_json:
        told = {"id", "file", "key", "locale", "source", "translation"}
        lines = [line.model_dump(include=told) | {"outcome": drawn.outcome} for line, drawn in pairs]
        files = [str(report.review_file)] if report.review_file else []
        emit({"project": report.project, "locale": locale, **asdict(figures), "lines": lines, "files": files})
        return
    rows = [
        (line.id, one_line(line.key, 40), drawn.outcome, one_line(drawn.text))
        for line, drawn in pairs
        if drawn.outcome is not Outcome.APPROVED
    ]
    if rows:
        table(("id", "key", "outcome", "as drawn"), rows)
        say()
    say(f"{figures.size:,} drawn at random from {counted(figures.population, 'unreviewed line')}.")
    if figures.size < (report.size_asked or 0):
        say(f"You asked for {report.size_asked:,}, but there are no more to draw.")
    say(describe(figures))
    if report.review_file:
        say(f"Wrote {counted(len(report.sample.waiting), 'line')} to {report.review_file}")
        say(f"When it comes back: `cotton import --review {report.review_file}`.")
    elif step := next_step(locale, figures):
        say(step)


def next_step(locale: str, figures: SampleFigures) -> str | None:
    command = f"cotton sample --locale {locale}"
    if figures.used_up:
        return f"`{command}` draws a new one."
    if figures.reviewed < figures.size:
        return f"Review it in `cotton serve`, or in a file: `{command} --review sample.xlsx`."
    if figures.unmarked:
        return "Mark them in `cotton serve`, or with `cotton approve KEY --minor` or `--major`."
    if figures.tighter:
        return f"`{command} --size {figures.size + figures.tighter.more}` draws them."
    return None
