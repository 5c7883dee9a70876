"""Real servers for tests, and throwaway databases on them."""

import secrets
from contextlib import contextmanager

import psycopg

from cotton.environment import Environment
from stack import postgres
from stack.embedded import Stack
from stack.processes import run_aside
from stack.programs import locate_all

# Tests that kill a server or measure it need the product's own settings: `running_stack(home)`.
THROWAWAY = postgres.SETTINGS | {"fsync": "off", "full_page_writes": "off", "max_connections": "300"}
TEMPLATE = "migrated"


@contextmanager
def running_stack(home, *, temporal=True, settings=postgres.SETTINGS):
    """Servers under `home`. Nothing restarts one that a test kills until it calls `revive()`.

    `.postgres` has `url` and `process()`; `.temporal` has `address`, `ui_url` and `process()`.
    """
    stack = Stack(home, run_aside(locate_all(Environment(), temporal=temporal)), settings)
    try:
        stack.join()
        yield stack
    finally:
        stack.leave()


def with_database(url, name):
    return f"{url.rpartition('/')[0]}/{name}"


def create_template(url):
    """Migrates the template, once for all the processes that share the server."""
    with psycopg.connect(url, autocommit=True) as conn:
        conn.execute("SELECT pg_advisory_lock(0)")
        if conn.execute("SELECT FROM pg_database WHERE datname = %s", [TEMPLATE]).rowcount:
            return
        conn.execute("DROP DATABASE IF EXISTS migrating")
        conn.execute("CREATE DATABASE migrating")
        _migrate(with_database(url, "migrating"))
        conn.execute(f"ALTER DATABASE migrating RENAME TO {TEMPLATE}")


def _migrate(url):
    import sqlalchemy as sa

    from db.migrations import migrate

    engine = sa.create_engine(sa.make_url(url).set(drivername="postgresql+psycopg"), poolclass=sa.NullPool)
    with engine.begin() as conn:
        migrate(conn)


@contextmanager
def new_database(url, template=TEMPLATE):
    """The URL of a new database on the server at `url`. `template0` gives an empty one."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as conn:
        conn.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield with_database(url, name)
    finally:
        with psycopg.connect(url, autocommit=True) as conn:
            conn.execute(f"DROP DATABASE {name} WITH (FORCE)")
