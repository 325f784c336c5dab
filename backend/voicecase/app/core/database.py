"""Connections and transactions.

Both databases act as READ COMMITTED. On SQLite, reads run outside any transaction and the first
write opens one with BEGIN IMMEDIATE, so writers queue for the lock and never fail on a stale
snapshot. A rule that checks before it writes must `lock` the row that it checked.
"""

import logging
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from sqlalchemy import URL, Engine, create_engine, event, inspect, make_url, update
from sqlalchemy.orm import Session

from voicecase.app.core.errors import NotFound
from voicecase.app.core.settings import Settings
from voicecase.app.core.tables import Base

Row = TypeVar("Row", bound=Base)
LOCK_WAIT_S = 30
SQLITE_FILE = "voicecase.sqlite"
log = logging.getLogger(__name__)


def connect(settings: Settings) -> Engine:
    if settings.database_url:
        return create_engine(
            make_url(settings.database_url).set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 5},
            pool_pre_ping=True,
            pool_size=10,
            max_overflow=50,
            hide_parameters=True,
        )
    engine = create_engine(
        URL.create("sqlite", database=str(settings.data / SQLITE_FILE)),
        connect_args={"timeout": LOCK_WAIT_S, "isolation_level": "IMMEDIATE"},
        pool_size=10,
        max_overflow=-1,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    # SQLite's own lower() knows only ASCII, and PostgreSQL's knows every alphabet.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


@contextmanager
def transaction(engine: Engine, **info: object) -> Iterator[Session]:
    """Commit on leaving, or roll back on any exception."""
    after: dict[str, list[Callable[[], object]]] = {"after_commit": [], "after_rollback": []}
    outcome = "after_rollback"
    try:
        with ExitStack() as held:
            info |= {**after, "held": held, "checks": []}
            with Session(engine, expire_on_commit=False, info=info) as db:
                yield db
                for check in db.info["checks"]:
                    check()
                db.commit()
                outcome = "after_commit"
    finally:
        for callback in after[outcome]:
            try:
                callback()
            except Exception:  # the outcome stands, and is what its author must hear
                log.exception("a step after a transaction failed")


def before_commit(db: Session, check: Callable[[], object]) -> None:
    """The check may refuse, which undoes everything."""
    db.info["checks"].append(check)


def after_commit(db: Session, callback: Callable[[], object]) -> None:
    db.info["after_commit"].append(callback)


def after_rollback(db: Session, callback: Callable[[], object]) -> None:
    db.info["after_rollback"].append(callback)


def after_transaction(db: Session, callback: Callable[[], object]) -> None:
    """Call back when the transaction ends either way, and before those two."""
    db.info["held"].callback(callback)


def find(db: Session, table: type[Row], key: object) -> Row:
    row = db.get(table, key)
    if row is None:
        raise _missing(table)
    return row


def lock(db: Session, row: Row) -> Row:
    """Keep other writers from this row until the commit, and load what they last wrote."""
    db.flush()
    mapper = inspect(type(row))
    key = dict(zip(mapper.primary_key, mapper.primary_key_from_instance(row), strict=True))
    first = mapper.primary_key[0]
    touch = update(first.table).where(*(column == value for column, value in key.items()))
    if not db.connection().execute(touch.values({first: first})).rowcount:
        raise _missing(type(row))
    db.refresh(row)
    return row


def _missing(table: type[Base]) -> NotFound:
    words = re.findall("[A-Z][^A-Z]*", table.__name__)
    return NotFound(f"No such {' '.join(words).lower()}.")
