"""A data folder and its database know each other by a random identity that both hold.

With another database, every stored file would look like an orphan, and a backup would be empty.
"""

import io
from pathlib import Path
from uuid import uuid4

from sqlalchemy import Engine, inspect, select
from sqlalchemy.orm import Mapped, mapped_column

from voicecase.app.audit.tables import AuditHead
from voicecase.app.core.database import SQLITE_FILE, transaction
from voicecase.app.core.migration import current_revision
from voicecase.app.core.tables import Base
from voicecase.app.storage.file_references import referenced_files
from voicecase.app.storage.file_store import FileStore, copy_durably, flush_folder
from voicecase.engine.errors import Refusal

_IDENTITY, _OFFERED = "identity", "identity.new"


class Identity(Base):
    """One row. Backups leave it out, so a restored laboratory is another one."""

    __tablename__ = "identity"

    value: Mapped[str] = mapped_column(primary_key=True)


def require_own_database(folder: Path, engine: Engine, *, used: bool) -> None:
    """Before anything could create or migrate a database. `used` is said of the folder."""
    if used and engine.name == "sqlite" and not (folder / SQLITE_FILE).exists():
        raise _strangers(folder, f"its database, {SQLITE_FILE}, is missing")
    with engine.connect() as connection:
        if used and current_revision(connection) is None:
            raise _strangers(folder, "this database is empty")
        has_table = inspect(connection).has_table(Identity.__tablename__)
        theirs = connection.scalar(select(Identity.value)) if has_table else None
    if theirs and theirs == _written(folder / _OFFERED):  # `pair` was interrupted
        (folder / _OFFERED).replace(folder / _IDENTITY)
    if theirs != _written(folder / _IDENTITY):
        raise _strangers(folder, "it and this database do not have the same identity")


def pair(folder: Path, engine: Engine, files: FileStore, *, restored: bool) -> None:
    """Give an identity to a folder and a database that have none, if they can belong together."""
    if (folder / _IDENTITY).exists():
        return
    with transaction(engine) as db:
        stored, referenced = set(files.hashes()), referenced_files(db)
        is_new = not db.scalar(select(AuditHead.number))
        if (referenced or (stored and is_new)) and stored.isdisjoint(referenced) and not restored:
            raise _strangers(folder, "it and this database have no stored file in common")
        (folder / _OFFERED).unlink(missing_ok=True)
        copy_durably(io.BytesIO((own := uuid4().hex).encode()), folder / _OFFERED)
        flush_folder(folder)
        db.add(Identity(value=own))
    (folder / _OFFERED).replace(folder / _IDENTITY)


def _written(path: Path) -> str | None:
    return path.read_text().strip() if path.exists() else None


def _strangers(folder: Path, cause: str) -> Refusal:
    return Refusal(
        f"{folder} was not opened, because {cause}. Check VOICECASE_DATA and "
        "VOICECASE_DATABASE_URL, put the database back, or restore a backup into a new folder."
    )
