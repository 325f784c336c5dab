"""HTTP for cases."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from voicecase.app.accounts.access import Admin, Practitioner
from voicecase.app.accounts.schemas import PasswordReset
from voicecase.app.accounts.tables import User
from voicecase.app.audit.schemas import AuditEventOut
from voicecase.app.cases import purge, resets, service
from voicecase.app.cases.access import CaseUser, EditableCase, OwnedCase, ReadableCase
from voicecase.app.cases.history import history
from voicecase.app.cases.schemas import (
    CaseDetails,
    CaseSummary,
    CaseView,
    Propositions,
    PropositionTerms,
    PurgeRequest,
)
from voicecase.app.core.database import find
from voicecase.app.http.dependencies import CurrentSite, Db
from voicecase.app.http.paging import Page, Paging, paginate

router = APIRouter(tags=["cases"])


@router.get("/cases")
def list_cases(
    db: Db,
    user: CaseUser,
    paging: Paging,
    state: service.CaseState = "open",
    search: Annotated[str, Query(max_length=200)] = "",
) -> Page[CaseSummary]:
    query = service.cases_of(user, state, search.strip())
    return paginate(db, query, paging, CaseSummary.model_validate)


@router.post("/cases", status_code=201)
def open_case(db: Db, site: CurrentSite, user: Practitioner, details: CaseDetails) -> CaseView:
    case = service.open_case(db, user, details, synthetic=site.synthetic)
    return service.describe(db, user, case)


@router.post("/propositions")
def word_propositions(user: Practitioner, terms: PropositionTerms) -> Propositions:
    """The propositions that these terms would give. Nothing is stored."""
    return service.propositions(terms)


@router.get("/cases/{case_id}")
def get_case(db: Db, user: CaseUser, case: ReadableCase) -> CaseView:
    return service.describe(db, user, case)


@router.put("/cases/{case_id}")
def change_case(db: Db, user: Practitioner, case: EditableCase, details: CaseDetails) -> CaseView:
    service.change_case(db, user, case, details)
    return service.describe(db, user, case)


@router.put("/cases/{case_id}/colleagues/{user_id}", status_code=204)
def share_case(db: Db, user: Practitioner, case: OwnedCase, user_id: UUID) -> None:
    service.share_case(db, user, case, find(db, User, user_id))


@router.delete("/cases/{case_id}/colleagues/{user_id}", status_code=204)
def unshare_case(db: Db, user: Practitioner, case: OwnedCase, user_id: UUID) -> None:
    service.unshare_case(db, user, case, find(db, User, user_id))


@router.post("/cases/{case_id}/close", status_code=204)
def close_case(db: Db, user: Practitioner, case: OwnedCase) -> None:
    service.close_case(db, user, case)


@router.post("/cases/{case_id}/reopen", status_code=204)
def reopen_case(db: Db, user: Practitioner, case: OwnedCase) -> None:
    service.reopen_case(db, user, case)


@router.post("/cases/{case_id}/purge", status_code=204)
def purge_case(db: Db, user: Practitioner, case: OwnedCase, request: PurgeRequest) -> None:
    purge.purge_case(db, user, case, request.reference)


@router.get("/cases/{case_id}/history")
def case_history(db: Db, user: CaseUser, case: ReadableCase, paging: Paging) -> Page[AuditEventOut]:
    return history(db, case, paging)


@router.put("/users/{user_id}/password", status_code=204)
def reset_password(user_id: UUID, form: PasswordReset, db: Db, admin: Admin) -> None:
    """The password is temporary. Each of that person's cases shows the reset."""
    resets.reset_password(db, admin, find(db, User, user_id), form.password)
