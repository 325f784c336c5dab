from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter, Response, UploadFile
from starlette.background import BackgroundTask

from voicecase.app.accounts.access import Practitioner
from voicecase.app.bundles.exporting import export_case, safe_name
from voicecase.app.bundles.importing import ImportedCase, import_case
from voicecase.app.cases.access import CaseUser, ReadableCase
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download

router = APIRouter(tags=["bundles"])


@router.get("/cases/{case_id}/bundle")
def export_bundle(db: Db, site: CurrentSite, user: CaseUser, case: ReadableCase) -> Response:
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(dir=site.scratch_folder))
        path = Path(folder) / "bundle.zip"
        export_case(db, site, user, case, path)
        response = download(path, f"{safe_name(case.reference)}-bundle.zip")
        response.background = BackgroundTask(stack.pop_all().close)
    return response


@router.post("/bundles", status_code=201)
def import_bundle(db: Db, site: CurrentSite, user: Practitioner, file: UploadFile) -> ImportedCase:
    return import_case(db, site, user, file.file)
