"""Starting an import from a list of files, getting at their contents, and ending it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.core.database import find, lock
from voicecase.app.core.errors import Conflict, NotFound
from voicecase.app.core.site import Site
from voicecase.app.jobs import service as jobs
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.app.populations.erasure import erase
from voicecase.app.populations.imports.schemas import FolderListing, ServerFolderChoice
from voicecase.app.populations.imports.turns import in_turns
from voicecase.app.populations.service import record
from voicecase.app.populations.tables import ImportFile, Population, PopulationImport
from voicecase.engine.errors import Refusal
from voicecase.formats.folders import ServerFolder, ZipFolder, listing, open_zip, tidy_path

Container = ServerFolder | ZipFolder


def open_import(db: Session, population_id: UUID) -> PopulationImport | None:
    find(db, Population, population_id)
    return db.scalar(select(PopulationImport).filter_by(population_id=population_id))


def current_import(db: Session, population_id: UUID) -> PopulationImport:
    if draft := open_import(db, population_id):
        return draft
    raise NotFound("No import into this population is under way.")


def running_job(db: Session, draft: PopulationImport) -> Job | None:
    job = db.get(Job, draft.job_id) if draft.job_id else None
    return job if job and job.state in UNFINISHED else None


def changing_import(db: Session, draft: PopulationImport) -> None:
    if running_job(db, lock(db, draft)):
        raise Conflict("The recordings are being checked. Wait for that, or cancel it.")
    draft.checked_revision = draft.job_id = None


def _require_no_import(db: Session, population_id: UUID) -> None:
    if open_import(db, population_id):
        raise Conflict("An import into this population is under way. Finish or discard it first.")


def begin(
    db: Session, population_id: UUID, sizes: Mapping[str, int], **source: Any
) -> PopulationImport:
    lock(db, find(db, Population, population_id))
    _require_no_import(db, population_id)
    draft = PopulationImport(population_id=population_id, **source)
    db.add(draft)
    db.flush()
    _add_files(db, draft, sizes, {})
    return draft


def list_folder(db: Session, population_id: UUID, folder: FolderListing) -> PopulationImport:
    """Start from a dropped folder, or list it anew. Files that have not changed stay uploaded."""
    sizes = listing((file.path, file.size_bytes) for file in folder.files)
    modified = {tidy_path(file.path): file.modified_ms for file in folder.files}
    tops = {path.partition("/")[0] for path in sizes}
    name = tops.pop() if len(tops) == 1 else "Dropped files"
    draft = open_import(db, population_id)
    if draft is None or draft.source != "folder":
        draft = begin(db, population_id, {}, source="folder", source_name=name)
    _relist(db, draft, sizes, modified)
    draft.source_name = name
    db.commit()  # before the slow matching of rows to these files
    return draft


def relist_server_folder(db: Session, site: Site, draft: PopulationImport) -> bool:
    """Gives whether any file has come, gone or changed."""
    if draft.root is None:
        return False
    sizes, modified = _listed(server_folder(site, draft.root, draft.source_name))
    listed = select(ImportFile.path, ImportFile.size_bytes, ImportFile.modified_ms)
    before = set(db.execute(listed.filter_by(import_id=draft.id)))
    if before == {(path, size, modified[path]) for path, size in sizes.items()}:
        return False
    _relist(db, draft, sizes, modified)
    db.commit()
    return True


def _listed(folder: ServerFolder) -> tuple[dict[str, int], dict[str, int]]:
    sizes = folder.sizes()
    return sizes, {path: folder.modified_ms(path) for path in sizes}


def _relist(
    db: Session, draft: PopulationImport, sizes: Mapping[str, int], modified: Mapping[Any, int]
) -> None:
    own = ImportFile.__table__.c
    listed = select(own.path, own.size_bytes, own.modified_ms, own.sha256, own.tokens_sha256)
    files = db.execute(listed.filter_by(import_id=draft.id)).all()
    gone = {f.path: f for f in files if (sizes.get(f.path), modified.get(f.path)) != f[1:3]}
    changing_import(db, draft)
    kept = {file.path for file in files} - gone.keys()
    if draft.manifest_name in gone or (
        draft.manifest_is_listed and draft.manifest_name not in kept
    ):
        draft.manifest_changed = draft.manifest_name in sizes
    for paths in in_turns(db, draft, list(gone)):
        db.connection().execute(
            delete(ImportFile).filter_by(import_id=draft.id).where(ImportFile.path.in_(paths))
        )
    erase(db, (sha256 for file in gone.values() for sha256 in file[3:]))
    _add_files(db, draft, {path: sizes[path] for path in sizes.keys() - kept}, modified)


def begin_zip(
    db: Session, site: Site, population_id: UUID, content: IO[bytes], name: str
) -> PopulationImport:
    _require_no_import(db, population_id)
    with open_zip(content) as archive:
        sizes = archive.sizes()
    content.seek(0)
    sha256 = site.files.put(db, content).sha256
    return begin(db, population_id, sizes, source="zip", source_name=name, zip_sha256=sha256)


def begin_server(
    db: Session, site: Site, population_id: UUID, choice: ServerFolderChoice
) -> PopulationImport:
    listed = _listed(server_folder(site, choice.root, choice.folder))
    draft = begin(
        db, population_id, {}, source="server", source_name=choice.folder, root=choice.root
    )
    _add_files(db, draft, *listed)
    return draft


def server_folder(site: Site, root: str, folder: str) -> ServerFolder:
    if Path(root) not in site.settings.import_roots:
        raise Refusal(
            "That is not a folder which this server may import from. "
            "Whoever runs the server lists them in VOICECASE_IMPORT_ROOTS."
        )
    return ServerFolder(Path(root), folder)


def _add_files(
    db: Session, draft: PopulationImport, sizes: Mapping[str, int], modified: Mapping[Any, int]
) -> None:
    rows = [
        {
            "import_id": draft.id,
            "path": path,
            "size_bytes": size,
            "modified_ms": modified.get(path, 0),
        }
        for path, size in sorted(sizes.items())
    ]
    for some in in_turns(db, draft, rows):
        db.connection().execute(insert(ImportFile), some)


@contextmanager
def open_container(site: Site, draft: PopulationImport) -> Iterator[Container | None]:
    """Where the files are read from. A dropped folder's files are uploaded instead."""
    if draft.zip_sha256:
        with site.files.path(draft.zip_sha256).open("rb") as content, open_zip(content) as archive:
            yield archive
    else:
        yield server_folder(site, draft.root, draft.source_name) if draft.root else None


def receive_file(
    db: Session,
    site: Site,
    draft: PopulationImport,
    path: str,
    content: IO[bytes],
) -> None:
    """Store one file of a dropped folder. Sending it a second time changes nothing."""
    file = db.get(ImportFile, (draft.id, tidy_path(path) or ""))
    if file is None or file.role is None or draft.source != "folder":
        raise Refusal(f'This import does not need a file "{path}".')
    if content.seek(0, 2) != file.size_bytes:
        raise Refusal(f"{path} has changed since the folder was listed. Drop the folder again.")
    content.seek(0)
    if file.sha256 is None:
        sha256 = site.files.put(db, content).sha256
        if lock(db, file).sha256 is None:
            file.sha256 = sha256


def discard(db: Session, user: User | None, draft: PopulationImport) -> None:
    if user and (job := running_job(db, draft)):
        jobs.cancel(db, user, job)
    end(db, lock(db, draft))
    record(db, user, "import.discarded", draft.id, draft.population_id, draft.source_name or "/")


def end(db: Session, draft: PopulationImport) -> None:
    """Delete the import, and erase whatever it brought that has not become a recording."""
    own = delete(ImportFile).filter_by(import_id=draft.id)
    held = db.connection().execute(own.returning(ImportFile.sha256, ImportFile.tokens_sha256)).all()
    erase(db, [draft.zip_sha256, draft.manifest_sha256, *(each for row in held for each in row)])
    db.execute(delete(PopulationImport).filter_by(id=draft.id))
