"""The batch of one line that a reviewer's send-back opens."""

from dataclasses import fields

from activities.operations.batches import open_batch
from cotton.cast import Cast, CastEntry
from cotton.entries import Entry
from cotton.errors import InputError
from cotton.lines import Why
from cotton.orders import Brief, Guide, Order, Wanted
from cotton.prices import prices_for
from cotton.settings import DEFAULT_MODEL, BatchSettings
from cotton.states import LineState, Origin
from cotton.terms import Term
from db import decisions
from db.connection import Connection, Row


async def open_redo(
    conn: Connection, line: Row, terms: tuple[Term, ...], *, comment: str, account: str, actor: str
) -> int:
    if line.text is None or line.origin == Origin.PSEUDO:
        raise InputError("The line has no translation to send back", "Start a batch for it instead.")
    project = await decisions.project_guides(conn, line.project_id)
    cast = Cast(CastEntry(**entry) for entry in project.cast_sheet)
    order = Order(
        project_id=line.project_id,
        file_ids=(line.file_id,),
        segment_ids=(line.segment_id,),
        locales=(line.locale,),
        settings=await _settings(conn, line),
        guides={line.locale: Guide(project.styles.get(line.locale, ""), cast.sheet(line.locale))},
        account=account,
        actor=actor,
    )
    described = {field.name for field in fields(Entry)} - {"text", "row"}
    wanted = Wanted(
        line_id=line.id,
        segment_id=line.segment_id,
        file=line.path,
        entry=Entry(text=line.source, **{name: getattr(line, name) for name in described}),
        locale=line.locale,
        inputs=line.inputs,
        brief=Brief(terms=terms, sent_back=line.text, comment=comment),
        proposal=_is_protected(line),
        redo=True,
    )
    return (await open_batch(conn, order, [wanted])).id


def _is_protected(line: Row) -> bool:
    """Whether the text is a person's or is recorded, so that a new one may only be proposed."""
    disputed = line.reason in (Why.CONFLICT, Why.FUZZY)
    return bool(line.state == LineState.APPROVED or line.origin == Origin.HUMAN or disputed or line.locked)


async def _settings(conn: Connection, line: Row) -> BatchSettings:
    """Those that the locale was last translated with, but never economy: a person is waiting."""
    batch = await decisions.last_real_batch(conn, line.project_id, line.locale)
    if batch is None:
        return BatchSettings(prices=prices_for([DEFAULT_MODEL], {}))
    return BatchSettings.model_validate(batch.settings | {"economy": False})
