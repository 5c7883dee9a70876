"""The servers and the project that a command works with."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.exc import OperationalError

import stack
from cotton import space
from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from db.connection import Database, is_disk_full, open_database


@dataclass(frozen=True, slots=True)
class Session:
    env: Environment
    servers: stack.Servers
    database: Database


@asynccontextmanager
async def session(*, temporal: bool = True) -> AsyncIterator[Session]:
    """A command that only reads and writes rows starts faster without `temporal`."""
    env = Environment()
    async with stack.servers(env, temporal=temporal) as servers:
        with _explained(servers.folder):
            async with open_database(servers.database_url) as database:
                yield Session(env, servers, database)


@contextmanager
def _explained(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except (InputError, space.DiskFull):
        raise
    except CottonError as error:
        # Temporal does not say why it fails.
        if folder and space.is_full(folder):
            raise space.DiskFull(folder) from error
        raise
    except OperationalError as error:
        if is_disk_full(error) or (folder and space.is_low(folder)):
            raise space.DiskFull(folder or "PostgreSQL's data") from None
        cause = str(error.orig).strip().partition("\n")[0]
        raise CottonError(
            f"PostgreSQL is not answering ({cause}). Check it, then run the command again."
        ) from None
