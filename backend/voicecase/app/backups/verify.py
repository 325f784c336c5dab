"""Checks every stored hash, the audit chain and the embedded database, while the server runs."""

from sqlalchemy import text
from sqlalchemy.orm import Session

from voicecase.app.audit.chain import check_chain
from voicecase.app.audit.schemas import ChainCheck
from voicecase.app.core.site import Site
from voicecase.app.http.schemas import Output
from voicecase.app.storage.file_references import referenced_files
from voicecase.engine.progress import Progress, silent
from voicecase.formats.files import file_sha256


class Findings(Output):
    files: int
    missing: list[str]
    damaged: list[str]
    orphaned: list[str]
    """Stored, but nothing refers to them."""
    audit: ChainCheck
    database: list[str]

    def faults(self) -> list[str]:
        return [
            *(f"Missing file: {each}" for each in self.missing),
            *(f"Damaged file: {each}" for each in self.damaged),
            *(f"Orphaned file: {each}" for each in self.orphaned),
            *([self.audit.fault] if self.audit.fault else []),
            *(f"Database: {each}" for each in self.database),
        ]


def verify(site: Site, progress: Progress = silent) -> Findings:
    site.files.finish_discards()
    with site.files.deletions:
        # In this order, a file that is being stored just now is seen either pinned or referred to.
        settled = set(site.files.hashes()) - site.files.pinned()
        with site.transaction() as db:
            referenced = sorted(referenced_files(db))
            chain, database = check_chain(db), _check_database(db)
        missing, damaged = [], []
        for done, sha256 in enumerate(referenced, 1):
            try:
                if file_sha256(site.files.location(sha256)) != sha256:
                    damaged.append(sha256)
            except FileNotFoundError:
                missing.append(sha256)
            except OSError:  # such as a bad sector
                damaged.append(sha256)
            progress("Checking the files", done, len(referenced))
    site.files.finish_discards()
    orphaned = [
        each for each in settled.difference(referenced) if site.files.location(each).exists()
    ]
    return Findings(
        files=len(referenced),
        missing=missing,
        damaged=damaged,
        orphaned=sorted(orphaned),
        audit=chain,
        database=database,
    )


def _check_database(db: Session) -> list[str]:
    if db.get_bind().dialect.name != "sqlite":
        return []
    return [line for line in db.scalars(text("PRAGMA integrity_check")) if line != "ok"]
