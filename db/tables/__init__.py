"""The declared schema. The migrations must produce exactly this."""

from db.tables import access, across, inquiries, people, samples, script, spending, work
from db.tables.base import metadata

__all__ = ["access", "across", "inquiries", "metadata", "people", "samples", "script", "spending", "work"]
