"""A data folder and its database know each other by a random identity that both hold.

With another database, every stored file would look like an orphan, and a backup would be empty.
"""

from pathlib import Path
from uuid import uuid4

from sqlalchemy import Engine, select
from sqlalchemy.orm import Mapped, mapped_column

from voicecase.app.database import SQLITE_FILE, transaction
from voicecase.app.file_references import referenced_files
from voicecase.app.file_store import FileStore, flush_folder
from voicecase.app.migration import current_revision
from voicecase.app.tables import Base
from voicecase.engine.errors import Refusal
from voicecase.formats.files import replacing


class Identity(Base):
    """One row. Backups leave it out, so a restored laboratory is another one."""

    __tablename__ = "identity"

    value: Mapped[str] = mapped_column(primary_key=True)


def require_filled(folder: Path, engine: Engine) -> None:
    """For a folder that has been used, before anything could create a new database."""
    if engine.name == "sqlite" and not (folder / SQLITE_FILE).exists():
        raise _strangers(folder, f"its database, {SQLITE_FILE}, is missing")
    with engine.connect() as connection:
        if current_revision(connection) is None:
            raise _strangers(folder, "this database is empty")


def pair(folder: Path, engine: Engine, files: FileStore, *, restored: bool) -> None:
    """Refuse a folder and a database that do not belong together, and introduce new ones."""
    path = folder / "identity"
    own = path.read_text().strip() if path.exists() else None
    with transaction(engine) as db:
        if theirs := db.scalar(select(Identity.value)):
            if theirs != own:
                raise _strangers(folder, "this database belongs with another data folder")
            return
        stored, referenced = set(files.hashes()), referenced_files(db)
        if (stored or referenced) and stored.isdisjoint(referenced) and not restored:
            raise _strangers(folder, "it and this database have no stored file in common")
        with replacing(path) as file:
            file.write(f"{(own := uuid4().hex)}\n".encode())
            file.flush()
            flush_folder(Path(file.name))
        flush_folder(folder)
        db.add(Identity(value=own))


def _strangers(folder: Path, cause: str) -> Refusal:
    return Refusal(
        f"{folder} was not opened, because {cause}. Check VOICECASE_DATA and "
        "VOICECASE_DATABASE_URL, put the database back, or restore a backup into a new folder."
    )
