"""What a selection can support: its speakers by session, style and condition."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Literal
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.http.paging import Window
from voicecase.app.populations.attributes import natural_order
from voicecase.app.populations.filters import Filter, matching
from voicecase.app.populations.schemas import Coverage, CoverageColumn, SpeakerCoverage
from voicecase.app.populations.tables import PopulationRecording as Recording
from voicecase.app.populations.tables import Side
from voicecase.engine.systems.base import LEAST_SPEECH_S
from voicecase.pipeline.validation.protocol import ADVISED_TEST_SPEAKERS, MIN_TEST_SPEAKERS

MAX_COLUMNS = 18

Column = tuple[str, Side | None]


def coverage(db: Session, population_id: UUID, selected: Filter, paging: Window) -> Coverage:
    query = select(
        Recording.speaker,
        Recording.session,
        Recording.style,
        Recording.condition,
        Recording.net_speech_s,
    ).where(matching(population_id, selected))
    rows = db.connection().execute(query).all()
    speakers: dict[str, list[Any]] = defaultdict(list)
    for row in rows:
        speakers[row[0]].append(row)
    sessions = Counter((row[0], row[2], row[3]) for row in {row[:4] for row in rows})
    having = Counter(key[1:] for key in sessions)
    having_two = Counter(key[1:] for key, count in sessions.items() if count > 1)
    columns = sorted(having, key=lambda c: (-having[c], c[0], c[1] or ""))[:MAX_COLUMNS]
    columns.sort(key=lambda column: (column[0], column[1] != "questioned", column[1] is None))
    testable = sum(map(_is_testable, speakers.values()))
    support, advice = _advise(testable)
    shown = sorted(speakers, key=natural_order)[paging.offset :][: paging.limit]
    return Coverage(
        speakers=len(speakers),
        recordings=len(rows),
        net_speech_s=sum(row[4] for row in rows),
        testable_speakers=testable,
        support=support,
        advice=advice,
        columns=[
            CoverageColumn(
                style=style,
                condition=condition,
                speakers=having[style, condition],
                speakers_with_two_sessions=having_two[style, condition],
            )
            for style, condition in columns
        ],
        columns_not_shown=len(having) - len(columns),
        rows=[_speaker(speaker, speakers[speaker], columns) for speaker in shown],
    )


def _is_testable(rows: Sequence[Any]) -> bool:
    """Whether some questioned recording and some known one come from different sessions."""
    rows = [row for row in rows if row[4] >= LEAST_SPEECH_S]
    sides = {row[3] for row in rows}
    return len({row[1] for row in rows}) > 1 and (None in sides or len(sides) > 1)


def _speaker(speaker: str, rows: Sequence[Any], columns: Sequence[Column]) -> SpeakerCoverage:
    return SpeakerCoverage(
        speaker=speaker,
        sessions=len({row[1] for row in rows}),
        recordings=len(rows),
        net_speech_s=sum(row[4] for row in rows),
        testable=_is_testable(rows),
        cells=[
            sorted({row[1] for row in rows if row[2:4] == column}, key=natural_order)
            for column in columns
        ],
    )


def _advise(testable: int) -> tuple[Literal["none", "thin", "enough"], str]:
    if testable < MIN_TEST_SPEAKERS:
        return "none", (
            f"A validation needs at least {MIN_TEST_SPEAKERS} test speakers with recordings from "
            "two sessions. These recordings can only help to train a system."
        )
    if testable < ADVISED_TEST_SPEAKERS:
        return "thin", (
            f"With fewer than {ADVISED_TEST_SPEAKERS} test speakers a validation is imprecise. "
            "Keep them all for testing, and train on another population."
        )
    return "enough", (
        "That is enough to test a system. Training needs other speakers, from this population "
        "or another."
    )
