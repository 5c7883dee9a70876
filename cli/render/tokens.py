"""A new token, and the list of tokens."""

from collections.abc import Sequence
from datetime import datetime

from cli.render.output import emit, note, say, table
from cotton.engine.access import TokenRecord
from cotton_services.tokens import Issued


def show_issued(issued: Issued, as_json: bool) -> None:
    for warning in issued.warnings:
        note(f"Warning: {warning}")
    if as_json:
        emit(issued)
        return
    where = f"the project {issued.project}" if issued.project else "every project"
    locales = f", for {', '.join(issued.locales)}" if issued.locales else ""
    until = f", until {_when(issued.expires_at)}" if issued.expires_at else ""
    note(f"{issued.name} is {issued.role} in {where}{locales}{until}. Keep the token safe:")
    say(issued.token)


def show_list(tokens: Sequence[TokenRecord], as_json: bool) -> None:
    if as_json:
        emit({"tokens": tokens})
    elif tokens:
        table(("name", "role", "project", "locales", "state", "last used", "expires"), map(_row, tokens))
    else:
        say("There are no tokens. `cotton token create` makes one.")


def _row(token: TokenRecord) -> tuple[str, ...]:
    scope = (token.role, token.project or "(all)", ",".join(token.locales) or "(all)")
    return (token.name, *scope, token.state, _when(token.last_used_at), _when(token.expires_at))


def _when(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "-"
