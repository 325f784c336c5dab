"""Brings a database up to this version's tables."""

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


def migrate(engine: Engine) -> None:
    """Apply the missing migrations, all or none."""
    with engine.begin() as connection:
        config = alembic_config(connection)
        known = [each.revision for each in ScriptDirectory.from_config(config).walk_revisions()]
        current = MigrationContext.configure(connection).get_current_revision()
        if current == known[0]:
            return
        if current and current not in known:
            raise Refusal("A newer voicecase wrote this database. Upgrade voicecase to open it.")
        if engine.dialect.name == "sqlite":  # whose driver opens no transaction for a CREATE
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        command.upgrade(config, "head")
