"""The installed speaker-embedding model."""

from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.tables import FileHash, Record


class NeuralModel(Record):
    """Installing one replaces the last. Analyses keep the file of whichever they used."""

    __tablename__ = "neural_models"

    name: Mapped[str]
    source: Mapped[str]
    sha256: Mapped[str] = mapped_column(FileHash)
    size_bytes: Mapped[int]
    settings: Mapped[dict[str, str] | None]
    """The neural system's, from trying the model on speech. None until that has been done."""
    installed_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))

    installed_by: Mapped[User] = relationship()
