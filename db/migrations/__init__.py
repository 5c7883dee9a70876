"""Brings a database up to the current schema."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from cotton.errors import CottonError


def migrate(conn: sa.Connection) -> None:
    # Workers start together, and only one may migrate.
    conn.execute(sa.text("SELECT pg_advisory_xact_lock(hashtext('cotton.migrate'))"))
    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise CottonError(f"A newer Cotton wrote this database ({error}). Upgrade Cotton.") from error
