"""The end of a command that followed an audit: its page, its scorecard and its exit status."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import NoReturn

import typer

from cli import inquiring
from cli.outcome import NEEDS_PERSON, PAUSED
from cli.render import scorecard
from cli.render.output import emit, note, say, shown
from cli.session import Session
from cotton.audit import page
from cotton.checkout import disk
from cotton.engine.states import BatchState
from cotton_services.audits.scorecards import Scored, fill_in, stored_blank


def finish(scored: Scored, root: Path, as_json: bool) -> NoReturn:
    batch, card, written = scored.batch, scored.card, _write_page(scored, root)
    if as_json:
        emit(scorecard.as_json(card, batch) | {"report": written})
    else:
        scorecard.show(card, batch)
        if written:
            say(f"Wrote {written}")
    if advice := inquiring.advice(batch):
        (note if as_json else say)(advice)
    if batch.state is BatchState.PAUSED:
        raise typer.Exit(PAUSED)
    raise typer.Exit(NEEDS_PERSON if card.coverage.unjudged or card.coverage.unread_files else 0)


async def after_resume(opened: Session, batch_ids: Sequence[int], root: Path, as_json: bool) -> None:
    """Scores the audits among the resumed batches. One that was resumed alone ends as `cotton audit` does."""
    async with opened.database.begin() as conn:
        blanks = {batch_id: await stored_blank(conn, batch_id) for batch_id in batch_ids}
        audits = [await fill_in(conn, batch_id, blank) for batch_id, blank in blanks.items() if blank]
    for scored in audits:
        if len(batch_ids) == 1:
            finish(scored, root, as_json)
        if written := _write_page(scored, root):
            (note if as_json else say)(f"Wrote {written}")


def _write_page(scored: Scored, root: Path) -> str | None:
    name = scored.blank.page
    # A page with nothing on it should not replace an earlier one.
    if not (name and scored.card.lines):
        return None
    disk.write(root / name, page.render(scored.card, scored.blank.title, date.today()).encode())
    return shown(root, name)
