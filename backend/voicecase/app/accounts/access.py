"""Who is calling, and whether their role allows it. Every route names one of these."""

from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from sqlalchemy.orm import Session

from voicecase.app.accounts import credentials
from voicecase.app.accounts.tables import Credential, Role, User
from voicecase.app.core.errors import Forbidden, NotLoggedIn
from voicecase.app.core.site import Site
from voicecase.app.http.dependencies import Db

COOKIE = "voicecase_login"
LOG_IN = "You are not logged in, or your login has expired. Log in again."
ROLE_NAMES = {"practitioner": "a practitioner", "admin": "a lab admin", "reviewer": "a reviewer"}


def _presented(db: Session, request: Request) -> Credential | None:
    """Read on every request, so disabling a user or revoking a token takes effect at once."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        credential = credentials.look_up(db, "token", token.strip())
    else:
        credential = credentials.look_up(db, "login", request.cookies.get(COOKIE, ""))
    return credential if credential and credential.user and credential.user.active else None


def is_logged_in(site: Site, request: Request) -> bool:
    with site.transaction() as db:
        return _presented(db, request) is not None


def _credential(
    db: Db, request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> Credential:
    if credential := _presented(db, request):
        return credential
    raise NotLoggedIn(LOG_IN)


CurrentCredential = Annotated[Credential, Depends(_credential)]


async def _holder(credential: CurrentCredential) -> User:
    assert credential.user
    return credential.user


Holder = Annotated[User, Depends(_holder)]
"""Anyone logged in, even with a temporary password that they have yet to replace."""


def allow(*roles: Role) -> Any:
    """A dependency that gives the user if they hold any of the roles, or if none is named."""

    async def allowed(user: Holder) -> User:
        if user.must_change_password:
            raise Forbidden("Replace your temporary password first.")
        if roles and not user.has(*roles):
            raise Forbidden(f"Only {' or '.join(ROLE_NAMES[role] for role in roles)} may do this.")
        return user

    return Depends(allowed)


Anyone = Annotated[User, allow()]
Practitioner = Annotated[User, allow("practitioner")]
Admin = Annotated[User, allow("admin")]
Reviewer = Annotated[User, allow("reviewer")]
