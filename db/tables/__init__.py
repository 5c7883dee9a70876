"""The declared schema. The migrations must produce exactly this."""

from db.tables import (
    access,
    across,
    bulk,
    counts,
    drafts,
    inquiries,
    people,
    samples,
    script,
    spending,
    withdrawals,
    work,
)
from db.tables.base import metadata

__all__ = [
    "access",
    "across",
    "bulk",
    "counts",
    "drafts",
    "inquiries",
    "metadata",
    "people",
    "samples",
    "script",
    "spending",
    "withdrawals",
    "work",
]
