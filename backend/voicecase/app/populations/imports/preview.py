"""What an import would do, and what it needs next."""

from collections import Counter
from typing import Literal

from sqlalchemy import Select, case, exists, select
from sqlalchemy.orm import Session

from voicecase.app.core.database import find
from voicecase.app.populations.filters import attribute_label
from voicecase.app.populations.imports.schemas import ImportOut, RowStatus
from voicecase.app.populations.imports.sources import running_job
from voicecase.app.populations.tables import ImportFile, ImportRow, Population, PopulationImport
from voicecase.formats.name_patterns import TABLE_SUFFIXES, may_be_audio
from voicecase.formats.tables.reading import write_csv

_EXAMPLES = 5
_TABLES_OFFERED = 50


def files_to_upload(draft: PopulationImport) -> Select[str]:
    files = select(ImportFile.path).filter_by(import_id=draft.id, sha256=None)
    return files.where(ImportFile.role.is_not(None)).order_by(ImportFile.path)


def next_step(
    db: Session, draft: PopulationImport
) -> Literal["describe", "upload", "check", "checking", "admit"]:
    if running_job(db, draft):
        return "checking"
    if draft.writer or not db.scalar(select(exists().where(ImportRow.import_id == draft.id))):
        return "describe"
    if draft.source == "folder" and db.scalar(files_to_upload(draft).limit(1)):
        return "upload"
    is_current = draft.checked_revision == find(db, Population, draft.population_id).revision
    return "admit" if is_current else "check"


def describe_import(db: Session, draft: PopulationImport) -> ImportOut:
    db.commit()  # so that no writer waits for all this reading
    listed = select(ImportFile.path, ImportFile.size_bytes, ImportFile.role, ImportFile.sha256)
    files = sorted(db.execute(listed.filter_by(import_id=draft.id)).all(), key=lambda f: f.path)
    rows = db.execute(
        select(ImportRow.status, ImportRow.speaker, ImportRow.path).filter_by(import_id=draft.id)
    ).all()
    statuses, named = Counter(row.status for row in rows), {row.path for row in rows}
    audio = [file.path for file in files if may_be_audio(file.path)]
    unused = [path for path in audio if path not in named] if rows else []
    tables = [file.path for file in files if file.path.lower().endswith(TABLE_SUFFIXES)]
    pending = [f for f in files if f.role and not f.sha256] if draft.source == "folder" else []
    return ImportOut(
        id=draft.id,
        source=draft.source,
        source_name=f"{draft.root}/{draft.source_name}".rstrip("/")
        if draft.root
        else draft.source_name,
        step=next_step(db, draft),
        files=len(files),
        example_paths=audio[:_EXAMPLES],
        tables=sorted(tables, key=lambda path: path.count("/"))[:_TABLES_OFFERED],
        manifest_name=draft.manifest_name,
        manifest_changed=draft.manifest_changed,
        pattern=draft.pattern,
        attributes=[attribute_label(column) for column in draft.columns],
        files_to_upload=len(pending),
        bytes_to_upload=sum(file.size_bytes for file in pending),
        unused_files=len(unused),
        unused_examples=unused[:_EXAMPLES],
        speakers=len({row.speaker for row in rows if row.status in ("ready", "flagged")}),
        ready=statuses["ready"],
        flagged=statuses["flagged"],
        changed=statuses["changed"],
        present=statuses["present"],
        problems=statuses["problem"],
        job_id=draft.job_id if draft.checked_revision is None else None,
    )


def rows_of(draft: PopulationImport, status: RowStatus | None = None) -> Select[ImportRow]:
    """Those that need attention come first."""
    urgency = case(
        {"problem": 0, "flagged": 1, "changed": 2, "ready": 3}, value=ImportRow.status, else_=4
    )
    rows = select(ImportRow).filter_by(import_id=draft.id).order_by(urgency, ImportRow.row)
    return rows.filter_by(status=status) if status else rows


def problems_csv(db: Session, draft: PopulationImport) -> bytes:
    rows = db.scalars(rows_of(draft).where(ImportRow.status.in_(("problem", "flagged"))))
    return write_csv(
        ("row", "file", "speaker", "session", "problem"),
        ((row.row, row.file, row.speaker, row.session, " ".join(row.messages)) for row in rows),
    )
