"""A case report's first page: one ratio in words, or all of them in one table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from voicecase.engine.evidence.verbal import VerbalScale, format_lr, statement
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.results import SUPERSEDED
from voicecase.reports.case_exhibits import amounts_used, speech_compared
from voicecase.reports.case_facts import Basis, CaseFacts, Outcome
from voicecase.reports.document import (
    Block,
    Column,
    Finding,
    Section,
    facts,
    note,
    section,
    subheading,
    table,
    warning,
)
from voicecase.reports.own_text import blocks_of
from voicecase.reports.reliability import precision_in_words, wrong_way_in_words
from voicecase.reports.voices import doubts
from voicecase.reports.wording import isolated, listed

NO_EVALUATION = (
    "No likelihood ratio is reported. This report supports neither proposition, and nothing should "
    "be inferred from it about who was speaking."
)
MEANING = (
    "A likelihood ratio weighs the recordings alone. It is not the probability that the speakers "
    "are, or are not, the same person. That depends on all the other evidence too, and is for the "
    "court."
)
HOW_TO_READ = (
    "A ratio of 100 means that the evidence is 100 times as probable if the two speakers are the "
    "same person as if they are different people. A ratio of 0.01 means the reverse, and 1 favours "
    "neither. The words give the strength of the support, and whether it is for the same speaker "
    "or for different ones."
)
_MOST_COLUMNS = 5


def conclusion(case: CaseFacts) -> Section:
    if not case.bases:
        return section(
            "Conclusion",
            Finding(label="Result", value="No evaluation was possible", text=NO_EVALUATION),
            subheading("Reason"),
            *blocks_of(case.no_evaluation_reason),
        )
    [first, *further] = [(basis, each) for basis in case.bases for each in basis.outcomes]
    cautions = dict.fromkeys(caution for basis in case.bases for caution in basis.cautions)
    return section(
        "Conclusion",
        *(_many(case) if further else _one(case, *first)),
        MEANING,
        *map(warning, reservations(case)),
        *map(warning, cautions),
        *(basis.search for basis in case.bases),
    )


def exhibits_compared(outcome: Outcome) -> str:
    questioned, known = (listed(map(isolated, n)) for n in (outcome.questioned, outcome.known))
    whose = f"known: {isolated(outcome.speaker)}" if outcome.speaker else "also questioned"
    return f"{questioned} (questioned) compared with {known} ({whose})"


def _one(case: CaseFacts, basis: Basis, outcome: Outcome) -> Iterator[Block | str | None]:
    comparison, evaluation = outcome.comparison, basis.evaluation(outcome)
    assert comparison, "a report rests only on an analysis that gave a ratio"
    log10_lr = comparison.log10_lr
    yield (
        f"The question is whether the speaker on {_questioned(outcome)} is {_other(outcome)}, or "
        f"somebody else from the relevant population: {isolated(case.relevant_population)}."
    )
    text = f"{statement(log10_lr, suspect=bool(outcome.speaker))} {case.scale.equivalent(log10_lr)}"
    yield Finding(
        label=exhibits_compared(outcome),
        value=f"Likelihood ratio: {format_lr(log10_lr)}",
        text=text,
    )
    capped = log10_lr != comparison.log10_lr_unbounded and log10_lr in comparison.bounds
    low, high = map(format_lr, comparison.bounds)
    limits = f"The validation data can support ratios from {low} to {high}"
    pooled = "It pools several ratios. Results gives this for each of them."
    yield facts(
        ("What was compared", "\n".join(map(speech_compared, comparison.exhibits))),
        ("How precise it is", precision_in_words(evaluation, comparison) if evaluation else pooled),
        ("How often it misleads", wrong_way_in_words(evaluation, log10_lr) if evaluation else ""),
        ("Its limits", limits + (", and this one was capped at that limit." if capped else ".")),
    )


def _many(case: CaseFacts) -> Iterator[Block | str | None]:
    yield (
        "For each pair of speakers, the question is whether they are one person, or two from the "
        f"relevant population: {isolated(case.relevant_population)}. {HOW_TO_READ}"
    )
    [basis, *further] = case.bases
    others = dict.fromkeys((each.known, each.speaker) for each in basis.outcomes)
    if further or not 1 < len(others) <= _MOST_COLUMNS:
        yield _listed(case)
    else:
        yield _crossed(basis.outcomes, len(others), case.scale)
    outcomes = [each for own in case.bases for each in own.outcomes]
    yield note(
        "Speech is counted without its pauses, and Appendix A lists its times. Results gives each "
        "ratio's precision, and how often the validation gave one as strong the wrong way."
        + " It also says why some pairs have no ratio." * any(not o.comparison for o in outcomes)
        + " † A control got a like ratio." * any(each.alarming for each in case.comparisons())
    )


def _crossed(outcomes: Sequence[Outcome], width: int, scale: VerbalScale) -> Block | None:
    """A row for each questioned voice, and a column for each other speaker."""
    lines = [outcomes[start : start + width] for start in range(0, len(outcomes), width)]
    heads = (
        f"{isolated(own[0].speaker) or 'Questioned'}\n"
        f"{listed(map(isolated, own[0].known))}, {_speech(own, 'known')}"
        for own in zip(*lines, strict=True)
    )
    columns = (
        Column(label="Questioned recording", share=1.25),
        Column(label="Speech", numeric=True, share=0.45),
        *(Column(label=head, share=3.6 / width) for head in heads),
    )
    rows = (
        (
            _questioned(line[0]),
            _speech(line, "questioned"),
            *(": ".join(_ratio(o, scale)) for o in line),
        )
        for line in lines
    )
    return table(columns, rows)


def _listed(case: CaseFacts) -> Block | None:
    columns = (
        Column(label="Questioned recording", share=2.2),
        Column(label="Compared with", share=2.2),
        Column(label="Speech on each", numeric=True, share=1.5),
        Column(label="Likelihood ratio", numeric=True, share=1.15),
        Column(label="Support", share=2.2),
    )
    rows = (
        (
            _questioned(each) + f", in analysis {basis.number}" * (len(case.bases) > 1),
            _other(each),
            ", ".join(_speech([each], side) for side in SIDES) if each.comparison else "–",
            *_ratio(each, case.scale),
        )
        for basis in case.bases
        for each in basis.outcomes
    )
    return table(columns, rows)


def _ratio(outcome: Outcome, scale: VerbalScale) -> tuple[str, str]:
    if not (own := outcome.comparison):
        return "None", "not evaluated"
    words = scale.strength(own.log10_lr)
    words = f"{words} for {'same' if own.log10_lr > 0 else 'different'}" if words else "neither"
    return format_lr(own.log10_lr) + " †" * own.alarming, words


def _speech(outcomes: Sequence[Outcome], side: Side) -> str:
    uses = (use for each in outcomes if each.comparison for use in each.comparison.exhibits)
    return (
        " + ".join({use.title: amounts_used(use) for use in uses if use.side == side}.values())
        or "–"
    )


def _questioned(outcome: Outcome) -> str:
    names = listed(map(isolated, outcome.questioned))
    return f"{names} ({isolated(outcome.reference)})" if outcome.reference else names


def _other(outcome: Outcome) -> str:
    names = listed(map(isolated, outcome.known))
    return (
        f"{isolated(outcome.speaker)} ({names})" if outcome.speaker else f"the speaker on {names}"
    )


def reservations(case: CaseFacts) -> Iterator[str]:
    """What a reader who stops after the conclusion must still be told."""
    if len(case.bases) > 1:
        yield "The results of different analyses are not independent, and must not be multiplied."
    if any(each.result.superseded for basis in case.bases for each in basis.validations):
        yield SUPERSEDED
    yield from dict.fromkeys(words for each in case.comparisons() for words in doubts(each))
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
