from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.tables import Record


class ExhibitNote(Record):
    """It is erased with its exhibit."""

    __tablename__ = "exhibit_notes"

    exhibit_id: Mapped[UUID] = mapped_column(
        ForeignKey("exhibits.id", ondelete="CASCADE"), index=True
    )
    time_s: Mapped[float]
    text: Mapped[str]
    author_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))

    author: Mapped[User] = relationship()
