"""What an export wrote, and whether it is fit to ship."""

import io
import sys
from contextlib import redirect_stdout
from pathlib import Path

from cli.render import report
from cli.render.output import counted, emit, say, shown
from cotton.delivery.soundness import unmeasured_widths
from cotton_services.export import Export


def show(result: Export, as_json: bool, bare_charset: bool = False) -> None:
    if as_json or result.charset is None:
        _show(result, as_json)
        return
    # The characters alone go to stdout, in UTF-8, so that they can be saved for an atlas tool.
    with redirect_stdout(sys.stderr):
        _show(result, as_json)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    for locale, characters in result.charset.items():
        say(characters if bare_charset else f"{locale}: {characters}")


def _show(result: Export, as_json: bool) -> None:
    plan, blockers = result.plan, result.blockers
    files = [shown(Path(), str(path)) for path in result.files]
    if as_json:
        figures = {
            "total": result.total,
            "exported": result.exported,
            "counts": result.counts,
            "files": files,
        }
        gate = {} if blockers is None else {"problems": blockers}
        charset = {} if result.charset is None else {"charset": result.charset}
        emit({"project": plan.request.project, **figures, **report.as_json(plan), **gate, **charset})
        return
    for line in (*report.findings(plan), *(f"Wrote {path}" for path in files)):
        say(line)
    for source in plan.request.sources:
        if unmeasured := unmeasured_widths(source):
            say(f"{source.path}: {unmeasured}.")
    left = result.total - result.exported
    rest = f"; {left:,} left for the engine's fallback" if left else ""
    say(f"Exported {result.exported:,} of {counted(result.total, 'line')}{rest}.")
    if blockers is not None:
        report.problems(blockers)
        say(f"Not fit to ship: {counted(len(blockers), 'problem')}." if blockers else "Fit to ship.")


def show_queue(project: str, path: Path, lines: int, as_json: bool) -> None:
    if as_json:
        emit({"project": project, "total": lines, "files": [str(path)] if lines else []})
    else:
        say(f"Wrote {counted(lines, 'line')} to {path}" if lines else "No line awaits review.")
