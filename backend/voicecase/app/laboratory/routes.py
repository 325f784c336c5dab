from uuid import UUID

from fastapi import APIRouter, Response, UploadFile

from voicecase.app.accounts.access import Admin, Anyone
from voicecase.app.core.errors import NotFound
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.downloads import download
from voicecase.app.laboratory import keys, service, templates
from voicecase.app.laboratory.schemas import (
    LaboratoryDetails,
    LaboratoryOut,
    TemplateEdit,
    TemplateIn,
    TemplateOut,
    Templates,
)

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


@router.post("/keys", status_code=201)
def add_signing_key(db: Db, user: Admin) -> LaboratoryOut:
    """Sign further bundles with a new key, as after a backup was lost."""
    keys.add_key(db, user)
    return service.describe(db)


@router.get("/templates")
def list_templates(db: Db, user: Anyone) -> Templates:
    return templates.listing(db)


@router.post("/templates", status_code=201)
def add_template(db: Db, user: Admin, new: TemplateIn) -> TemplateOut:
    return templates.describe(templates.add_template(db, user, new))


@router.get("/templates/{template_id}")
def list_template_versions(db: Db, user: Anyone, template_id: UUID) -> list[TemplateOut]:
    """Newest first."""
    return list(map(templates.describe, templates.versions_of(db, template_id)))


@router.put("/templates/{template_id}")
def edit_template(db: Db, user: Admin, template_id: UUID, edit: TemplateEdit) -> TemplateOut:
    """Save its next version. Drafts that use it follow, and reports that were sent do not."""
    return templates.describe(templates.edit_template(db, user, template_id, edit))
