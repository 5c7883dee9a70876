"""`serve`: the review app, a worker and, unless external ones are named, the servers."""

import asyncio
import signal
import socket
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Annotated

from typer import Option

import worker
from activities.runtime.logs import log_json_lines
from cli.options import Json
from cli.render.output import emit, note, say
from cli.session import Session, session
from cotton.cores import one_core_when_crowded
from cotton.engine.reviewing import Grant, Role
from cotton.environment import actor
from cotton.loop import run
from cotton_services.control import Control
from review.app import create_app
from review.server import address_of, listen, serving


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65_535, help="0 takes a free port.")] = 8000,
    project: Annotated[
        str | None, Option(metavar="NAME", help="Limit the sign-in link to one project.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Run the review app and a worker until stopped, and print a sign-in link."""
    # First, so that a port in use is reported before any server starts.
    with listen(host, port) as listener:
        run(_until_signalled(_serve(listener, Grant(actor(), Role.OPERATOR, project), as_json)))


async def _until_signalled(work: Coroutine[None, None, None]) -> None:
    """SIGTERM and Ctrl-C cancel whatever the work is waiting for: its start, its serving, or its draining."""
    task, loop = asyncio.create_task(work), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
    with suppress(asyncio.CancelledError):
        await task


async def _serve(listener: socket.socket, grant: Grant, as_json: bool) -> None:
    async with session() as s:
        log_json_lines()
        client = await worker.connect_worker(s.env, s.servers.temporal_address)
        app = create_app(s.database, Control(s.database, client, s.env.task_queue, claimed=True))
        async with one_core_when_crowded(), worker.running(s.env, s.database, client), serving(app, listener):
            _announce(s, address_of(listener), app.state.keyring.lend(grant), as_json)
            with suppress(asyncio.CancelledError):
                await asyncio.Future()
            note("Stopping. Calls in flight finish first.")


def _announce(s: Session, address: str, token: str, as_json: bool) -> None:
    link = f"{address}/sign-in#token={token}"
    if as_json:
        emit({"url": address, "sign_in_url": link, "token": token, "temporal_ui_url": s.servers.ui_url})
    else:
        say(f"Sign in:      {link}")
        say(f"Temporal UI:  {s.servers.ui_url or f'that of your server at {s.servers.temporal_address}'}")
        say("The link signs in as an operator until this command stops. Ctrl-C stops it.")
    sys.stdout.flush()
    if s.env.api_key is None:
        note("ANTHROPIC_API_KEY is not set. Reviewing works; translating needs a worker that has a key.")
