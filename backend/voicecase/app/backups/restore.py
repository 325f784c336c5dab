"""Restores a backup into a new laboratory, on either database, or mends files from one."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import Connection

from voicecase.app.audit import service as audit
from voicecase.app.backups import layout, rows
from voicecase.app.backups.verify import verify
from voicecase.app.core import migration
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import Site, open_site
from voicecase.engine.errors import Refusal
from voicecase.engine.progress import Progress, silent
from voicecase.formats.files import file_sha256


def restore(settings: Settings, backup: Path, progress: Progress = silent) -> Site:
    """The database is filled in one transaction, so an interrupted restore can be run again."""
    contents = layout.read_contents(backup)

    def fill(site: Site) -> None:
        with site.engine.connect() as connection:
            if site.version_file.exists() or migration.current_revision(connection):
                raise Refusal(
                    f"{site.folder} or its database already holds a laboratory, which a restore "
                    "never replaces. Restore into a new folder and an empty database."
                )
            if contents.revision not in migration.revisions(connection):
                raise Refusal(f"A newer voicecase made {backup}. Upgrade voicecase to restore it.")
        with migration.changing_tables(site.engine) as connection:
            migration.upgrade(connection, contents.revision)
            _load_tables(connection, backup, contents, progress)
            _copy_files(site, backup, contents.files, progress)
            if contents.synthetic:
                site.mark_synthetic()

    site = open_site(settings, fill)
    with site.transaction() as db:
        audit.record(db, None, "backup.restored", file_sha256(backup / layout.CONTENTS))
    return site


def mend(site: Site, backup: Path, progress: Progress = silent) -> int:
    """Put back the files that are missing or damaged, and change nothing else. Gives how many."""
    layout.read_contents(backup)
    findings = verify(site, progress)
    mended = _copy_files(site, backup, findings.missing + findings.damaged, progress)
    with site.transaction() as db:
        audit.record(db, None, "files.mended", file_sha256(backup / layout.CONTENTS), files=mended)
    return mended


def _load_tables(
    connection: Connection, backup: Path, contents: layout.Contents, progress: Progress
) -> None:
    tables = rows.reflect(connection)
    for done, table in enumerate(tables, 1):
        path = layout.table_path(backup, table.name)
        if not path.is_file() or file_sha256(path) != contents.tables.get(table.name):
            raise Refusal(f"{path} is missing or damaged, so nothing was restored.")
        rows.load(connection, table, path)
        progress("Loading the tables", done, len(tables))


def _copy_files(site: Site, backup: Path, hashes: Sequence[str], progress: Progress) -> int:
    """A file that the backup lacks, or has damaged, is left for `verify` to name."""
    copied = 0
    for done, sha256 in enumerate(hashes, 1):
        site.files.location(sha256)  # refuses anything but a hash
        source = layout.file_path(backup, sha256)
        if source.is_file() and file_sha256(source) == sha256:
            with site.transaction() as db:
                site.files.put(db, source)
            copied += 1
        progress("Copying the files", done, len(hashes))
    return copied
