"""The installed networks."""

from typing import Literal, TypeAlias
from uuid import UUID

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from voicecase.app.accounts.tables import User
from voicecase.app.core.tables import FileHash, Record

Role: TypeAlias = Literal["embedding", "segmentation"]


class NeuralModel(Record):
    """Installing one replaces the last in its role. Analyses keep the file that they used."""

    __tablename__ = "neural_models"

    role: Mapped[Role] = mapped_column(default="embedding")
    name: Mapped[str]
    source: Mapped[str]
    sha256: Mapped[str] = mapped_column(FileHash)
    size_bytes: Mapped[int]
    settings: Mapped[dict[str, str] | None]
    """The neural system's, from trying the model on speech. None until that has been done."""
    installed_by_id: Mapped[UUID] = mapped_column(ForeignKey("users.id"))

    installed_by: Mapped[User] = relationship()
