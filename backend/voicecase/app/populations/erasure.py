"""Letting go of stored audio, and of everything that was computed from it."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from voicecase.app.populations.tables import PopulationRecording
from voicecase.app.storage.erasing import erase_files


def erase(db: Session, hashes: Iterable[str | None], *, all_measurements: bool = False) -> None:
    erase_files(db, {sha256 for sha256 in hashes if sha256}, all_measurements=all_measurements)


def delete_recordings(db: Session, which: ColumnElement[bool]) -> list[str]:
    """Delete rows and erase their files. Returns the files' hashes."""
    held = select(PopulationRecording.sha256, PopulationRecording.tokens_sha256).where(which)
    hashes = [sha256 for row in db.execute(held) for sha256 in row if sha256]
    db.execute(
        delete(PopulationRecording).where(which).execution_options(synchronize_session=False)
    )
    erase(db, hashes)
    return hashes
