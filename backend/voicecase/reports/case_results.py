"""The parts of a case report that an evaluation brings: method, ratios and their limits."""

from collections.abc import Iterator
from itertools import pairwise

from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import SUPERSEDED, Comparison
from voicecase.reports.case_facts import Basis, CaseFacts, Outcome
from voicecase.reports.document import (
    Block,
    Fact,
    Finding,
    Section,
    bullets,
    facts,
    plots,
    section,
    subheading,
    table,
    warning,
)
from voicecase.reports.evaluation import tippett
from voicecase.reports.fit import fit_blocks
from voicecase.reports.metrics import bounds_in_words, cllr_with_interval, reported_cllr_fact
from voicecase.reports.pieces import pieces_figure, remarks_on
from voicecase.reports.validation import (
    BOUNDS,
    condition_in_words,
    limitations,
    system_names,
    trials_in_words,
)
from voicecase.reports.wording import (
    amount,
    isolated,
    listed,
    number,
    percent,
    shortened,
    versions_in_words,
)

MEANING = (
    "A likelihood ratio compares the probability of the evidence under one proposition with its "
    "probability under the other. It is not the probability that either proposition is true. That "
    "depends on all the other evidence in the case too, and is for the court."
)
METHOD = (
    "An automatic system measured the voices, and weighed how similar they are against how typical "
    "they are of the relevant population. Before the exhibits were compared, it was trained and "
    "then validated on other speakers, in conditions chosen to reflect this case. The validation "
    "report gives the details."
)
SCALE = (
    "The words are this laboratory's convention, and add nothing to the number. They are read from "
    "the reported ratio, and a ratio on an edge takes the weaker words. Below 1, the reciprocal of "
    "the ratio gives the support for different speakers."
)


def exhibits_compared(outcome: Outcome) -> str:
    questioned, known = (listed(map(isolated, n)) for n in (outcome.questioned, outcome.known))
    return f"{questioned} (questioned) compared with {known} (known)"


def findings(case: CaseFacts) -> Iterator[Finding]:
    for basis in case.bases:
        for outcome in basis.outcomes:
            label = exhibits_compared(outcome)
            label += f", in analysis {basis.number}" if len(case.bases) > 1 else ""
            if outcome.comparison is None:
                yield Finding(label=label, value="No evaluation was possible", text=outcome.refusal)
                continue
            log10_lr = outcome.comparison.log10_lr
            text = f"{statement(log10_lr)} {case.scale.equivalent(log10_lr)}"
            low, high = map(format_lr, outcome.comparison.bounds)
            capped = log10_lr != outcome.comparison.log10_lr_unbounded
            text += f" The validation data can support ratios from {low} to {high}"
            text += ", and this one was capped at that limit." if capped else "."
            yield Finding(label=label, value=f"Likelihood ratio: {format_lr(log10_lr)}", text=text)


def reservations(case: CaseFacts) -> Iterator[str]:
    """What a reader who stops after the conclusion must still be told."""
    if len(case.bases) > 1:
        yield "The results of different analyses are not independent, and must not be multiplied."
    if any(basis.validation.superseded for basis in case.bases):
        yield SUPERSEDED
    for basis in case.bases:
        if basis.validation.verdict == "needs_reason":
            yield (
                f"The validation of analysis {basis.number} does not rule out that the system is "
                "of no use in these conditions. It was accepted for this reason: "
                + isolated(basis.context.acceptance_reason)
            )


def sections(case: CaseFacts) -> Iterator[Section]:
    several = len(case.bases) > 1
    yield section("Method", METHOD, *(b for basis in case.bases for b in _method(basis, several)))
    if fitted := [basis for basis in case.bases if basis.validation.fits]:
        yield section("Fit to the validation", *(b for each in fitted for b in _fit(each, several)))
    yield section(
        "Results",
        *(block for basis in case.bases for block in _results(basis, several)),
        subheading("The bounds"),
        BOUNDS,
        subheading("The verbal scale"),
        SCALE,
        _scale(case.scale),
    )
    yield section(
        "Differences from the validation data",
        "The validation shows how well the system does on recordings like its own. Where an "
        "exhibit differs from them in speaking style, language or the time between recordings, the "
        "ratio may be less reliable than the validation suggests.",
        *(block for basis in case.bases for block in _differences(basis)),
    )
    limits = dict.fromkeys(each for basis in case.bases for each in limitations(basis.validation))
    yield section("Limitations of the validation", bullets(limits))


def _method(basis: Basis, several: bool) -> Iterator[Block | None]:
    result, metrics = basis.validation, basis.validation.evaluation.metrics
    conditions = {side: result.sides[side].condition for side in SIDES}
    yield subheading(f"Analysis {basis.number}") if several else None
    yield facts(
        (
            "System",
            " ".join((f"{system_names(result)}.", *(s.description for s in result.systems))),
        ),
        ("Population recordings", basis.context.population),
        ("Selection", "\n".join(basis.context.selection)),
        *(
            (
                f"{side.capitalize()} condition",
                condition_in_words(c),
            )
            for side, c in conditions.items()
        ),
        ("Validation", f"Report {basis.validation_identifier}: {trials_in_words(result)}"),
        ("Accuracy", f"Cllr {cllr_with_interval(metrics)}. 0 is perfect, and 1 is of no use."),
        reported_cllr_fact(metrics),
        (
            "Misleading evidence",
            f"In {percent(metrics.misleading_same)} of same-speaker trials and "
            f"{percent(metrics.misleading_different)} of different-speaker trials",
        ),
        ("Reason for accepting it", basis.context.acceptance_reason),
    )
    yield from map(warning, result.warnings)


def _fit(basis: Basis, several: bool) -> Iterator[Block | str | None]:
    yield subheading(f"Analysis {basis.number}") if several else None
    yield from fit_blocks(basis.validation, f"fit-{basis.number}")


def _results(basis: Basis, several: bool) -> Iterator[Block | None]:
    marks = []
    for place, outcome in enumerate(basis.outcomes):
        if comparison := outcome.comparison:
            prefix = f"Analysis {basis.number}: " if several else ""
            yield subheading(prefix + exhibits_compared(outcome))
            yield from _comparison(comparison, len(basis.validation.systems) > 1)
            # The sentence on their range says all there is to say of two pieces.
            if pieces := pieces_figure(comparison, f"pieces-{basis.number}-{place}", least=3):
                yield plots(pieces)
            name = shortened(", ".join(outcome.questioned)) if basis.outcomes[1:] else "This case"
            marks.append((f"{name}: {format_lr(comparison.log10_lr)}", comparison.log10_lr))
    figure = tippett(basis.validation.evaluation, marks)
    yield plots(figure.model_copy(update={"name": f"tippett-{basis.number}"}))


def _comparison(comparison: Comparison, fused: bool) -> Iterator[Block | None]:
    def ratio(log10_lr: float) -> str:
        return f"{format_lr(log10_lr)} (log₁₀ {number(log10_lr)})"

    used = (
        f"{isolated(exhibit.name)}: {amount(use.used, use.unit)} of "
        f"{amount(use.available, use.unit)}{f' for {use.system}' if fused else ''}"
        for exhibit in comparison.exhibits
        for use in exhibit.amounts
    )
    yield facts(
        ("Likelihood ratio", ratio(comparison.log10_lr)),
        ("Bounds", bounds_in_words(comparison.bounds)),
        ("Before capping", ratio(comparison.log10_lr_unbounded)),
        ("Speech used", "\n".join(used)),
        Fact(label="Trained system's SHA-256", value=comparison.system_sha256, code=True),
        ("Software", versions_in_words(comparison.versions)),
    )
    yield bullets(remarks_on(comparison))


def _differences(basis: Basis) -> Iterator[Block | str | None]:
    for outcome in basis.outcomes:
        if outcome.comparison:
            yield subheading(exhibits_compared(outcome))
            yield bullets(outcome.comparison.differences) or "No such difference is on record."


def _scale(scale: VerbalScale) -> Block | None:
    edges = [f"{band.from_lr:,.10g}" for band in scale.bands]
    ranges = [f"{low} to {high}" for low, high in pairwise(edges)] + [f"Above {edges[-1]}"]
    words = [f"{band.words[:1].upper()}{band.words[1:]} support" for band in scale.bands]
    return table(
        ("Likelihood ratio", "Verbal equivalent"),
        [(f"1 to {edges[0]}", "Support for neither proposition"), *zip(ranges, words, strict=True)],
    )
