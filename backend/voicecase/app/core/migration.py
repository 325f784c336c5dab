"""Brings a database up to this version's tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from voicecase.app.core.resources import MIGRATIONS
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
    """One transaction, in which a table can be rebuilt without harm to others.

    SQLite alters a table by copying it and dropping the old one, which would cascade.
    """
    if engine.name != "sqlite":
        with engine.begin() as connection:
            yield connection
        return
    with engine.connect() as connection:
        connection.detach()  # so that it never serves anybody else without foreign keys
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # which the driver omits for a CREATE
        yield connection
        if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise Refusal(
                f"Rows of {broken[0]} would refer to missing rows of {broken[2]}, so the database "
                "was left as it was."
            )
        connection.commit()


def keeping_triggers(connection: Connection) -> Callable[..., None]:
    """A callback for after each migration. It puts back the triggers of rebuilt SQLite tables."""
    seen: dict[str, tuple[str, str]] = {}

    def put_back(**_: object) -> None:
        if connection.dialect.name != "sqlite":
            return
        rows = connection.exec_driver_sql(
            "SELECT type, name, tbl_name, sql FROM sqlite_master"
        ).all()
        present = {row.name for row in rows}
        seen.update({row.name: (row.tbl_name, row.sql) for row in rows if row.type == "trigger"})
        for name, (table, statement) in seen.items():
            if table in present and name not in present:
                connection.exec_driver_sql(statement)

    put_back()
    return put_back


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
