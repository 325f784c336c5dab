"""The laboratory's details. The table has one row, once an admin has saved any."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from voicecase.app.core.tables import Base, FileHash

ONLY_ROW = 1


class Laboratory(Base):
    __tablename__ = "laboratory"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    name: Mapped[str]
    scale: Mapped[dict[str, Any]]
    logo_sha256: Mapped[str | None] = mapped_column(FileHash)
