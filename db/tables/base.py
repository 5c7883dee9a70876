"""The metadata and the kinds of column that all tables share."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

metadata = sa.MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ck": "%(table_name)s_%(constraint_name)s",
    }
)
Money = sa.Numeric(22, 10)
Moment = sa.DateTime(timezone=True)


def identity() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True)


def required(name: str, kind: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=None if default is None else sa.text(default))


def optional(name: str, kind: Any) -> sa.Column[Any]:
    return sa.Column(name, kind)


def reference(name: str, table: str, *, nullable: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, sa.ForeignKey(f"{table}.id"), nullable=nullable)


def blank(name: str) -> sa.Column[str]:
    return required(name, sa.Text, "''")


def flag(name: str) -> sa.Column[bool]:
    return required(name, sa.Boolean, "false")


def counter(name: str) -> sa.Column[int]:
    return required(name, sa.Integer, "0")


def json_list(name: str) -> sa.Column[Any]:
    return required(name, JSONB, "'[]'")


def json_map(name: str) -> sa.Column[Any]:
    return required(name, JSONB, "'{}'")


def stamp(name: str = "created_at") -> sa.Column[Any]:
    return required(name, Moment, "now()")


def one_of(name: str, values: Iterable[str]) -> sa.CheckConstraint:
    listed = ", ".join(f"'{value}'" for value in values)
    return sa.CheckConstraint(f"{name} IN ({listed})", name=f"{name}_known")


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> sa.Index:
    return sa.Index(name, *columns, unique=unique, postgresql_where=sa.text(where))
