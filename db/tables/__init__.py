"""The declared schema. The migrations must produce exactly this."""

from db.tables import access, people, script, spending, work
from db.tables.base import metadata

__all__ = ["access", "metadata", "people", "script", "spending", "work"]
