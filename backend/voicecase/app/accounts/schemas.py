from datetime import datetime
from typing import Annotated
from uuid import UUID

from pydantic import Field

from voicecase.app.accounts.tables import CredentialKind, Role
from voicecase.app.http.edits import Edit
from voicecase.app.http.schemas import Input, Name, Note, Output

Secret = Annotated[str, Field(max_length=256)]
Roles = Annotated[list[Role], Field(max_length=3)]


class Person(Output):
    id: UUID
    name: str
    username: str
    roles: list[Role]


class UserOut(Person):
    qualifications: str
    active: bool
    must_change_password: bool
    created_at: datetime


class LoginIn(Input):
    username: Name
    password: Secret


class FirstAdminIn(LoginIn):
    invitation: Secret
    name: Name
    roles: Roles = Field(default_factory=list)


class UserIn(LoginIn):
    name: Name
    roles: Roles


class UserChange(Edit):
    name: Name
    roles: Roles
    active: bool


class Qualifications(Edit):
    qualifications: Annotated[Note, Field(max_length=500)]
    """As the cover of a report gives them, under the author's name."""


class PasswordReset(Input):
    password: Secret


class PasswordChange(PasswordReset):
    current_password: Secret


class TokenIn(Input):
    label: Name
    days: int = Field(90, ge=1, le=366)


class CredentialOut(Output):
    id: UUID
    kind: CredentialKind
    label: str
    created_at: datetime
    expires_at: datetime
    current: bool = False


class TokenOut(Output):
    id: UUID
    token: str
    expires_at: datetime
