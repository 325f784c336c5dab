"""Features register their handlers here, so this package knows none of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy.orm import Session

from voicecase.app.core.broker import Queue
from voicecase.app.jobs.tables import Job

Hook = Callable[[Session, Job], None]
Work = TypeVar("Work", bound=Callable[[Any], None])


@dataclass(frozen=True)
class Handler:
    work: Callable[[Any], None]
    queue: Queue
    on_failure: Hook | None
    on_retry: Hook | None


HANDLERS: dict[str, Handler] = {}


def handler(
    kind: str,
    *,
    queue: Queue = "long",
    on_failure: Hook | None = None,
    on_retry: Hook | None = None,
) -> Callable[[Work], Work]:
    """Register a function of an `Attempt`. After a crash it runs again from its start.

    `on_failure` runs in the transaction that fails or cancels the job. `on_retry` runs in the one
    that queues it again, and may refuse.
    """

    def register(work: Work) -> Work:
        HANDLERS[kind] = Handler(work, queue, on_failure, on_retry)
        return work

    return register
