"""Choosing between external and embedded servers, and keeping the embedded ones up while they are in use."""

import asyncio
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cotton import space
from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from stack.embedded import Stack
from stack.programs import locate_all

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Servers:
    database_url: str = field(repr=False)
    # Empty for an embedded Temporal that was not asked for.
    temporal_address: str
    ui_url: str | None
    embedded: bool
    # Where the embedded servers keep their data.
    folder: Path | None = None


@asynccontextmanager
async def servers(env: Environment, *, temporal: bool = True) -> AsyncIterator[Servers]:
    """The servers that the environment names, else the embedded ones: only Postgres if not `temporal`."""
    if external := _external(env):
        yield external
        return
    stack = Stack(env.home, await locate_all(env, temporal=temporal))
    loop = asyncio.get_running_loop()
    # One thread, so that leaving waits for a start that was interrupted.
    with ThreadPoolExecutor(1) as thread:
        try:
            await loop.run_in_executor(thread, stack.join)
            keeper = asyncio.create_task(_keep_up(stack, thread))
            try:
                address, ui_url = (stack.temporal.address, stack.temporal.ui_url) if temporal else ("", None)
                yield Servers(stack.postgres.url, address, ui_url, embedded=True, folder=stack.folder)
            finally:
                keeper.cancel()
        finally:
            await asyncio.shield(loop.run_in_executor(thread, stack.leave))


def _external(env: Environment) -> Servers | None:
    if env.database_url and env.temporal_address:
        return Servers(env.database_url.get_secret_value(), env.temporal_address, None, embedded=False)
    if env.database_url or env.temporal_address:
        names = ("COTTON_DATABASE_URL", "TEMPORAL_ADDRESS")
        given, missing = names if env.database_url else names[::-1]
        raise InputError(
            f"{given} is set and {missing} is not",
            "Set both to use your own servers, or neither to use the embedded ones.",
        )
    return None


async def _keep_up(stack: Stack, thread: ThreadPoolExecutor) -> None:
    was_full = False
    while True:
        await asyncio.sleep(0.5)
        full = space.is_full(stack.folder)
        if full and not was_full:
            _log.error("The embedded servers have no space left in %s. Free some on that disk.", stack.folder)
        was_full = full
        try:
            if not (full or stack.is_up()):
                _log.warning("An embedded server has stopped. Starting it again.")
                await asyncio.get_running_loop().run_in_executor(thread, stack.revive)
        except CottonError as error:
            _log.error("%s", error)
            await asyncio.sleep(5)
