"""Asking the person at the terminal."""

import signal
from typing import NoReturn

import typer


def confirm(question: str) -> bool:
    """Ctrl-C ends the command at once. The event loop's own handler would wait for an answer first."""

    def interrupt(*_: object) -> NoReturn:
        raise typer.Exit(130)

    before = signal.signal(signal.SIGINT, interrupt)
    try:
        return typer.confirm(question, err=True)
    finally:
        signal.signal(signal.SIGINT, before)
