"""One LR from several comparisons of the same two speakers, and what searching many pairs means."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import fmean

from voicecase.engine.validation.results import Evaluation
from voicecase.pipeline.results import Comparison


def pooled(parts: Sequence[Comparison], refusals: Sequence[str] = ()) -> Comparison:
    """The geometric mean of capped LRs, each of which was validated by itself.

    It never overstates, however the parts depend on each other. A geometric mean is at most the
    arithmetic one, so if each LR averages 1 or less for different speakers, and each reciprocal for
    one speaker, then so does this. Cllr is convex in the log LR, so its Cllr is at most their mean.
    """
    own = (
        f"This is the geometric mean of {len(parts)} ratios, each capped under its own validation. "
        "It is never stronger than the strongest of them."
    )
    exhibits = {(use.side, use.title): use for part in parts for use in part.exhibits}
    return parts[0].model_copy(
        update={
            "log10_lr": fmean(part.log10_lr for part in parts),
            "log10_lr_unbounded": fmean(part.log10_lr_unbounded for part in parts),
            "bounds": tuple(fmean(part.bounds[end] for part in parts) for end in (0, 1)),
            "scores": {},
            "system_sha256": "\n".join(dict.fromkeys(part.system_sha256 for part in parts)),
            "exhibits": tuple(exhibits.values()),
            "notes": (*([own] if parts[1:] else []), *(f"Left out: {why}" for why in refusals)),
            "differences": tuple(dict.fromkeys(d for part in parts for d in part.differences)),
            "pieces": None,
            "sharing": None,
            "controls": tuple(each for part in parts for each in part.controls or ()) or None,
        }
    )


def share_as_high(evaluation: Evaluation, log10_lr: float) -> float:
    """Of different-speaker comparisons, the share that a validation expects at that LR or above.

    Where its trials held none, it is still taken as 1 in one more than their pairs of speakers.
    Its cap is ignored, so that a small difference between caps makes no ratio look rare.
    """
    metrics, curves = evaluation.metrics, evaluation.curves
    if curves is None:
        return 1
    levels, shares = curves.tippett_different.x, curves.tippett_different.y
    # The curve is thinned, so the point below counts, whose share is the larger.
    seen = shares[max(0, bisect_right(levels, log10_lr) - 1)] if log10_lr <= levels[-1] else 0
    pairs = metrics.distinct.different_speakers if metrics.distinct else metrics.different_trials
    return max(seen, 1 / (pairs + 1))
