"""Lists come a page at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Depends, Query
from sqlalchemy import ColumnElement, Select, SQLColumnExpression, func, select
from sqlalchemy.orm import Session

from voicecase.app.http.schemas import Output

Item = TypeVar("Item")


class Page(Output, Generic[Item]):
    items: list[Item]
    total: int


@dataclass(frozen=True)
class Window:
    offset: int = 0
    limit: int = 50


async def _window(
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> Window:
    return Window(offset, limit)


Paging = Annotated[Window, Depends(_window)]


def paginate(
    db: Session, query: Select[Any], paging: Window, present: Callable[[Any], Item]
) -> Page[Item]:
    total = db.scalar(select(func.count()).select_from(query.order_by(None).subquery())) or 0
    rows = db.scalars(query.offset(paging.offset).limit(paging.limit)).all()
    return Page(items=[present(row) for row in rows], total=total)


def contains(column: SQLColumnExpression[Any], text: str) -> ColumnElement[bool]:
    """A search that ignores letter case and takes % and _ as they stand."""
    return func.lower(column).contains(text.replace("\0", "").lower(), autoescape=True)
