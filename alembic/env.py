"""Runs migrations on the connection that voicecase gives, or else on the configured database."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import Connection
from sqlalchemy.types import TypeDecorator

from voicecase.app.core import database, features
from voicecase.app.core.migration import changing_tables, keeping_triggers
from voicecase.app.core.pairing import Identity
from voicecase.app.core.settings import Settings


def plain_types(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration must not change with the application, so it imports none of its types."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def run(connection: Connection) -> None:
    features.load("tables")
    context.configure(
        connection,
        target_metadata=Identity.metadata,
        render_as_batch=True,
        render_item=plain_types,
        on_version_apply=keeping_triggers(connection),
    )
    with context.begin_transaction():
        context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with changing_tables(database.connect(Settings())) as own:
        run(own)
