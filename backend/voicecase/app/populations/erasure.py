"""Letting go of stored audio, and of everything that was computed from it."""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from voicecase.app.database import after_commit
from voicecase.app.populations.tables import PopulationRecording
from voicecase.app.recordings import service as recordings
from voicecase.app.site import site_of


def erase(db: Session, hashes: Iterable[str | None], *, all_measurements: bool = False) -> None:
    """After the commit, delete the files that nothing else refers to, with their measurements.

    Measurements can be made again, so `all_measurements` also erases those of files that stay.
    """
    site, candidates = site_of(db), {sha256 for sha256 in hashes if sha256}

    def forget() -> None:
        for sha256 in candidates:
            if all_measurements or not site.files.location(sha256).exists():
                recordings.forget(site, sha256)

    site.files.discard(db, candidates)
    after_commit(db, forget)


def delete_recordings(db: Session, which: ColumnElement[bool]) -> list[str]:
    """Delete rows and erase their files. Returns the files' hashes."""
    held = select(PopulationRecording.sha256, PopulationRecording.tokens_sha256).where(which)
    hashes = [sha256 for row in db.execute(held) for sha256 in row if sha256]
    db.execute(
        delete(PopulationRecording).where(which).execution_options(synchronize_session=False)
    )
    erase(db, hashes)
    return hashes
