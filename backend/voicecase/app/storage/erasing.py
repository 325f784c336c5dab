"""What erased things leave behind: entries in the cache, and old pages of an embedded database."""

import logging
import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress

from sqlalchemy.orm import Session

from voicecase.app.core.database import SQLITE_FILE, after_commit
from voicecase.app.core.site import Site, site_of
from voicecase.app.storage.file_references import referenced_files
from voicecase.pipeline.cache import Cache

_DUE = "scrub"
log = logging.getLogger(__name__)


def erase_files(db: Session, hashes: Collection[str], *, all_measurements: bool = False) -> None:
    """After the commit, delete the files that nothing else refers to, and all made from them.

    Measurements can be made again, so `all_measurements` also erases those of files that stay.
    A backup puts off deleting the files, but not the rest.
    """
    site, hashes = site_of(db), set(hashes)
    if not hashes:
        return
    site.files.discard(db, hashes)
    forget = Cache(site.cache_folder).forget
    after_commit(db, lambda: forget(hashes if all_measurements else _unreferenced(site, hashes)))


def sweep_cache(site: Site) -> None:
    """A job that was under way may have cached more of a file after it was erased."""
    cache = Cache(site.cache_folder)
    cache.forget(_unreferenced(site, cache.sources()))


def _unreferenced(site: Site, hashes: set[str]) -> set[str]:
    hashes = hashes - site.files.pinned()
    with site.transaction() as db:
        return hashes - referenced_files(db, hashes)


def scrub_database(db: Session) -> None:
    """After the commit, leave no deleted text in SQLite's file or its write-ahead log."""
    site = site_of(db)
    if site.engine.name == "sqlite":
        with suppress(OSError):  # a full disk must not stop the purge that would free it
            (site.scratch_folder / _DUE).touch()
        after_commit(db, lambda: _scrub(site))


def finish_scrub(site: Site) -> None:
    """Carry out a scrub that a backup or a crash put off."""
    if (site.scratch_folder / _DUE).exists():
        _scrub(site)


def _scrub(site: Site) -> None:
    """Deleted rows are overwritten at once, but copies stay where a page was once rearranged."""
    due, done = site.scratch_folder / _DUE, False
    due.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(site.folder / SQLITE_FILE, timeout=2)) as connection:
            connection.execute("PRAGMA temp_store=MEMORY")  # and not outside the data folder
            try:
                connection.execute("VACUUM")
            finally:
                [busy, *_] = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            done = not busy
    except sqlite3.OperationalError:
        log.info("the database is busy or full, and will be scrubbed later")
    if not done:
        due.touch()
