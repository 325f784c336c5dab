"""Tables as lines of JSON that either database can read.

Tables are reflected from the database, not taken from the code, so a backup can be loaded at the
migration that it was made under.
"""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from graphlib import TopologicalSorter
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import UUID

import sqlalchemy as sa

LEFT_OUT = ("alembic_version", "credentials", "identity", "password_attempts")
"""Without credentials, a restore cannot revive a login or token that was revoked since."""

_PARSERS: dict[type, Any] = {
    sa.Uuid: UUID,
    sa.DateTime: datetime.fromisoformat,
    sa.Date: date.fromisoformat,
    sa.LargeBinary: b64decode,
}
Row = dict[str, Any]


def reflect(connection: sa.Connection) -> list[sa.Table]:
    """Each table comes after those that it refers to."""
    metadata = sa.MetaData()
    metadata.reflect(connection)
    for table in metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=bool(column.nullable))
    return [table for table in metadata.sorted_tables if table.name not in LEFT_OUT]


def _plain(value: UUID | date | bytes) -> str:
    if isinstance(value, UUID):
        return value.hex  # as SQLite keeps it
    return value.isoformat() if isinstance(value, date) else b64encode(value).decode()


def dump(connection: sa.Connection, table: sa.Table, path: Path) -> None:
    query = table.select().order_by(*table.primary_key).execution_options(yield_per=200)
    with path.open("x", encoding="ascii") as file:
        for row in connection.execute(query).mappings():
            file.write(json.dumps(dict(row), default=_plain) + "\n")
        file.flush()
        os.fsync(file.fileno())


def load(connection: sa.Connection, table: sa.Table, path: Path) -> None:
    if table.name == "audit_head":  # whose one row the migration has put there
        connection.execute(table.delete())
    with path.open(encoding="ascii") as file:
        rows = _referred_to_first(table, _parse(table, file))
        while batch := list(islice(rows, 200)):
            connection.execute(table.insert(), batch)
    counter = table.autoincrement_column
    if counter is not None and connection.dialect.name == "postgresql":
        sequence = sa.func.pg_get_serial_sequence(table.name, counter.name)
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(counter))))


def _parse(table: sa.Table, lines: Iterable[str]) -> Iterator[Row]:
    parsers = {
        column.name: parser
        for column in table.columns
        for kind, parser in _PARSERS.items()
        if isinstance(column.type, kind)
    }
    for row in map(json.loads, lines):
        yield row | {
            name: parse(row[name]) for name, parse in parsers.items() if row[name] is not None
        }


def _referred_to_first(table: sa.Table, rows: Iterator[Row]) -> Iterator[Row]:
    """For a table that refers to itself, such as a job's parts to their job."""
    links = [key for key in table.foreign_keys if key.column.table is table]
    if not links:
        return rows
    by_id = {row[links[0].column.name]: row for row in rows}
    needs = {
        key: {row[link.parent.name] for link in links} - {None, key} for key, row in by_id.items()
    }
    return (by_id[key] for key in TopologicalSorter(needs).static_order())
