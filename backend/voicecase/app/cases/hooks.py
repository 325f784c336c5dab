"""How the features that add to a case take part in its next step, history and purge."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.cases.schemas import Step
from voicecase.app.cases.tables import Case

__all__ = ["Step", "names_subjects", "offers_step", "on_purge"]

Purger: TypeAlias = Callable[[Session, Case], Iterable[str]]
Guide: TypeAlias = Callable[[Session, User, Case], Step | None]
Namer: TypeAlias = Callable[[Session, Case], Iterable[tuple[object, str]]]

_namers: list[Namer] = []
_purgers: list[Purger] = []
_guides: list[tuple[int, Guide]] = []


def on_purge(purger: Purger) -> Purger:
    """Register what deletes a feature's rows of a case, and gives the hashes of their files."""
    _purgers.append(purger)
    return purger


def purge_contents(db: Session, case: Case) -> set[str]:
    """Higher features import lower ones and so register later. They go first."""
    hashes: set[str] = set()
    for purger in reversed(_purgers):
        hashes.update(purger(db, case))
        db.flush()
    return hashes


def offers_step(order: int) -> Callable[[Guide], Guide]:
    """Register a source of next steps. The lowest order that gives one is shown."""

    def register(guide: Guide) -> Guide:
        _guides.append((order, guide))
        _guides.sort(key=lambda entry: entry[0])
        return guide

    return register


def first_step(db: Session, user: User, case: Case) -> Step | None:
    return next(filter(None, (guide(db, user, case) for _, guide in _guides)), None)


def names_subjects(namer: Namer) -> Namer:
    """Register what gives (id, name) for the things that a case's audit events are about."""
    _namers.append(namer)
    return namer


def subject_names(db: Session, case: Case) -> dict[str, str]:
    return {str(key): name for namer in _namers for key, name in namer(db, case)}
