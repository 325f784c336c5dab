"""A new laboratory has no default password: whoever starts the server gets a one-time link."""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from voicecase.app.accounts import credentials
from voicecase.app.accounts.schemas import FirstAdminIn
from voicecase.app.accounts.service import create_user
from voicecase.app.accounts.tables import Credential, Role, User
from voicecase.app.core.errors import Forbidden

_WITHDRAW = delete(Credential).filter_by(kind="invitation")


def needs_first_admin(db: Session) -> bool:
    return db.scalar(select(User.id).limit(1)) is None


def invite_first_admin(db: Session) -> str | None:
    """The link's secret, unless there are accounts already. Earlier links stop working."""
    db.execute(_WITHDRAW)
    if not needs_first_admin(db):
        return None
    return credentials.issue(db, None, "invitation", "First admin", timedelta(days=1))[1]


def create_first_admin(db: Session, form: FirstAdminIn) -> User:
    if not (
        credentials.look_up(db, "invitation", form.invitation)
        and db.connection().execute(_WITHDRAW).rowcount
        and needs_first_admin(db)
    ):
        raise Forbidden(
            "This link is used, out of date or incomplete. "
            "While there is no account, restarting the server prints a new one."
        )
    roles: list[Role] = ["admin", *form.roles]
    return create_user(
        db, None, username=form.username, name=form.name, password=form.password, roles=roles
    )
