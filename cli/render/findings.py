"""What `cotton check` found."""

from dataclasses import fields
from typing import Any

from cli.render import own_markup
from cli.render.output import counted, emit, note, one_line, say
from cotton.checks.findings import Finding
from cotton.delivery.check_report import Report
from cotton.delivery.soundness import unmeasured_widths

# `asdict` would take a fifth of the time on a file with many findings.
_FIELDS = [field.name for field in fields(Finding)]


def show(report: Report, as_json: bool, *, anything_read: bool) -> None:
    if anything_read and as_json:
        emit(_as_json(report))
    elif anything_read:
        _print(report)
    for sentence in report.not_run:
        note(sentence)
    for source in report.sources:
        if unmeasured := unmeasured_widths(source):
            note(f"{source.path}: {unmeasured}.")
    for one in report.unchecked:
        note(f"Not checked: {one.message}")


def _as_json(report: Report) -> dict[str, Any]:
    return {
        "segments": report.segments,
        "checked": report.checked,
        "left_out": report.left_out,
        "markup": report.markup,
        **own_markup.as_json(report.sources),
        "findings": [
            {
                "file": file.name,
                "key": found.key,
                "locale": file.locale,
                "row": found.row,
                **{name: getattr(found.finding, name) for name in _FIELDS},
            }
            for file, found in report.findings
        ],
        "unchecked": report.unchecked,
        "not_run": report.not_run,
    }


def _print(report: Report) -> None:
    for file, found in report.findings:
        place, finding = f"{file.name}:{found.row}" if found.row else file.name, found.finding
        line = f"{one_line(found.key)} ({file.locale})"
        say(f"{place}: {finding.severity} [{finding.check}] {line}: {finding.message}")
    for line in own_markup.lines(report.sources):
        say(line)
    checked = f"{counted(report.checked, 'translation')} of {counted(report.segments, 'segment')}"
    tally = f"{counted(report.errors, 'error')}, {counted(len(report.findings) - report.errors, 'warning')}"
    say(f"Checked {checked} with markup {report.markup}: {tally}.")
    if report.left_out:
        say(f"Left out {counted(report.left_out, 'translation')} as fuzzy or skipped.")
