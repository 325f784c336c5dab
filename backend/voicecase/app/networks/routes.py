"""HTTP for systems and the neural model."""

from fastapi import APIRouter, UploadFile

from voicecase.app.accounts.access import Admin, Anyone
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.networks import service
from voicecase.app.networks.schemas import ModelState, SystemChoice
from voicecase.app.networks.tables import Role

router = APIRouter(tags=["models"])


@router.get("/systems")
def list_systems(db: Db, user: Anyone) -> list[SystemChoice]:
    return service.system_choices(db)


@router.get("/model")
def get_model(db: Db, site: CurrentSite, user: Admin) -> ModelState:
    return service.describe(db, site)


@router.post("/model/download", status_code=202)
def download_model(db: Db, site: CurrentSite, user: Admin, role: Role | None = None) -> ModelState:
    """Fetch both networks from Hugging Face, or one. Nothing else here uses the internet."""
    service.start_download(db, user, role)
    return service.describe(db, site)


@router.post("/model/file", status_code=201)
def upload_model(db: Db, site: CurrentSite, user: Admin, file: UploadFile) -> ModelState:
    """Either network. Which it is, is found by trying it."""
    name = file.filename or ""
    service.install(db, site, user, file.file, name=name, source="A file")
    return service.describe(db, site)


@router.delete("/model", status_code=204)
def remove_model(db: Db, site: CurrentSite, user: Admin, role: Role = "embedding") -> None:
    service.remove(db, site, user, role)
