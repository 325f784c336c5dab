"""A case report's method: the system, why its validation suits the case, and the exhibits' fit."""

from collections.abc import Iterator

from voicecase.pipeline.recording import SIDES
from voicecase.reports.case_facts import Basis, CaseFacts, Support
from voicecase.reports.document import Block, Fact, Section, facts, section, subheading, warning
from voicecase.reports.fit import FIT, fit_blocks
from voicecase.reports.metrics import cllr_with_interval, reported_cllr_fact
from voicecase.reports.own_text import blocks_of
from voicecase.reports.validation_wording import (
    condition_in_words,
    system_names,
    trials_in_words,
    validations_table,
)
from voicecase.reports.wording import listed, percent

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


def method_sections(case: CaseFacts) -> Iterator[Section]:
    several = len(case.bases) > 1
    yield section("Method", METHOD, *(b for basis in case.bases for b in _method(basis, several)))
    yield section(
        "Why this population and these conditions represent the case", *blocks_of(case.judgement)
    )
    if any(each.result.fits for basis in case.bases for each in basis.validations):
        yield section(
            "Fit to the validation", *(b for each in case.bases for b in _fit(each, several))
        )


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
