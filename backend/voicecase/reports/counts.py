"""How much a test held, in words that count nothing twice."""

from voicecase.engine.validation.results import Metrics
from voicecase.pipeline.results import Counts
from voicecase.reports.wording import counted

_REPEATS = "a pair of recordings counts each time that it was tried, swapped or in another channel"


def pairs_in_words(held: Metrics | Counts) -> str:
    distinct = held.distinct
    if distinct and distinct.same_recordings is not None:
        return (
            f"{distinct.same_recordings:,} same-speaker and "
            f"{distinct.different_recordings:,} different-speaker pairs of recordings"
        )
    return (
        f"{held.same_trials:,} same-speaker and {held.different_trials:,} different-speaker "
        "trials (not all need be distinct pairs of recordings)"
    )


def count_facts(held: Metrics | Counts) -> list[tuple[str, str]]:
    """Pairs of speakers, pairs of recordings and trials, as far as each is known."""
    distinct, trials, facts = held.distinct, (held.same_trials, held.different_trials), []
    if distinct:
        alone = counted(distinct.same_speakers, "speaker")
        pairs = counted(distinct.different_speakers, "pair")
        facts.append(
            ("Pairs of speakers", f"{alone} with themselves, {pairs} of different speakers")
        )
        same, different = distinct.same_recordings, distinct.different_recordings
        if same is not None and different is not None:
            facts.append(("Pairs of recordings", _by_class(same, different)))
            if (same, different) == trials:
                return [*facts, ("Trials", "One for each pair of recordings")]
    return [*facts, ("Trials", f"{_by_class(*trials)} ({_REPEATS})")]


def _by_class(same: int, different: int) -> str:
    return f"{same:,} same-speaker, {different:,} different-speaker"
