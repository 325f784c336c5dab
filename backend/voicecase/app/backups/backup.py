"""Backs up a running laboratory: one snapshot of the tables, and every file that it refers to."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from voicecase.app.audit import service as audit
from voicecase.app.backups import layout, rows
from voicecase.app.core.migration import current_revision
from voicecase.app.core.site import Site
from voicecase.app.core.tables import now
from voicecase.app.storage.file_references import referenced_files
from voicecase.app.storage.file_store import copy_durably, flush_folder
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress, silent
from voicecase.formats.files import file_sha256


def back_up(site: Site, backup: Path, progress: Progress = silent) -> list[str]:
    """Give the hashes of any files that were missing or damaged. All else is still backed up."""
    if backup.exists():
        raise Refusal(f"{backup} exists already. Name a new folder for each backup.")
    backup.mkdir(mode=0o700, parents=True)
    try:
        with site.files.deletions:
            contents = _write_tables(site, backup, progress)
            faulty = _copy_files(site, backup, contents, progress)
        for folder in (*backup.glob("files/*"), *backup.iterdir()):
            flush_folder(folder)
        listing = io.BytesIO(contents.model_dump_json(indent=1).encode())
        written = copy_durably(listing, backup / layout.CONTENTS)  # last: it marks a whole backup
        flush_folder(backup)
    except BaseException:
        shutil.rmtree(backup)
        raise
    finally:
        site.files.finish_discards()
    with site.transaction() as db:
        audit.record(db, None, "backup.made", written.sha256, files=len(contents.files))
    return faulty


@contextmanager
def _snapshot(site: Site) -> Iterator[Connection]:
    with site.engine.connect() as connection:
        if site.engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN")
        else:
            connection.execution_options(isolation_level="REPEATABLE READ")
        yield connection


def _write_tables(site: Site, backup: Path, progress: Progress) -> layout.Contents:
    (backup / "tables").mkdir()
    with _snapshot(site) as connection, Session(connection) as db:
        tables, hashes = rows.reflect(connection), {}
        for done, table in enumerate(tables, 1):
            path = layout.table_path(backup, table.name)
            rows.dump(connection, table, path)
            hashes[table.name] = file_sha256(path)
            progress("Writing the tables", done, len(tables))
        return layout.Contents(
            made_at=now(),
            revision=current_revision(connection) or "",
            synthetic=site.synthetic,
            tables=hashes,
            files=tuple(sorted(referenced_files(db))),
        )


def _copy_files(
    site: Site, backup: Path, contents: layout.Contents, progress: Progress
) -> list[str]:
    faulty = []
    for done, sha256 in enumerate(contents.files, 1):
        source, target = site.files.location(sha256), layout.file_path(backup, sha256)
        target.parent.mkdir(parents=True, exist_ok=True)
        if not source.exists():
            faulty.append(sha256)
            continue
        with source.open("rb") as stream:
            if copy_durably(stream, target).sha256 != sha256:
                faulty.append(sha256)
        progress("Copying the files", done, len(contents.files))
    return faulty
