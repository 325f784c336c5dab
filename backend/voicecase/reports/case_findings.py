"""A case report's conclusion: each ratio in words, or many of them in a table."""

from collections import defaultdict
from collections.abc import Iterator

from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
from voicecase.pipeline.results import SUPERSEDED, Comparison
from voicecase.reports.case_facts import Basis, CaseFacts, Outcome
from voicecase.reports.document import Block, Column, Finding, subheading, table
from voicecase.reports.voices import ALARMING, doubts
from voicecase.reports.wording import isolated, listed

MOST_IN_WORDS = 3
MEANING = (
    "A likelihood ratio compares the probability of the evidence under one proposition with its "
    "probability under the other. It is not the probability that either proposition is true. That "
    "depends on all the other evidence in the case too, and is for the court."
)


def exhibits_compared(outcome: Outcome) -> str:
    questioned, known = (listed(map(isolated, n)) for n in (outcome.questioned, outcome.known))
    whose = f"known: {isolated(outcome.speaker)}" if outcome.speaker else "also questioned"
    return f"{questioned} (questioned) compared with {known} ({whose})"


def is_tabled(basis: Basis) -> bool:
    return len(basis.outcomes) > MOST_IN_WORDS


def findings(case: CaseFacts) -> Iterator[Block | str | None]:
    for basis in case.bases:
        if is_tabled(basis):
            yield subheading(f"Analysis {basis.number}") if case.bases[1:] else None
            yield from _tabled(basis, case.scale)
        else:
            where = f", in analysis {basis.number}" if case.bases[1:] else ""
            yield from (_finding(outcome, where, case.scale) for outcome in basis.outcomes)


def _finding(outcome: Outcome, where: str, scale: VerbalScale) -> Finding:
    label, comparison = exhibits_compared(outcome) + where, outcome.comparison
    if comparison is None:
        return Finding(label=label, value="No evaluation was possible", text=outcome.refusal)
    log10_lr = comparison.log10_lr
    low, high = map(format_lr, comparison.bounds)
    capped = log10_lr != comparison.log10_lr_unbounded and log10_lr in comparison.bounds
    text = f"{statement(log10_lr, suspect=bool(outcome.speaker))} {scale.equivalent(log10_lr)}"
    text += f" The validation data can support ratios from {low} to {high}"
    text += ", and this one was capped at that limit." if capped else "."
    return Finding(label=label, value=f"Likelihood ratio: {format_lr(log10_lr)}", text=text)


def _tabled(basis: Basis, scale: VerbalScale) -> Iterator[Block | str | None]:
    yield (
        "For example, a ratio of 100 means that the evidence is 100 times as probable if the two "
        "speakers are the same person as if they are different people. "
        "A ratio of 0.01 means the reverse."
    )
    columns = (
        Column(label="Questioned recording", share=1.8),
        Column(label="Likelihood ratio", numeric=True, share=1),
        Column(label="In words", share=4.2),
    )
    for (known, speaker), own in by_speaker(basis).items():
        names = listed(map(isolated, known))
        yield subheading(
            f"Compared with {isolated(speaker)} ({names})"
            if speaker
            else f"Compared with the voice in {names}"
        )
        yield table(
            columns,
            (
                (questioned_in_words(each), format_lr(c.log10_lr), _in_words(c, scale))
                if (c := each.comparison)
                else (
                    questioned_in_words(each),
                    "None",
                    "No evaluation was possible. Results says why.",
                )
                for each in own
            ),
        )


def _in_words(comparison: Comparison, scale: VerbalScale) -> str:
    return scale.equivalent(comparison.log10_lr) + f" {ALARMING}" * comparison.alarming


def by_speaker(basis: Basis) -> dict[tuple[tuple[str, ...], str], list[Outcome]]:
    """Its outcomes, by their known recordings and whom those are of."""
    found = defaultdict(list)
    for outcome in basis.outcomes:
        found[outcome.known, outcome.speaker].append(outcome)
    return found


def questioned_in_words(outcome: Outcome) -> str:
    names = listed(map(isolated, outcome.questioned))
    return f"{names} ({isolated(outcome.reference)})" if outcome.reference else names


def reservations(case: CaseFacts) -> Iterator[str]:
    """What a reader who stops after the conclusion must still be told."""
    if len(case.bases) > 1:
        yield "The results of different analyses are not independent, and must not be multiplied."
    if any(each.result.superseded for basis in case.bases for each in basis.validations):
        yield SUPERSEDED
    compared = (each.comparison for basis in case.bases for each in basis.outcomes)
    yield from dict.fromkeys(words for each in compared if each for words in doubts(each))
    for basis in case.bases:
        doubtful = defaultdict(list)
        for each in basis.validations:
            if each.result.verdict == "needs_reason":
                doubtful[each.context.acceptance_reason].append(str(each.number))
        for reason, numbers in doubtful.items():
            which = (
                f"validation{'s' * (len(numbers) > 1)} {listed(numbers)}"
                if basis.validations[1:]
                else "the validation"
            )
            yield (
                f"In analysis {basis.number}, {which} cannot rule out that the system is of no use "
                f"in these conditions. The reason given for accepting that: {isolated(reason)}"
            )
