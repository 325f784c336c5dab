"""An analysis's comparisons, put into words under the case's present names."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from voicecase.app.cases.propositions import propositions
from voicecase.app.cases.schemas import Propositions
from voicecase.app.comparisons.schemas import (
    ComparisonDetail,
    ComparisonRow,
    ComparisonTable,
    ComparisonView,
    HeardMarking,
    RatioView,
)
from voicecase.app.comparisons.service import parts_by_place
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.validations.views import ratio_range
from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
from voicecase.formats.tables.reading import write_csv
from voicecase.pipeline.checks.circumstances import differences
from voicecase.pipeline.recording import SIDES, Side, Snapshot
from voicecase.pipeline.results import Comparison
from voicecase.reports.evaluation import tippett
from voicecase.reports.figures import Figure
from voicecase.reports.pieces import disagreements, pieces_figure, remarks_on
from voicecase.reports.search import expected_in_words, search_in_words
from voicecase.reports.voices import ALARMING, doubts
from voicecase.reports.wording import listed, told_apart

CSV_COLUMNS = (
    "questioned",
    "reference",
    "questioned_speaker",
    "known",
    "known_speaker",
    "questioned_s",
    "known_s",
    "validations",
    "cllr",
    "log10_lr",
    "lr",
    "expected",
    "refusal",
    "warning",
)
NOT_COMPARED = "Not compared, because its validation has not been accepted."


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[StoredComparison]
    markings: Sequence[Snapshot]
    references: Sequence[str]
    """Of each marking's exhibit."""
    population: str
    suspects: bool

    @cached_property
    def wholes(self) -> list[StoredComparison]:
        """The rows that are reported: all but the parts of pools."""
        return [row for row in self.rows if row.part_of is None]

    @cached_property
    def _parts(self) -> dict[int, list[StoredComparison]]:
        return parts_by_place(self.rows)

    def parts(self, row: StoredComparison) -> list[StoredComparison]:
        """The rows that it pools, or else itself."""
        return self._parts.get(row.place, [row])

    def numbers(self, row: StoredComparison) -> list[int]:
        """Of the validations that it comes under."""
        return sorted({part.validation.number for part in self.parts(row) if part.validation})

    def places(self, row: StoredComparison, side: Side) -> list[int]:
        return [place for session in row.voice(side) for place in session]

    def names(self, row: StoredComparison, side: Side) -> tuple[str, ...]:
        return tuple(self.markings[place].name for place in self.places(row, side))

    def speaker(self, row: StoredComparison, side: Side) -> str:
        return self.markings[self.places(row, side)[0]].speaker

    def propositions(self, row: StoredComparison) -> Propositions:
        one, other = (self.speaker(row, side) for side in SIDES)
        if one == other:
            one, other = (f"the voice in {listed(self.names(row, side))}" for side in SIDES)
        return propositions(one, other, self.population, known=self.suspects)

    def result(self, row: StoredComparison) -> Comparison | None:
        """Its differences from the validation follow the exhibits' descriptions as they now are."""
        if row.result is None:
            return None
        found: list[str] = []
        for part in self.parts(row):
            if part.validation and part.log10_lr is not None:
                tested = part.validation.result
                own = {s: [self.markings[n] for n in self.places(part, s)] for s in SIDES}
                found += differences(own, tested.sides, tested.gap_days)
        notes = list(row.result.notes)
        for own_result in (part.result for part in self.parts(row) if row.pools and part.result):
            notes += [*own_result.notes, *disagreements(own_result)]
        changes = {"differences": found, "notes": notes}
        return row.result.model_copy(
            update={n: tuple(dict.fromkeys(v)) for n, v in changes.items()}
        )

    @property
    def search(self) -> str:
        return search_in_words(
            [(r.log10_lr, r.expected) for r in self.wholes if r.log10_lr is not None]
        )

    def line(self, row: StoredComparison) -> ComparisonRow:
        cllrs = [p.validation.cllr for p in self.parts(row) if p.validation and not p.refusal]
        references = dict.fromkeys(self.references[n] for n in self.places(row, "questioned"))
        return ComparisonRow(
            place=row.place,
            questioned=", ".join(self.names(row, "questioned")),
            reference=", ".join(filter(None, references)),
            questioned_speaker=self.speaker(row, "questioned"),
            known=", ".join(self.names(row, "known")),
            known_speaker=self.speaker(row, "known"),
            questioned_s=row.questioned_s and round(row.questioned_s, 1),
            known_s=row.known_s and round(row.known_s, 1),
            validations=self.numbers(row),
            cllr=max((each for each in cllrs if each is not None), default=None),
            log10_lr=row.log10_lr,
            lr=None if row.log10_lr is None else format_lr(row.log10_lr),
            expected=None if row.expected is None else expected_in_words(row.expected),
            alarming=row.alarming,
            refusal=row.refusal,
        )

    def table(self) -> ComparisonTable:
        columns = len({row.voice("known") for row in self.wholes})
        return ComparisonTable(
            columns=columns, rows=list(map(self.line, self.wholes)), search=self.search
        )

    def csv(self, caution: str = "") -> bytes:
        """`caution` holds for every row."""

        def cells(row: StoredComparison) -> list[str | float]:
            line: dict[str, Any] = self.line(row).model_dump() | {
                "validations": " ".join(map(str, self.numbers(row))),
                "lr": None if row.log10_lr is None else float(f"{10**row.log10_lr:.3g}"),
                "expected": row.expected,
                "refusal": row.refusal if row.settled_at else NOT_COMPARED,
                "warning": f"{caution} {ALARMING * bool(row.alarming)}".strip(),
            }
            return ["" if line[name] is None else line[name] for name in CSV_COLUMNS]

        return write_csv(CSV_COLUMNS, list(map(cells, self.wholes)))

    def view(self, row: StoredComparison, scale: VerbalScale) -> ComparisonView:
        result = self.result(row)
        return ComparisonView(
            questioned=list(self.names(row, "questioned")),
            known=list(self.names(row, "known")),
            ratio=_ratio(result, scale, row.place, suspect=self.suspects) if result else None,
            refusal=row.refusal,
        )

    def detail(self, row: StoredComparison, scale: VerbalScale) -> ComparisonDetail:
        return ComparisonDetail(
            **dict(self.view(row, scale)),
            propositions=self.propositions(row),
            markings=[
                HeardMarking(place=place, name=self.markings[place].name, side=side)
                for side in SIDES
                for place in self.places(row, side)
            ],
            tippetts=self._tippetts(row),
            parts=[self.line(part) for part in self.parts(row) if row.pools],
        )

    def figures(self, row: StoredComparison) -> list[Figure]:
        pieces = pieces_figure(row.result, _pieces_name(row.place)) if row.result else None
        return [*self._tippetts(row), *filter(None, [pieces])]

    def marks(self, rows: Iterable[StoredComparison]) -> list[tuple[str, float]]:
        """The ratios of some rows for a Tippett plot, named by whatever tells them apart."""
        rated = [(row, row.log10_lr) for row in rows if row.log10_lr is not None]
        sides = [side for side in SIDES if len({row.voice(side) for row, _ in rated}) > 1]
        voices = {s: {row.voice(s): self.names(row, s)[0] for row, _ in rated} for s in sides}
        short = {
            s: dict(zip(own, told_apart(list(own.values())), strict=True))
            for s, own in voices.items()
        }
        return [
            (" / ".join(short[s][row.voice(s)] for s in sides) or "This case", log10_lr)
            for row, log10_lr in rated
        ]

    def _tippetts(self, row: StoredComparison) -> list[Figure]:
        """One for each validation that gave it a ratio."""
        rated = [part for part in self.parts(row) if part.log10_lr is not None]
        return [
            tippett(
                own.result.evaluation, self.marks(part for part in rated if part.validation is own)
            ).model_copy(
                update={
                    "name": f"tippett-{row.place + 1}-{own.number}",
                    "title": f"Tippett plot of validation {own.number}",
                }
            )
            for own in dict.fromkeys(part.validation for part in rated)
            if own
        ]


def _pieces_name(place: int) -> str:
    return f"pieces-{place + 1}"


def _ratio(result: Comparison, scale: VerbalScale, place: int, *, suspect: bool) -> RatioView:
    return RatioView(
        log10_lr=result.log10_lr,
        log10_lr_unbounded=result.log10_lr_unbounded,
        lr=format_lr(result.log10_lr),
        lr_unbounded=format_lr(result.log10_lr_unbounded),
        bounds=ratio_range(result.bounds),
        statement=statement(result.log10_lr, suspect=suspect),
        equivalent=scale.equivalent(result.log10_lr),
        notes=list(remarks_on(result)),
        doubts=list(dict.fromkeys(doubts(result))),
        pieces=pieces_figure(result, _pieces_name(place)),
        differences=list(result.differences),
    )
