"""The parts of a case report that an evaluation brings: method, ratios and their limits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from voicecase.engine.evidence.verbal import VerbalScale, format_lr
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import CAPPED, Comparison
from voicecase.reports.case_facts import Basis, CaseFacts, Outcome, Support
from voicecase.reports.case_findings import MOST_IN_WORDS, by_speaker, exhibits_compared, is_tabled
from voicecase.reports.document import (
    Block,
    Column,
    Fact,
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
from voicecase.reports.figures import Figure
from voicecase.reports.fit import FIT, FOUND, fit_blocks
from voicecase.reports.metrics import bounds_in_words, cllr_with_interval, reported_cllr_fact
from voicecase.reports.pieces import disagreements, pieces_figure, remarks_on
from voicecase.reports.search import expected_in_words
from voicecase.reports.validation import BOUNDS
from voicecase.reports.validation_wording import (
    condition_in_words,
    limitations,
    system_names,
    trials_in_words,
    validations_table,
)
from voicecase.reports.voices import voice_remarks
from voicecase.reports.wording import (
    amount,
    isolated,
    listed,
    number,
    percent,
    versions_in_words,
)

METHOD = (
    "An automatic system measured the voices, and weighed how similar they are against how typical "
    "they are of the relevant population. Before the exhibits were compared, it was trained and "
    "then validated on other speakers, in conditions chosen to reflect this case. The validation "
    "report gives the details."
)
GROUPS = (
    "The pairs were grouped by their amounts of speech and their conditions, and each group has a "
    "validation of its own. Cllr measures accuracy: 0 is perfect, and 1 is of no use."
)
SCALE = (
    "The words are this laboratory's convention, and add nothing to the number. They are read from "
    "the reported ratio, and a ratio on an edge takes the weaker words. Below 1, the reciprocal of "
    "the ratio gives the support for different speakers."
)


def sections(case: CaseFacts) -> Iterator[Section]:
    several = len(case.bases) > 1
    supports = [(basis, each) for basis in case.bases for each in basis.validations]
    yield section("Method", METHOD, *(b for basis in case.bases for b in _method(basis, several)))
    if any(each.result.fits for _, each in supports):
        yield section(
            "Fit to the validation", *(b for each in case.bases for b in _fit(each, several))
        )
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
    limits = dict.fromkeys(limit for _, each in supports for limit in limitations(each.result))
    yield section("Limitations of the validation", bullets(limits))


def _method(basis: Basis, several: bool) -> Iterator[Block | str | None]:
    first, *further = basis.validations
    result, context = first.result, first.context
    yield subheading(f"Analysis {basis.number}") if several else None
    yield facts(
        (
            "System",
            " ".join((f"{system_names(result)}.", *(s.description for s in result.systems))),
        ),
        ("Population recordings", context.population),
        ("Selection", "\n".join(context.selection)),
        *(
            (
                f"{side.capitalize()} condition",
                condition_in_words(result.sides[side].condition, context.origin),
            )
            for side in SIDES
        ),
        *(() if further else _accuracy(first)),
    )
    if further:
        yield (
            GROUPS + f" Their reports are {listed(each.identifier for each in basis.validations)}."
        )
        yield validations_table((each.number, each.result) for each in basis.validations)
    yield from map(warning, dict.fromkeys(w for v in basis.validations for w in v.result.warnings))


def _accuracy(support: Support) -> Iterator[Fact | tuple[str, str]]:
    metrics = support.result.evaluation.metrics
    yield "Validation", f"Report {support.identifier}: {trials_in_words(support.result)}"
    yield "Accuracy", f"Cllr {cllr_with_interval(metrics)}. 0 is perfect, and 1 is of no use."
    yield reported_cllr_fact(metrics)
    yield (
        "Misleading evidence",
        f"In {percent(metrics.misleading_same)} of same-speaker trials and "
        f"{percent(metrics.misleading_different)} of different-speaker trials",
    )
    yield "Reason for accepting it", support.context.acceptance_reason


def _fit(basis: Basis, several: bool) -> Iterator[Block | str | None]:
    yield subheading(f"Analysis {basis.number}") if several else None
    if basis.validations[1:]:
        yield f"{FIT} Each validation's report shows this test for its own exhibits."
    else:
        yield from fit_blocks(basis.validations[0].result, f"fit-{basis.number}")


def _results(basis: Basis, several: bool) -> Iterator[Block | str | None]:
    prefix, first = f"Analysis {basis.number}: " if several else "", basis.validations[0]
    if is_tabled(basis):
        yield from _tabled(basis, prefix)
    for place, outcome in enumerate(() if is_tabled(basis) else basis.outcomes):
        if comparison := outcome.comparison:
            yield subheading(prefix + exhibits_compared(outcome))
            yield from _comparison(comparison, len(first.result.systems) > 1)
            yield _figures(outcome.parts)
            # The sentence on their range says all there is to say of two pieces.
            if pieces := pieces_figure(comparison, f"pieces-{basis.number}-{place}", least=3):
                yield plots(pieces)
    figures: list[Figure] = []
    for each in basis.validations:
        marks = [(f"{name}: {format_lr(log10_lr)}", log10_lr) for name, log10_lr in each.marks]
        own = {"name": f"tippett-{basis.number}"}
        if basis.validations[1:]:
            own = {
                "name": f"{own['name']}-{each.number}",
                "title": f"Tippett plot of validation {each.number}",
            }
            own |= {"caption": ""} if figures else {}
        figures.append(tippett(each.result.evaluation, marks).model_copy(update=own))
    yield plots(figures[0])
    yield from (plots(*figures[n : n + 2]) for n in range(1, len(figures), 2))


def _tabled(basis: Basis, prefix: str) -> Iterator[Block | str | None]:
    yield (
        "“By chance” is how many ratios as high the validations expect among all of this "
        "analysis's comparisons, if every one were of different speakers."
    )
    for (known, speaker), own in by_speaker(basis).items():
        yield subheading(
            f"{prefix}Compared with {isolated(speaker) or listed(map(isolated, known))}"
        )
        yield _figures([line for each in own for line in (each, *each.parts)])
    compared = [each.comparison for each in basis.outcomes if each.comparison]
    notes = (note for each in compared for note in each.notes if not note.startswith(CAPPED))
    yield bullets(
        dict.fromkeys(
            [
                *notes,
                *(FOUND[each.sharing] for each in compared if each.sharing),
                *(words for each in compared for words in voice_remarks(each)),
            ]
        )
    )
    yield from map(
        warning, dict.fromkeys(words for each in compared for words in disagreements(each))
    )
    yield facts(("Software", versions_in_words(compared[0].versions)))
    lines = (line for each in basis.outcomes for line in each.parts or (each,))
    if refusals := bullets(dict.fromkeys(line.refusal for line in lines)):
        yield subheading("Why some pairs have no ratio")
        yield refusals


def _figures(outcomes: Sequence[Outcome]) -> Block | None:
    """A line for each, with its speech and its ratio."""

    def cells(outcome: Outcome) -> tuple[str, ...]:
        names = " with ".join(listed(map(isolated, n)) for n in (outcome.questioned, outcome.known))
        names += ": the geometric mean of the next lines" if outcome.parts else ""
        if not (own := outcome.comparison):
            return names, "–", "–", "None", "–", "–"
        return (
            names,
            " / ".join(f"{s:.1f}" if (s := own.seconds_used(side)) else "–" for side in SIDES),
            ", ".join(map(str, outcome.validations)),
            format_lr(own.log10_lr),
            format_lr(own.log10_lr_unbounded),
            "–" if outcome.expected is None else expected_in_words(outcome.expected),
        )

    labels = ("Speech (s)", "Validation", "Ratio", "Uncapped", "By chance")
    columns = [
        Column(label="Recordings", share=2.6),
        *(Column(label=n, numeric=True) for n in labels),
    ]
    return table(columns, map(cells, outcomes))


def _comparison(comparison: Comparison, fused: bool) -> Iterator[Block | None]:
    def ratio(log10_lr: float) -> str:
        return f"{format_lr(log10_lr)} (log₁₀ {number(log10_lr)})"

    used = (
        f"{isolated(exhibit.title)}: {amount(use.used, use.unit)} of "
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
    none = "No such difference is on record."
    if is_tabled(basis):
        found = defaultdict(list)
        for each in basis.outcomes:
            for words in each.comparison.differences if each.comparison else ():
                found[words].append(each)
        yield bullets(f"{_which(own)}: {words}" for words, own in found.items()) or none
        return
    for outcome in basis.outcomes:
        if outcome.comparison:
            yield subheading(exhibits_compared(outcome))
            yield bullets(outcome.comparison.differences) or none


def _which(outcomes: Sequence[Outcome]) -> str:
    if len(outcomes) > MOST_IN_WORDS:
        return f"In {len(outcomes):,} comparisons"
    return "; ".join(map(exhibits_compared, outcomes))


def _scale(scale: VerbalScale) -> Block | None:
    edges = [f"{band.from_lr:,.10g}" for band in scale.bands]
    ranges = [f"{low} to {high}" for low, high in pairwise(edges)] + [f"Above {edges[-1]}"]
    words = [f"{band.words[:1].upper()}{band.words[1:]} support" for band in scale.bands]
    return table(
        ("Likelihood ratio", "Verbal equivalent"),
        [(f"1 to {edges[0]}", "Support for neither proposition"), *zip(ranges, words, strict=True)],
    )
