"""`python -m stack COMMAND...` runs one of PostgreSQL's tools, such as pg_dump, on the embedded database."""

import asyncio
import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from stack import programs
from stack.access import servers


async def run(command: list[str]) -> int:
    env = Environment()
    if not command or command[0].startswith("-"):
        raise InputError("No command was given", "Name one, as in `python -m stack pg_dump --file=dump.sql`.")
    if env.database_url:
        raise InputError(
            "COTTON_DATABASE_URL is set, so the embedded database is not in use",
            "Give that URL to PostgreSQL's own tools, or unset it.",
        )
    path = os.pathsep.join([str(await programs.locate(programs.POSTGRES, env)), *os.get_exec_path()])
    program = shutil.which(command[0], path=path)
    if program is None:
        raise InputError(f"There is no program `{command[0]}`", "Name one such as pg_dump or psql.")
    async with servers(env, temporal=False) as found:
        variables = _libpq_environment(found.database_url) | {"PATH": path}
        return await asyncio.to_thread(subprocess.call, [program, *command[1:]], env=variables)


def _libpq_environment(database_url: str) -> dict[str, str]:
    # An inherited PGSERVICE or PGHOSTADDR would send the tool to another server.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
    url = urlsplit(database_url)
    return inherited | {
        "PGHOST": str(url.hostname),
        "PGPORT": str(url.port),
        "PGUSER": str(url.username),
        "PGPASSWORD": str(url.password),
        "PGDATABASE": url.path.lstrip("/"),
    }


def main() -> int:
    try:
        return asyncio.run(run(sys.argv[1:]))
    except CottonError as error:
        print(error, file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
