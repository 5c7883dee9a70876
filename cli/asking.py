"""Asking the person at the terminal."""

import signal
import sys
from decimal import Decimal
from typing import NoReturn

import typer

from cli.render import preview
from cli.render.output import usd
from cotton.errors import InputError
from cotton_model.estimate import Estimate

ASK_ABOVE_USD = Decimal(10)


def confirm(question: str) -> bool:
    """Ctrl-C ends the command at once. The event loop's own handler would wait for an answer first."""

    def interrupt(*_: object) -> NoReturn:
        raise typer.Exit(130)

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        return typer.confirm(question, err=True)
    finally:
        signal.signal(signal.SIGINT, before)


def confirm_cost(estimate: Estimate, verb: str = "translate") -> None:
    """Raises unless a person agrees to spend this much."""
    remedy = "Pass --budget USD to cap it, or --yes."
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"this run is estimated at {usd(estimate.cost_usd)}", remedy)
    if not confirm(f"{preview.priced(estimate, verb)} Go on?"):
        raise InputError("the run was not confirmed, and nothing was registered", remedy)
