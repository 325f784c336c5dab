"""A population has at most one import under way, so an interrupted one is always found again."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Form, Query, Response, UploadFile

from voicecase.app.accounts.access import Admin
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download
from voicecase.app.http.paging import Page, Paging, paginate
from voicecase.app.populations.imports import admission, describing, preview, sources
from voicecase.app.populations.imports.schemas import (
    FilePath,
    FolderListing,
    ImportAdmission,
    ImportDescription,
    ImportOptions,
    ImportOut,
    ImportResult,
    ImportRowOut,
    NamePreset,
    RowStatus,
    ServerFolderChoice,
)
from voicecase.app.populations.service import record
from voicecase.app.populations.tables import PopulationImport
from voicecase.formats.folders import tidy_path
from voicecase.formats.name_patterns import PRESETS

router = APIRouter()
IMPORT = "/populations/{population_id}/import"
SUBFOLDERS_LISTED = 1000


def _draft(db: Db, user: Admin, population_id: UUID) -> PopulationImport:
    return sources.current_import(db, population_id)


Draft = Annotated[PopulationImport, Depends(_draft)]


@router.get("/import-options")
def get_import_options(site: CurrentSite, user: Admin) -> ImportOptions:
    return ImportOptions(
        roots=[str(root) for root in site.settings.import_roots],
        presets=[NamePreset(name=name, pattern=pattern) for name, pattern in PRESETS.items()],
    )


@router.get("/import-folders")
def list_import_folders(
    site: CurrentSite, user: Admin, choice: Annotated[ServerFolderChoice, Query()]
) -> list[str]:
    return sources.server_folder(site, choice.root, choice.folder).subfolders()[:SUBFOLDERS_LISTED]


@router.get(IMPORT)
def get_import(db: Db, user: Admin, population_id: UUID) -> ImportOut | None:
    draft = sources.open_import(db, population_id)
    return preview.describe_import(db, draft) if draft else None


@router.post(f"{IMPORT}/folder")
def import_folder(
    db: Db, site: CurrentSite, user: Admin, population_id: UUID, folder: FolderListing
) -> ImportOut:
    draft = sources.list_folder(db, population_id, folder)
    describing.describe_again(db, site, draft)
    return preview.describe_import(db, draft)


@router.post(f"{IMPORT}/zip")
def import_zip(
    db: Db, site: CurrentSite, user: Admin, population_id: UUID, file: UploadFile
) -> ImportOut:
    name = tidy_path(file.filename or "") or "recordings.zip"
    draft = sources.begin_zip(db, site, population_id, file.file, name)
    return preview.describe_import(db, draft)


@router.post(f"{IMPORT}/server")
def import_server_folder(
    db: Db, site: CurrentSite, user: Admin, population_id: UUID, choice: ServerFolderChoice
) -> ImportOut:
    return preview.describe_import(db, sources.begin_server(db, site, population_id, choice))


@router.post(f"{IMPORT}/description")
def describe_import(
    db: Db, site: CurrentSite, user: Admin, draft: Draft, description: ImportDescription
) -> ImportOut:
    describing.describe(db, site, draft, description)
    return preview.describe_import(db, draft)


@router.post(f"{IMPORT}/manifest")
def upload_import_manifest(
    db: Db,
    site: CurrentSite,
    user: Admin,
    draft: Draft,
    file: UploadFile,
    path: Annotated[FilePath, Form()] = "",
) -> ImportOut:
    describing.upload_manifest(db, site, draft, file.file, path or file.filename or "")
    return preview.describe_import(db, draft)


@router.get(f"{IMPORT}/rows")
def list_import_rows(
    db: Db, user: Admin, draft: Draft, paging: Paging, status: RowStatus | None = None
) -> Page[ImportRowOut]:
    return paginate(db, preview.rows_of(draft, status), paging, ImportRowOut.model_validate)


@router.get(f"{IMPORT}/problems.csv", response_class=Response)
def download_import_problems(db: Db, user: Admin, draft: Draft) -> Response:
    name = draft.source_name or "/"
    record(db, user, "import.problems_downloaded", draft.id, draft.population_id, name)
    return download(preview.problems_csv(db, draft), "problems.csv", "text/csv")


@router.get(f"{IMPORT}/missing-files")
def list_import_files_to_upload(db: Db, user: Admin, draft: Draft, paging: Paging) -> Page[str]:
    return paginate(db, preview.files_to_upload(draft), paging, str)


@router.post(f"{IMPORT}/files", status_code=204)
def upload_import_file(
    db: Db,
    site: CurrentSite,
    user: Admin,
    draft: Draft,
    file: UploadFile,
    path: Annotated[FilePath, Form()],
) -> None:
    sources.receive_file(db, site, draft, path, file.file)


@router.post(f"{IMPORT}/check")
def check_import(db: Db, site: CurrentSite, user: Admin, draft: Draft) -> ImportOut:
    """A server folder is read again first, so it can be checked again once its files are mended."""
    describing.read_again(db, site, draft)
    admission.start_check(db, user, draft)
    return preview.describe_import(db, draft)


@router.post(f"{IMPORT}/admission")
def admit_import(db: Db, user: Admin, draft: Draft, choice: ImportAdmission) -> ImportResult:
    return admission.admit(db, user, draft, choice)


@router.delete(IMPORT, status_code=204)
def discard_import(db: Db, user: Admin, draft: Draft) -> None:
    sources.discard(db, user, draft)
