"""Brings a database up to the current schema. A migration's file name starts with its revision and `_`."""

from pathlib import Path

import sqlalchemy as sa

from cotton.errors import CottonError

_FOLDER = Path(__file__).parent


def head() -> str:
    return max(path.name.partition("_")[0] for path in _FOLDER.glob("versions/[0-9]*.py"))


def migrate(conn: sa.Connection) -> None:
    # Workers start together, and only one may migrate.
    conn.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext('cotton.migrate'))"))
    versioned = conn.scalar(sa.text("SELECT to_regclass('alembic_version')"))
    if not versioned or conn.scalar(sa.text("SELECT version_num FROM alembic_version")) != head():
        _upgrade(conn)


def _upgrade(conn: sa.Connection) -> None:
    # Loading Alembic would add a fifth to the start of every command.
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise CottonError(f"A newer Cotton wrote this database ({error}). Upgrade Cotton.") from error
