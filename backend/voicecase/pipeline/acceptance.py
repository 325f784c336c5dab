"""Whether a validation may support a case LR."""

from voicecase.engine.errors import Refusal
from voicecase.engine.validation.results import Metrics
from voicecase.pipeline.results import ValidationResult, Verdict


def verdict_of(metrics: Metrics) -> Verdict:
    if metrics.cllr is None or metrics.cllr >= 1:
        return "unusable"
    return "needs_reason" if metrics.intervals["cllr"][1] >= 1 else "acceptable"


def require_usable(verdict: Verdict, cllr: float | None) -> None:
    if verdict == "unusable":
        raise Refusal(
            f"This validation's Cllr is {cllr:.2f}. At 1 or more the system gives no useful "
            "information, so it can never support an LR. Validate with more or better-suited "
            "data, or report that no evaluation was possible."
        )


def require_acceptable(result: ValidationResult, reason: str | None) -> None:
    require_usable(result.verdict, result.evaluation.metrics.cllr)
    if result.verdict == "needs_reason" and not (reason or "").strip():
        raise Refusal(
            "The upper limit of this validation's Cllr reaches 1, so the system may give no useful "
            "information. Write a reason for accepting it, which the report will print."
        )
