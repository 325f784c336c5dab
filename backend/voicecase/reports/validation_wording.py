"""A validation in words, as every report and page gives it."""

from collections.abc import Iterable

from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED
from voicecase.engine.evidence.verbal import format_lr
from voicecase.pipeline.checks.acceptance import weakest
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import ValidationResult, Verdict
from voicecase.reports.counts import pairs_in_words
from voicecase.reports.document import (
    Block,
    Column,
    table,
)
from voicecase.reports.metrics import (
    cllr_with_interval,
)
from voicecase.reports.wording import (
    amount,
    counted,
    isolated,
    listed,
)

VERDICTS: dict[Verdict, str] = {
    "acceptable": (
        "Under these conditions the system gave useful information: Cllr is below 1, and so is "
        "the whole of its interval."
    ),
    "needs_reason": (
        "Cllr is below 1, but these data do not rule out a value of 1 or more, at which the system "
        "would be of no use. A case may rest on this validation only with a written reason."
    ),
    "unusable": (
        "Under these conditions the system gave no useful information: Cllr is 1 or more. No case "
        "may rest on this validation."
    ),
}
FALLING = (
    "The calibration falls as voices grow alike: it would give the more alike voices the lower "
    "ratio. Whatever its Cllr, no case may rest on this validation."
)
LIMITATIONS = (
    "The results hold for speakers like this population, recorded in these conditions, with this "
    "amount of speech. They say nothing about other speakers, conditions or amounts.",
    "They are averages over the test speakers. The system does better for some voices than for "
    "others.",
    "Disguise, imitation, illness, intoxication, strong emotion and artificially generated speech "
    "were not tested, unless the population's recordings held them. Nor were close relatives, "
    "whose voices can be more alike than those of others.",
)
SIMULATED = (
    "A simulated condition approximates the real one. It does not reproduce the way in which "
    "people change their speech on the telephone or in noise, so the system may do less well on "
    "real recordings."
)


def limitations(result: ValidationResult) -> tuple[str, ...]:
    simulated = any(side.condition for side in result.sides.values())
    return (*LIMITATIONS, SIMULATED) if simulated else LIMITATIONS


def condition_in_words(condition: Condition | None, origin: str = "exhibits") -> str:
    if condition is None:
        return "As recorded: nothing was simulated"
    if condition == INFERRED:
        return "Simulated, as inferred from the " + origin
    return f"Simulated: {isolated(condition.name)}"


def system_names(result: ValidationResult) -> str:
    names = listed(system.label for system in result.systems)
    return names + (", fused" if len(result.systems) > 1 else "")


def trials_in_words(result: ValidationResult) -> str:
    metrics = result.evaluation.metrics
    words = f"{pairs_in_words(metrics)}, from {counted(metrics.speakers, 'speaker')}"
    if metrics.distinct:
        words += f" in {counted(metrics.distinct.different_speakers, 'pairing')}"
    return words


def verdict_in_words(result: ValidationResult) -> str:
    rises = weakest(result.calibration, result.shared_calibration).rises
    return VERDICTS[result.verdict] if rises else FALLING


def amounts_in_words(result: ValidationResult, side: Side) -> str:
    return listed(
        amount(system.amounts[side], system.unit)
        + (f" for {system.label}" if len(result.systems) > 1 else "")
        for system in result.systems
    )


def judged_in_words(result: ValidationResult) -> str:
    """Which trials it was judged on, where it has two kinds."""
    words = {"shared": "Shared", "separate": "Separate", "unknown": "Either"}
    return words[result.sharing.found] if result.sharing and result.sharing.found else ""


def validations_table(numbered: Iterable[tuple[int, ValidationResult]]) -> Block | None:
    columns = (
        Column(label="No.", share=0.5),
        *(Column(label=f"{side.capitalize()} speech", share=1.3) for side in SIDES),
        Column(label="Channel"),
        Column(label="Cllr", share=3.4),
        Column(label="Bounds", share=1.5),
    )
    rows = (
        (
            str(place),
            *(amounts_in_words(result, side) for side in SIDES),
            judged_in_words(result) or "–",
            cllr_with_interval(result.evaluation.metrics)
            + (". Of no use" if result.verdict == "unusable" else ""),
            " to ".join(map(format_lr, result.evaluation.metrics.bounds or ())),
        )
        for place, result in numbered
    )
    return table(columns, rows)
