"""HTTP for cases."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query

from voicecase.app.accounts.access import Admin, Practitioner
from voicecase.app.accounts.schemas import PasswordReset
from voicecase.app.accounts.tables import User
from voicecase.app.cases import resets, service
from voicecase.app.cases.access import CaseUser, OwnedCase
from voicecase.app.cases.propositions import propositions
from voicecase.app.cases.schemas import (
    CaseSummary,
    Propositions,
    PropositionTerms,
)
from voicecase.app.core.database import find
from voicecase.app.http.dependencies import Db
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


@router.post("/propositions")
def word_propositions(user: Practitioner, terms: PropositionTerms) -> Propositions:
    """The propositions that these terms would give. Nothing is stored."""
    return propositions(terms.questioned_speaker, terms.known_speaker, terms.relevant_population)


@router.put("/cases/{case_id}/colleagues/{user_id}", status_code=204)
def share_case(db: Db, user: Practitioner, case: OwnedCase, user_id: UUID) -> None:
    service.share_case(db, user, case, find(db, User, user_id))


@router.delete("/cases/{case_id}/colleagues/{user_id}", status_code=204)
def unshare_case(db: Db, user: Practitioner, case: OwnedCase, user_id: UUID) -> None:
    service.unshare_case(db, user, case, find(db, User, user_id))


@router.put("/users/{user_id}/password", status_code=204)
def reset_password(user_id: UUID, form: PasswordReset, db: Db, admin: Admin) -> None:
    """The password is temporary. Each of that person's cases shows the reset."""
    resets.reset_password(db, admin, find(db, User, user_id), form.password)
