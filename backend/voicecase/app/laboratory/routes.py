from fastapi import APIRouter, Response, UploadFile

from voicecase.app.accounts.access import Admin, Anyone
from voicecase.app.core.errors import NotFound
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download
from voicecase.app.laboratory import service
from voicecase.app.laboratory.schemas import LaboratoryDetails, LaboratoryOut

router = APIRouter(prefix="/laboratory", tags=["laboratory"])


@router.get("")
def get_laboratory(db: Db, user: Anyone) -> LaboratoryOut:
    return service.describe(db)


@router.put("")
def change_laboratory(db: Db, user: Admin, details: LaboratoryDetails) -> LaboratoryOut:
    service.change_details(db, user, details)
    return service.describe(db)


@router.get("/logo")
def get_logo(db: Db, site: CurrentSite, user: Anyone) -> Response:
    logo = service.logo(db, site)
    if logo is None:
        raise NotFound("The laboratory has no logo.")
    return download(logo, "logo.png", "image/png", inline=True)


@router.post("/logo")
def upload_logo(db: Db, site: CurrentSite, user: Admin, file: UploadFile) -> LaboratoryOut:
    service.change_logo(db, site, user, file.file)
    return service.describe(db)


@router.delete("/logo")
def remove_logo(db: Db, site: CurrentSite, user: Admin) -> LaboratoryOut:
    service.change_logo(db, site, user, None)
    return service.describe(db)
