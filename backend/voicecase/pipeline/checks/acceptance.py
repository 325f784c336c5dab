"""Whether a validation may support a case LR."""

from voicecase.engine.calibration.model import Calibration
from voicecase.engine.errors import Refusal
from voicecase.engine.validation.results import Metrics
from voicecase.pipeline.checks.voices import many_doubted
from voicecase.pipeline.results import SUPERSEDED, ValidationResult, Verdict


def weakest(calibration: Calibration, shared: Calibration | None) -> Calibration:
    """The one that falls as voices grow alike, if either does."""
    return shared if shared and not shared.rises else calibration


def verdict_of(metrics: Metrics, calibration: Calibration) -> Verdict:
    """Rule 4: whether a validation can be accepted, and whether that needs a reason."""
    if metrics.cllr is None or metrics.cllr >= 1 or not calibration.rises:
        return "unusable"
    return "needs_reason" if metrics.intervals["cllr"][1] >= 1 else "acceptable"


def standing_verdict(result: ValidationResult) -> Verdict:
    """The stored verdict, except that version 0.1.0 let a falling calibration pass."""
    return result.verdict if result.calibration.rises else "unusable"


def require_usable(verdict: Verdict, cllr: float | None, calibration: Calibration) -> None:
    """Refuse a validation that can never support an LR."""
    if not calibration.rises:
        raise Refusal(
            "This validation's calibration falls as voices grow alike: it would give the more "
            "alike voices the lower LR. Whatever its Cllr, it can never support an LR. Check the "
            "test recordings' speaker labels, or validate with more or better-suited data."
        )
    if verdict == "unusable":
        raise Refusal(
            f"This validation's Cllr is {cllr:.2f}. At 1 or more the system gives no useful "
            "information, so it can never support an LR. Validate with more or better-suited "
            "data, or report that no evaluation was possible."
        )


def require_acceptable(result: ValidationResult, reason: str | None) -> None:
    """Refuse a validation that cannot be accepted, or that lacks the reason it needs."""
    if result.superseded:
        raise Refusal(f"{SUPERSEDED} Start a new analysis.")
    require_usable(
        result.verdict,
        result.evaluation.metrics.cllr,
        weakest(result.calibration, result.shared_calibration),
    )
    if result.verdict == "needs_reason" and not (reason or "").strip():
        raise Refusal(
            "The upper limit of this validation's Cllr reaches 1, so the system may give no useful "
            "information. Write a reason for accepting it, which the report will print."
        )
    if many_doubted(result) and not (reason or "").strip():
        raise Refusal(
            f"{len(result.doubted or ())} of the population's recordings may hold a second voice, "
            "which is more than false alarms explain. The validation report lists them. Have them "
            "mended, or write a reason for accepting it, which the report will print."
        )
