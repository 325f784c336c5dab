from datetime import datetime
from typing import Literal
from uuid import UUID

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.core.tables import Record

Role = Literal["practitioner", "admin", "reviewer"]
CredentialKind = Literal["login", "token", "invitation"]


class User(Record):
    """Disabled but never deleted, since reports name who did the work."""

    __tablename__ = "users"

    username: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    qualifications: Mapped[str] = mapped_column(default="")
    roles: Mapped[list[Role]] = mapped_column(JSON)
    active: Mapped[bool] = mapped_column(default=True)
    password_hash: Mapped[str]
    must_change_password: Mapped[bool] = mapped_column(default=False)

    def has(self, *roles: Role) -> bool:
        """Whether they hold any of these roles."""
        return any(role in self.roles for role in roles)


class Credential(Record):
    """A browser's login, a script's token, or the first admin's link. Only its hash is kept."""

    __tablename__ = "credentials"

    kind: Mapped[CredentialKind]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[UUID | None] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str]
    expires_at: Mapped[datetime]

    user: Mapped[User | None] = relationship(lazy="joined")


class PasswordAttempt(Record):
    """A recent try that failed, or has yet to succeed."""

    __tablename__ = "password_attempts"

    username_hash: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
