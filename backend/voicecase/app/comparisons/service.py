"""Laying out an analysis's comparisons, and storing what becomes of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from uuid import UUID

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, undefer

from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.core.tables import now
from voicecase.engine.errors import Refusal
from voicecase.pipeline.casework.pooling import pooled, share_as_high
from voicecase.pipeline.casework.voices import Voices, divided
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Comparison

MOST_COMPARISONS = 30_000


def lay_out(voices: Voices, speech_s: Sequence[float], *, combines: bool) -> list[StoredComparison]:
    """A row for each pair of voices, and after all of those a row for each part of a pooled one."""
    sides = [[(v, divided(v, speech_s, combines=combines)) for v in voices[side]] for side in SIDES]
    count = math.prod(sum(len(parts) for _, parts in side) for side in sides)
    if count > MOST_COMPARISONS:
        raise Refusal(
            f"This takes {count:,} comparisons, and an analysis can make {MOST_COMPARISONS:,}. "
            "Choose fewer recordings."
        )
    wholes, parts = [], []
    for place, ((questioned, ones), (known, others)) in enumerate(product(*sides)):
        pools = len(ones) * len(others) > 1
        wholes.append(StoredComparison(questioned=questioned, known=known, pools=pools))
        parts += [
            StoredComparison(questioned=one, known=other, pools=False, part_of=place)
            for one, other in product(ones, others)
            if pools
        ]
    for place, row in enumerate(rows := wholes + parts):
        row.place = place
    return rows


def comparisons_of(
    db: Session, analysis_id: UUID, *, results: bool = False
) -> list[StoredComparison]:
    """In the order of their places. `results` loads those too, which is slower."""
    query = (
        select(StoredComparison).filter_by(analysis_id=analysis_id).order_by(StoredComparison.place)
    )
    return list(db.scalars(query.options(undefer(StoredComparison.result)) if results else query))


def settle(row: StoredComparison, outcome: Comparison | str) -> None:
    """Give it its result, or its refusal."""
    row.settled_at = now()
    if isinstance(outcome, str):
        row.refusal = outcome
        return
    row.result, row.log10_lr, row.alarming = outcome, outcome.log10_lr, outcome.alarming
    row.questioned_s, row.known_s = (outcome.seconds_used(side) for side in SIDES)


def conclude_all(rows: Sequence[StoredComparison]) -> None:
    """Pool what is ready to be pooled, and say what searching so many pairs means.

    A pool waits for all of its parts, so that nobody can choose among them.
    """
    for place, parts in parts_by_place(rows).items():
        if rows[place].settled_at is None and all(part.settled_at for part in parts):
            results = [part.result for part in parts if part.result]
            refusals = list(dict.fromkeys(part.refusal for part in parts if part.refusal))
            settle(rows[place], pooled(results, refusals) if results else " ".join(refusals))
    searched = Counter(row.validation for row in rows if row.log10_lr is not None)
    tests = [(own.result.evaluation, count) for own, count in searched.items() if own]
    for row in rows:
        if row.log10_lr is not None and row.log10_lr > 0:
            row.expected = sum(n * share_as_high(test, row.log10_lr) for test, n in tests)


def parts_by_place(rows: Sequence[StoredComparison]) -> dict[int, list[StoredComparison]]:
    """Of the rows that pool others."""
    found = defaultdict(list)
    for row in rows:
        if row.part_of is not None:
            found[row.part_of].append(row)
    return dict(found)


def erase_comparisons(db: Session, analysis_id: UUID) -> None:
    db.execute(delete(StoredComparison).filter_by(analysis_id=analysis_id))
