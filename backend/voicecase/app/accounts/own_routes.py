"""Logging in and out, and what people do to their own account."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Request, Response

from voicecase.app.accounts import credentials, first_admin, service
from voicecase.app.accounts.access import COOKIE, Anyone, CurrentCredential, Holder
from voicecase.app.accounts.schemas import (
    CredentialOut,
    FirstAdminIn,
    LoginIn,
    PasswordChange,
    Qualifications,
    TokenIn,
    TokenOut,
    UserOut,
)
from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.errors import Forbidden
from voicecase.app.core.site import site_of
from voicecase.app.http.dependencies import Db
from voicecase.app.http.edits import fields_of, merged

router = APIRouter()


async def _address(request: Request) -> str:
    return request.client.host if request.client else "unknown"


Address = Annotated[str, Depends(_address)]


def _welcome(db: Db, user: User, address: str, response: Response) -> UserOut:
    response.set_cookie(
        COOKIE,
        credentials.start_login(db, user, address),
        httponly=True,
        samesite="strict",
        secure=(site_of(db).settings.public_url or "").startswith("https:"),
    )
    return UserOut.model_validate(user)


@router.post("/setup", status_code=201)
def create_first_admin(form: FirstAdminIn, db: Db, address: Address, response: Response) -> UserOut:
    return _welcome(db, first_admin.create_first_admin(db, form), address, response)


@router.post("/login")
def log_in(form: LoginIn, db: Db, address: Address, response: Response) -> UserOut:
    user = credentials.check_login(db, form.username, form.password, address)
    return _welcome(db, user, address, response)


@router.post("/logout", status_code=204)
def log_out(db: Db, user: Holder, credential: CurrentCredential, response: Response) -> None:
    credentials.revoke(db, user, credential.id)
    response.delete_cookie(COOKIE)


@router.get("/me")
async def read_own_account(user: Holder) -> UserOut:
    return UserOut.model_validate(user)


@router.put("/me/qualifications")
def change_own_qualifications(given: Qualifications, db: Db, user: Anyone) -> UserOut:
    given = merged(given, fields_of(lock(db, user), "qualifications"))
    if audit.assign(user, qualifications=given.qualifications):
        audit.record(db, user, "qualifications.changed", user.id)
    return UserOut.model_validate(user)


@router.put("/me/password", status_code=204)
def change_own_password(
    change: PasswordChange, db: Db, user: Holder, credential: CurrentCredential, address: Address
) -> None:
    service.change_password(db, user, change, credential, address)


@router.get("/me/credentials")
def list_own_credentials(db: Db, user: Anyone, current: CurrentCredential) -> list[CredentialOut]:
    return [
        CredentialOut.model_validate(each).model_copy(update={"current": each.id == current.id})
        for each in credentials.held_by(db, user)
    ]


@router.post("/me/tokens", status_code=201)
def create_api_token(form: TokenIn, db: Db, user: Anyone, current: CurrentCredential) -> TokenOut:
    """The token is shown this once. Scripts send it as `Authorization: Bearer TOKEN`."""
    if current.kind != "login":
        raise Forbidden("An API token cannot create another. Log in with your password.")
    credential, token = credentials.create_token(db, user, form.label, form.days)
    return TokenOut(id=credential.id, token=token, expires_at=credential.expires_at)


@router.delete("/me/credentials/{credential_id}", status_code=204)
def revoke_own_credential(credential_id: UUID, db: Db, user: Anyone) -> None:
    credentials.revoke(db, user, credential_id)
