"""The validation report: how a system was tested for a case, and how well it did."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from voicecase.engine.calibration.model import Calibration
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED
from voicecase.engine.conditions.wording import describe
from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.settings import Frozen
from voicecase.pipeline.checks.acceptance import weakest
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import SUPERSEDED, ValidationResult, Verdict
from voicecase.reports.counts import count_facts, pairs_in_words
from voicecase.reports.document import (
    Block,
    Column,
    Document,
    Facts,
    Finding,
    Imprint,
    Section,
    bullets,
    fact_rows,
    facts,
    note,
    plots,
    section,
    subheading,
    table,
    warning,
)
from voicecase.reports.evaluation import evaluation_figures
from voicecase.reports.fit import fit_blocks
from voicecase.reports.metrics import (
    bounds_in_words,
    cllr_with_interval,
    intervals_in_words,
    metrics_table,
    reported_cllr_fact,
)
from voicecase.reports.pdf import document_pdf
from voicecase.reports.wording import (
    Step,
    amount,
    counted,
    history_table,
    isolated,
    listed,
    number,
    settings_in_words,
    versions_in_words,
)

HARDEST_SPEAKERS = 10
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
PURPOSE = (
    "A validation tests the system on pairs of recordings, called trials, for which it is known "
    "whether one speaker or two were talking. For each trial the system gives a likelihood ratio: "
    "how many times more probable the evidence is with one speaker than with two different "
    "speakers. A good system gives large ratios for the same speaker and small ones for different "
    "speakers."
)
SAFEGUARDS = (
    "No speaker was tested by a system that they trained. Each same-speaker trial joins two "
    "different recording sessions. Each trial's score was turned into a likelihood ratio "
    "(calibrated) without any trial of its own speakers."
)
ROTATION = (
    "The speakers were dealt into {} folds. One system was trained without each fold, and tested "
    "on the trials within that fold, so that every speaker is tested. A case is scored by all of "
    "those systems, and the mean score is calibrated as the trials were."
)
BOUNDS = (
    "A limited number of trials can support only so large or so small a ratio. The bounds are "
    "those limits (the empirical lower and upper bounds of Vergeer and others, 2016). A case's "
    "ratio is capped at them. They are not a margin of error."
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
MARGIN = (
    "A ratio above 1 is then moved {:g} towards it in log₁₀, in trials and in cases, since a range "
    "of channels is more varied than an exhibit's own. It is moved further where two recordings "
    "may share a channel and the system finds them both unusually far from its training data."
)
SIMULATED = (
    "A simulated condition approximates the real one. It does not reproduce the way in which "
    "people change their speech on the telephone or in noise, so the system may do less well on "
    "real recordings."
)


class ValidationContext(Frozen):
    """What the result itself does not know. All of it is optional."""

    subject: str = ""
    population: str = ""
    selection: tuple[str, ...] = ()
    """How the recordings were selected, in sentences."""
    history: tuple[Step, ...] = ()
    acceptance_reason: str = ""
    origin: str = "exhibits"
    """What any conditions were inferred from."""


def validation_pdf(
    result: ValidationResult,
    context: ValidationContext | None = None,
    imprint: Imprint | None = None,
    logo: bytes | None = None,
) -> bytes:
    return document_pdf(validation_document(result, context, imprint), logo)


def validation_document(
    result: ValidationResult,
    context: ValidationContext | None = None,
    imprint: Imprint | None = None,
) -> Document:
    context, imprint = context or ValidationContext(), imprint or Imprint()
    if not imprint.identifier:
        digest = hashlib.sha256(result.model_dump_json().encode()).hexdigest()
        imprint = imprint.model_copy(update={"identifier": f"V-{digest[:12].upper()}"})
    sections = [
        _summary(result, context),
        _population(result, context),
        section(
            "Recording conditions",
            *(b for side in SIDES for b in _side(result, side, context.origin)),
        ),
        *([section("Fit of the exhibits", *fit_blocks(result))] if result.fits else []),
        _results(result),
        _speakers(result),
        _exclusions(result),
        section("Limitations", bullets(limitations(result))),
        section("System and settings", *_systems(result)),
    ]
    if context.history:
        sections.append(section("Who did what", history_table(context.history)))
    return Document(
        title="Validation report",
        subtitle=context.subject or "Forensic voice comparison",
        imprint=imprint,
        facts=fact_rows(
            ("Report", imprint.identifier),
            ("Population", context.population),
            ("System", system_names(result)),
        ),
        sections=tuple(sections),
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


def _summary(result: ValidationResult, context: ValidationContext) -> Section:
    metrics = result.evaluation.metrics
    return section(
        "Summary",
        Finding(
            label="Accuracy (0 is perfect, and 1 or more is of no use)",
            value=f"Cllr {cllr_with_interval(metrics)}",
            text=f"{verdict_in_words(result)} The test held {trials_in_words(result)}.",
        ),
        warning(SUPERSEDED) if result.superseded else None,
        *map(warning, result.misfits),
        *map(warning, result.warnings),
        facts(reported_cllr_fact(metrics), ("Reason for accepting it", context.acceptance_reason)),
        PURPOSE,
    )


def _population(result: ValidationResult, context: ValidationContext) -> Section:
    counts, gap = result.counts, result.gap_days
    train = counted(counts.train_speakers, "speaker"), counted(counts.train_recordings, "recording")
    return section(
        "Population and trials",
        bullets(context.selection),
        facts(
            ("Training", ", ".join(train)),
            (
                "Testing",
                f"{counted(counts.test_speakers, 'speaker' if counts.folds else 'other speaker')}, "
                "of whom "
                f"{counts.test_speakers_with_two_sessions:,} have two sessions or more",
            ),
            (
                "Test recordings",
                f"{counts.questioned_recordings:,} on the questioned side, "
                f"{counts.known_recordings:,} on the known side",
            ),
            *count_facts(result.evaluation.metrics),
            ("Paired only if alike in", listed(map(isolated, result.match))),
            (
                "Time between sessions",
                f"{gap[0]:,.0f} to {counted(gap[1], 'day')}" if gap else "Not recorded",
            ),
        ),
        ROTATION.format(counts.folds) if counts.folds else None,
        SAFEGUARDS,
    )


def _side(result: ValidationResult, side: Side, origin: str) -> tuple[Block, Facts | None]:
    data = result.sides[side]
    steps = describe(data.condition) if data.condition else []
    numbered = (f"{n}. {step}" for n, step in enumerate(steps, 1)) if steps[1:] else steps
    condition = "\n".join((condition_in_words(data.condition, origin), *numbered))
    return subheading(f"{side.capitalize()} side"), facts(
        ("Condition", condition),
        *(data.inferred.in_words() if data.inferred else ()),
        ("Speech (median)", amounts_in_words(result, side)),
        ("Recordings combined", f"{data.combined} in each trial" if data.combined > 1 else ""),
        ("Speaking style", listed(map(isolated, data.styles)) or "Not recorded"),
        ("Language", listed(map(isolated, data.languages)) or "Not recorded"),
    )


def _results(result: ValidationResult) -> Section:
    metrics, figures = result.evaluation.metrics, evaluation_figures(result.evaluation)
    return section(
        "Results",
        metrics_table(metrics),
        note(intervals_in_words(metrics)),
        subheading("Bounds on a reported ratio"),
        f"{bounds_in_words(metrics.bounds).capitalize()}. {BOUNDS}",
        *(plots(*group) for group in (figures[:1], figures[1:2], figures[2:]) if group),
    )


def _speakers(result: ValidationResult) -> Section:
    every = result.evaluation.speakers
    hardest = sorted(every, key=lambda each: -(each.cllr or 0))[:HARDEST_SPEAKERS]
    heads = ("Cllr", "Misleading, same speaker", "Misleading, different speakers")
    return section(
        "Results by speaker",
        f"The {len(hardest)} of the {len(every):,} test speakers on whom the system did worst.",
        table(
            ("Speaker", *(Column(label=head, numeric=True) for head in heads)),
            (
                (
                    each.speaker,
                    number(each.cllr, 3),
                    f"{each.misleading_same:,} of {each.same_trials:,}",
                    f"{each.misleading_different:,} of {each.different_trials:,}",
                )
                for each in hardest
            ),
        ),
    )


def _exclusions(result: ValidationResult) -> Section:
    names = defaultdict(list)
    for exclusion in result.exclusions:
        names[exclusion.reason].append(isolated(exclusion.name))
    return section(
        "Exclusions",
        bullets(f"{', '.join(excluded)}: {reason}" for reason, excluded in names.items())
        or "No recording or trial was left out.",
    )


def _systems(result: ValidationResult) -> Iterator[Block | str | None]:
    for system in result.systems:
        yield subheading(f"{system.label}, version {system.version}")
        yield system.description
        yield facts(
            ("Cllr by itself", number(system.cllr, 3) if len(result.systems) > 1 else ""),
            *((name[:1].upper() + name[1:], choice) for name, choice in system.choices.items()),
        )
        yield note("For an expert who repeats the work, its settings as a settings file has them:")
        yield from map(note, settings_in_words(system.settings))
    yield subheading("Calibration and software")
    shared = result.shared_calibration
    yield facts(
        (
            "Calibration",
            _calibration(result.calibration, "" if not shared else " through separate channels"),
        ),
        (
            "For a shared channel",
            _shared_calibration(shared, len(result.systems)) if shared else "",
        ),
        ("Margin", MARGIN.format(result.margin) if result.margin else ""),
        ("Random seed", str(result.seed)),
        ("Software", versions_in_words(result.versions)),
    )


def _shared_calibration(fitted: Calibration, systems: int) -> str:
    words = _calibration(fitted, " that share a channel")
    if extra := len(fitted.weights) - systems:
        words += (
            f" The last {extra} weights are for how far the system finds the two recordings from "
            "its training data."
        )
    return words


def _calibration(fitted: Calibration, which: str) -> str:
    words = (
        f"Logistic regression, regularised with κ = {fitted.kappa:g}"
        f"{', classes balanced' if fitted.balanced else ''}. Fitted on all trials{which}, "
        "the natural "
        f"logarithm of the ratio has {'weights' if len(fitted.weights) > 1 else 'slope'} "
        f"{listed(f'{weight:.4g}' for weight in fitted.weights)} and offset "
        f"{fitted.offset:.4g}."
    )
    if fitted.bi_gaussianized:
        words += (
            " That value is then bi-Gaussianized (Morrison, 2024): mapped, keeping its order, onto "
            "the distribution of a perfectly calibrated system with "
            f"σ² = {fitted.bi_gaussianized.sigma**2:.4g}."
        )
    return words
