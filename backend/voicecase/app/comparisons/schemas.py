"""Comparisons as the API gives them."""

from voicecase.app.cases.schemas import Propositions
from voicecase.app.http.schemas import Output
from voicecase.pipeline.recording import Side
from voicecase.reports.figures import Figure


class RatioView(Output):
    log10_lr: float
    log10_lr_unbounded: float
    lr: str
    lr_unbounded: str
    bounds: str
    statement: str
    equivalent: str
    notes: list[str]
    doubts: list[str]
    """Of a second voice, or from a control."""
    differences: list[str]
    pieces: Figure | None


class ComparisonView(Output):
    questioned: list[str]
    known: list[str]
    ratio: RatioView | None
    refusal: str | None


class HeardMarking(Output):
    place: int
    """Among the analysis's markings."""
    name: str
    side: Side


class ComparisonRow(Output):
    place: int
    questioned: str
    reference: str
    questioned_speaker: str
    known: str
    known_speaker: str
    questioned_s: float | None
    known_s: float | None
    validations: list[int]
    cllr: float | None
    """The highest of those validations'."""
    log10_lr: float | None
    lr: str | None
    alarming: bool
    """A control got a ratio like it."""
    expected: str | None
    """How many ratios as high the validations expect, were all the speakers different."""
    refusal: str | None
    """With neither a ratio nor a refusal, it waits for a validation to be accepted."""


class ComparisonTable(Output):
    columns: int
    """How many speakers each questioned voice is compared with. They take turns in the rows."""
    rows: list[ComparisonRow]
    search: str
    """What it means to have compared so many pairs."""


class ComparisonDetail(ComparisonView):
    propositions: Propositions
    markings: list[HeardMarking]
    tippetts: list[Figure]
    parts: list[ComparisonRow]
    """The comparisons that it pools."""
