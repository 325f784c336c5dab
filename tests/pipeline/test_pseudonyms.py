from tests.reports.samples import sample_result, sample_trials
from voicecase.engine.validation.evaluate import evaluate
from voicecase.formats.tables.trial_table import parse_trials, write_trials
from voicecase.pipeline.bundles.pseudonyms import Pseudonyms
from voicecase.pipeline.results import Exclusion


def test_names_go_from_every_part_of_a_result():
    reason = "It repeats the audio of voice-1-call.wav."
    result = sample_result().model_copy(
        update={
            "exclusions": (
                Exclusion(name="voice-11-call.wav", reason=reason),
                Exclusion(name="12 pairs", reason="They differ in sex."),
            ),
            "warnings": (f"voice-11-call.wav was left out. {reason}",),
        }
    )
    hidden = Pseudonyms(result.inputs).result(result)
    assert "voice-" not in hidden.model_dump_json()
    assert "visit-" not in hidden.model_dump_json()
    assert hidden.warnings == ("Recording 10 was left out. It repeats the audio of Recording 4.",)
    assert [each.name for each in hidden.exclusions] == ["12 pairs", "Recording 10"]
    assert {each.sha256 for each in hidden.inputs} == {each.sha256 for each in result.inputs}


def test_the_trials_keep_each_speakers_results_under_the_same_pseudonym():
    pseudonyms = Pseudonyms(sample_result().inputs)
    content = pseudonyms.trials(write_trials(sample_trials()))
    assert b"voice-" not in content

    def counts(evaluation):
        return {s.speaker: (s.misleading_different, round(s.cllr, 9)) for s in evaluation.speakers}

    assert counts(evaluate(parse_trials(content))) == counts(
        pseudonyms.result(sample_result()).evaluation
    )
