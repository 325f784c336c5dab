"""The attributes of a population's recordings: their spelling, their index and their values."""

import datetime
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from uuid import UUID

from sqlalchemy import func, insert, select, update
from sqlalchemy.orm import Session

from voicecase.app.populations.filters import LABELS, MEASURES, attribute_label, is_active
from voicecase.app.populations.schemas import AttributeValue, PopulationAttribute
from voicecase.app.populations.tables import PopulationRecording, RecordingAttribute
from voicecase.formats.tables.cells import label_key, read_numbers
from voicecase.formats.tables.manifest import MAX_LABEL_LENGTH

VALUES_LISTED = 200


def natural_order(text: str) -> tuple[str, str]:
    """Sorts 9 before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold()), text


class Spellings:
    """Gives "f" the spelling "F" if the population has that already, so that filters find both."""

    def __init__(self, db: Session, population_id: UUID) -> None:
        known = select(RecordingAttribute.name, RecordingAttribute.value).distinct()
        self._usual = {
            (name, label_key(value)): value
            for name, value in db.execute(known.filter_by(population_id=population_id))
        }

    def applied(self, attributes: Mapping[str, str]) -> dict[str, str]:
        return {n: self._usual.get((n, label_key(v)), v) for n, v in attributes.items()}


def respell(db: Session, population_id: UUID, name: str, old: str, new: str) -> None:
    """A population spells a value one way, so a new letter case is given to all that have it."""
    for each in db.scalars(select(PopulationRecording).filter_by(population_id=population_id)):
        if each.attributes.get(name) == old:
            each.attributes = each.attributes | {name: new}
            each.style = each.attributes.get("style", "")
    indexed = update(RecordingAttribute).filter_by(population_id=population_id, name=name)
    db.execute(indexed.filter_by(value=old).values(value=new))


def index_attributes(
    db: Session, population_id: UUID, attributes: Mapping[UUID, Mapping[str, str]]
) -> None:
    texts = defaultdict(set)
    for own in attributes.values():
        for name, value in own.items():
            texts[name].add(value)
    numbers = {name: read_numbers(values)[0] for name, values in texts.items()}
    numbers["date"] = {
        text: datetime.date.fromisoformat(text).toordinal() for text in texts["date"]
    }
    rows = [
        {
            "population_id": population_id,
            "recording_id": recording_id,
            "name": name,
            "value": value[:MAX_LABEL_LENGTH].strip(),
            "number": numbers[name].get(value),
        }
        for recording_id, own in attributes.items()
        for name, value in own.items()
    ]
    if rows:
        db.connection().execute(insert(RecordingAttribute), rows)


def list_attributes(db: Session, population_id: UUID) -> list[PopulationAttribute]:
    """Everything that a filter can ask about."""
    counted = db.connection().execute(
        select(
            RecordingAttribute.name,
            RecordingAttribute.value,
            func.count(),
            func.count(RecordingAttribute.number),
        )
        .filter_by(population_id=population_id)
        .group_by(RecordingAttribute.name, RecordingAttribute.value)
        .order_by(RecordingAttribute.name)
    )
    found = []
    for name, group in groupby(counted.all(), key=lambda row: row[0]):
        rows = list(group)
        # A few entries such as "unknown" do not stop a column of ages from having a range.
        is_number = 2 * sum(row[3] for row in rows) > sum(row[2] for row in rows)
        kind = "date" if name == "date" else "number" if is_number else "text"
        found.append(_attribute(name, kind, [(row[1], row[2]) for row in rows]))
    for name, column in LABELS.items():
        values = select(column.label("value")).where(is_active(population_id)).subquery()
        counts = db.connection().execute(select(values, func.count()).group_by(values.c.value))
        found.append(_attribute(name, "text", [(value, count) for value, count in counts.all()]))
    return found + [_attribute(name, "measure", []) for name in MEASURES]


def _attribute(name: str, kind: str, counts: list[tuple[str, int]]) -> PopulationAttribute:
    frequent = sorted(counts, key=lambda pair: -pair[1])[:VALUES_LISTED]
    return PopulationAttribute(
        name=name,
        label=attribute_label(name),
        kind=kind,
        distinct_values=len(counts),
        values=[
            AttributeValue(value=value, count=count)
            for value, count in sorted(frequent, key=lambda pair: natural_order(pair[0]))
        ],
    )
