"""The templates, and the helpers that they share."""

import re
from dataclasses import asdict
from datetime import UTC, datetime
from decimal import Decimal
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, StreamingResponse

from cotton.engine.states import LineState
from cotton.locales import is_rtl, language_name, plural_examples
from db.reports.reading import Line
from review import marking
from review.remedies import reworded

# About 50 rows of a scene.
_PIECES_AT_ONCE = 1_500


def link(*path: str, **query: object) -> str:
    """An address under /projects. Empty values are left out of its query."""
    given = {name: value for name, value in query.items() if value not in (None, "")}
    address = "/projects/" + "/".join(quote(part, safe="") for part in path)
    return f"{address}?{urlencode(given)}" if given else address


def _usd(amount: Decimal) -> str:
    return f"${amount:,.4f}" if 0 < amount < Decimal("0.1") else f"${amount:,.2f}"


def _moment(when: datetime) -> str:
    return f"{when.astimezone(UTC):%d %b %H:%M} UTC"


def _ticks(text: str) -> Markup:
    """A message with its `commands` set as code."""
    parts = enumerate(text.split("`"))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part for index, part in parts
    )


def _beside_button(advice: str) -> str:
    """Advice ends with the command and signal that resume a batch. A banner has a button instead."""
    return re.sub(r"run `cotton resume`.*", "resume it.", reworded(advice))


def _as_read(line: Line) -> dict[str, object]:
    """What a script needs to decide on a line as this page shows it."""
    return line.model_dump(include={"id", "locale", "version", "inputs"})


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("review"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(link=link, marking=marking, states=list(LineState), plural_examples=plural_examples)
_templates.filters.update(
    asdict=asdict,
    ticks=_ticks,
    beside_button=_beside_button,
    usd=_usd,
    moment=_moment,
    as_read=_as_read,
    number="{:,}".format,
    language=language_name,
    direction=lambda locale: "rtl" if is_rtl(locale) else "ltr",
    words=lambda name: name.replace("_", " "),
)


def _shared(request: Request) -> dict[str, object]:
    return {"grant": getattr(request.state, "grant", None), "project": None}


def render(request: Request, template: str, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(_shared(request) | values))


def stream(request: Request, template: str, /, **values: object) -> StreamingResponse:
    """For a long page. The browser starts on its top while the rest is being written."""
    parts = _templates.get_template(template).stream(_shared(request) | values)
    parts.enable_buffering(_PIECES_AT_ONCE)
    return StreamingResponse(parts, media_type="text/html")
