"""The validation report: how a system was tested for a case, and how well it did."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from voicecase.engine.conditions.wording import describe
from voicecase.engine.settings import Frozen
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import SUPERSEDED, Exclusion, ValidationResult
from voicecase.reports.counts import count_facts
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
from voicecase.reports.sources import source_blocks
from voicecase.reports.systems import system_blocks
from voicecase.reports.validation_wording import (
    amounts_in_words,
    condition_in_words,
    limitations,
    system_names,
    trials_in_words,
    verdict_in_words,
)
from voicecase.reports.wording import (
    Step,
    counted,
    history_table,
    isolated,
    listed,
    number,
)
from voicecase.reports.zoo import zoo

HARDEST_SPEAKERS = 10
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
    "those limits, and a case's ratio is capped at them. They are not a margin of error."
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
        *([_second_voices(result.doubted)] if result.doubted else []),
        section("Limitations", bullets(limitations(result))),
        section("System and settings", *system_blocks(result)),
        section("Sources", *source_blocks([result])),
    ]
    if context.history:
        sections.append(section("Who did what", history_table(context.history)))
    return Document(
        title="Validation report",
        subtitle=context.subject or "Forensic voice comparison",
        imprint=imprint,
        facts=fact_rows(
            ("Report", imprint.identifier),
            (
                "Laboratory",
                ", ".join(filter(None, (imprint.laboratory, *imprint.address.splitlines()))),
            ),
            ("Population", context.population),
            ("System", system_names(result)),
        ),
        sections=tuple(sections),
        end_mark=f"End of report {imprint.identifier}",
    )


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
        plots(figure) if (figure := zoo(result.evaluation)) else None,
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


def _second_voices(doubted: Sequence[Exclusion]) -> Section:
    return section(
        "Recordings that may hold a second voice",
        "These were used as they are. Among hundreds of recordings, a few are false alarms, as "
        "when somebody imitates another person. Times are minutes and seconds in the file.",
        bullets(f"{isolated(each.name)}: {each.reason}" for each in doubted),
    )
