from tests.reports.samples import NOON, POLISH, pages, sample_result
from voicecase.engine.validation.results import Metrics
from voicecase.pipeline.results import ValidationResult
from voicecase.reports.metrics import METRICS
from voicecase.reports.validation import ValidationContext, validation_document, validation_pdf
from voicecase.reports.wording import Step


def test_every_metric_is_shown_and_explained():
    shown_elsewhere = {"speakers", "same_trials", "different_trials", "bounds", "intervals"}
    shown_elsewhere |= {"definitions", "distinct"}
    assert {name for name, *_ in METRICS} == Metrics.model_fields.keys() - shown_elsewhere


def test_the_report_holds_what_a_reviewer_asks_for():
    result = sample_result()
    context = ValidationContext(
        population="City archive",
        selection=["Men aged 20 to 40."],
        history=[Step(action="Accepted the validation", person=POLISH, at=NOON)],
        acceptance_reason="No better data exist.",
    )
    text = " ".join(pages(validation_pdf(result, context)))
    low, high = result.evaluation.metrics.intervals["cllr"]
    for words in (
        f"Cllr {result.evaluation.metrics.cllr:.3f} (95% interval {low:.3f} to {high:.3f})",
        "City archive",
        "Men aged 20 to 40.",
        "80 speakers, 160 recordings",
        "48 same-speaker, 1,104 different-speaker",
        "24 same-speaker and 552 different-speaker pairs of recordings",
        "276 pairs of different speakers",
        f"{result.evaluation.metrics.cllr_reported:.3f} (95% interval",
        "Simulated: landline",
        "G.723.1",
        "filters: 26;",
        "voice-3-short.wav: It has 1.2 s of speech.",
        "Only 24 test speakers have two sessions.",
        "No better data exist.",
        "A simulated condition approximates",
        f"{POLISH} 5 March 2026, 12:00 UTC",
        *(f"Figure {number}." for number in (1, 2, 3, 4)),
    ):
        assert words in text


def test_an_unusable_system_is_called_so_first():
    result = sample_result().model_copy(update={"verdict": "unusable"})
    assert "No case may rest on this" in validation_document(result).sections[0].blocks[0].text


def test_a_falling_calibration_is_named_whatever_verdict_was_stored():
    result = sample_result()
    falling = result.calibration.model_copy(update={"weights": (-0.77,)})
    summary = validation_document(result.model_copy(update={"calibration": falling})).sections[0]
    assert "falls as voices grow alike" in summary.blocks[0].text


def test_metrics_of_the_first_definitions_are_shown_for_what_they_are():
    stored = sample_result().model_dump()
    for name in ("definitions", "distinct", "cllr_reported"):
        del stored["evaluation"]["metrics"][name]
    text = validation_document(ValidationResult.model_validate(stored)).model_dump_json()
    assert "too narrow" in text and "not all need be distinct" in text
    assert "Cllr as reported" not in text


def test_without_an_id_a_report_is_named_after_its_result():
    names = [validation_document(sample_result(s)).imprint.identifier for s in (1.1, 1.1, 9)]
    assert names[0] == names[1] != names[2]
