"""Brings a database up to this version's tables."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from voicecase.app.resources import MIGRATIONS
from voicecase.engine.errors import Refusal


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def revisions(connection: Connection) -> list[str]:
    """Those that this version knows, newest first."""
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    return [each.revision for each in scripts.walk_revisions()]


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


@contextmanager
def changing_tables(engine: Engine) -> Iterator[Connection]:
    """One transaction, which SQLite's driver would not open for a CREATE."""
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection


def upgrade(connection: Connection, revision: str = "head") -> None:
    command.upgrade(alembic_config(connection), revision)


def migrate(engine: Engine) -> None:
    """Apply the missing migrations, all or none."""
    with engine.connect() as connection:
        known, current = revisions(connection), current_revision(connection)
    if current and current not in known:
        raise Refusal("A newer voicecase wrote this database. Upgrade voicecase to open it.")
    if current != known[0]:
        with changing_tables(engine) as connection:
            upgrade(connection)
