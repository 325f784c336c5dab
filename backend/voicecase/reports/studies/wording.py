"""Words that the reports of all studies share."""

from collections.abc import Iterator, Mapping
from typing import Any

from voicecase.engine.validation.results import Evaluation
from voicecase.pipeline.studies.results import Difference
from voicecase.pipeline.studies.settings import Kind, Source
from voicecase.reports.document import Column
from voicecase.reports.wording import isolated, number

TITLES: dict[Kind, str] = {
    "mismatch": "Mismatch study",
    "sessions": "Sessions study",
    "enough-data": "Study of the amount of data",
}
CLLR = (
    "Cllr measures accuracy over trials, which are pairs of recordings with a known answer. 0 is "
    "perfect, and at 1 or more a system is of no use."
)
PAIRED = (
    "Each interval comes from drawing the test speakers again at random many times, with the same "
    "draw for both things compared (a paired bootstrap). A difference is called real if its "
    "interval leaves out 0."
)


def cost(value: float | None) -> str:
    return number(value, 3)


def signed(value: float) -> str:
    return ("+" if round(value, 3) > 0 else "") + cost(value)


def interval(difference: Difference) -> str:
    return " to ".join(map(signed, difference.interval))


def with_interval(difference: Difference) -> str:
    return f"{signed(difference.value)} ({interval(difference)})"


def numeric(label: str, share: float = 1) -> Column:
    return Column(label=label, numeric=True, share=share)


def source_in_words(source: Source, attribute: str) -> str:
    heard = f"simulated {isolated(source.condition.name)}" if source.condition else "as recorded"
    return f"{isolated(attribute)} “{isolated(source.value)}”, {heard}" if source.value else heard


def flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        elif value is not None:
            several = isinstance(value, list | tuple)
            yield prefix + name, ", ".join(map(str, value)) if several else str(value)


def lr_range(*evaluations: Evaluation, margin: float = 0) -> tuple[float, float]:
    """One range for several Tippett plots, which leaves out only their thinnest tails."""
    shown = [0.0]
    for curves in (each.curves for each in evaluations if each.curves):
        different = curves.tippett_different
        shown += curves.tippett_same.x
        shown += [x for x, y in zip(different.x, different.y, strict=True) if y <= 0.99]
    return min(shown) - margin - 0.3, max(shown) + margin + 0.3
