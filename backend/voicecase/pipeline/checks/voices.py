"""A marking holds one person (rule 13): what follows when a second voice is heard."""

from collections.abc import Iterable, Sequence

from voicecase.engine.audio.segments import Segment, total_s
from voicecase.engine.errors import Refusal
from voicecase.pipeline.results import Exclusion, SecondVoice, ValidationResult

MOST_DOUBTED = 0.05
"""The share of a population's recordings above which acceptance needs a reason."""
_MOST_NAMED = 6


def at_times(spans: Sequence[Segment]) -> str:
    """The longest few, in order of time."""
    longest = sorted(sorted(spans, key=lambda each: -each.duration_s)[:_MOST_NAMED])
    times = [
        "–".join(f"{t // 60:.0f}:{t % 60:04.1f}" for t in (round(s.start_s, 1), round(s.end_s, 1)))
        for s in longest
    ]
    more = len(spans) - len(longest)
    return ", ".join(times) + (f" and {more} shorter stretch{'es' * (more > 1)}" if more else "")


def second_voice_in_words(found: SecondVoice) -> str:
    """What was heard, and where."""
    return (
        f"{found.name} may hold a second voice, for about {total_s(found.spans):.0f} s: at "
        f"{at_times(found.spans)}."
    )


def require_one_voice(findings: Iterable[SecondVoice]) -> None:
    """Refuse an exhibit with a second voice, unless somebody has written why it is none."""
    for found in findings:
        if not found.reason:
            raise Refusal(
                f"{second_voice_in_words(found)} Listen there. Leave it out of the marking, or "
                "give a written reason why it is all one person."
            )


def population_warnings(doubted: Sequence[Exclusion]) -> list[str]:
    """A sentence on the population's recordings that may hold a second voice, if any may."""
    if not doubted:
        return []
    others = f", and so may {len(doubted) - 1} more" if doubted[1:] else ""
    return [
        f"The population's {doubted[0].name} may hold a second voice, at {doubted[0].reason}"
        f"{others}. Such recordings were used all the same."
    ]


def many_doubted(result: ValidationResult) -> bool:
    """Whether more of the population may hold a second voice than false alarms explain."""
    count = len(result.doubted or ())
    return count > max(2, MOST_DOUBTED * len({each.name for each in result.inputs}))
