from dataclasses import replace

import numpy as np
import pytest

from tests.support.studies import STYLES, split_at, study_of, voices_manifest
from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.calibration.model import calibrate
from voicecase.engine.calibration.settings import CalibrationSettings
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import SpeakerPairs
from voicecase.pipeline.design import Design
from voicecase.pipeline.studies.layout import plan
from voicecase.pipeline.studies.run import conduct
from voicecase.pipeline.validate import validate
from voicecase.pipeline.workspace import Workspace
from voicecase.reports.studies.document import study_finding

pytestmark = pytest.mark.slow


def style_study(folder, style_effect):
    styles = ("call", "interview", "chat")
    manifest = voices_manifest(folder, range(36), styles, 10, style_effect=style_effect)
    return conduct(study_of("mismatch", *split_at(manifest, 16), **STYLES), Workspace()).result


def test_a_planted_effect_of_style_is_found(tmp_path):
    result = style_study(tmp_path, 2)
    for cause in ("both", "calibration"):
        assert result.findings.differences[cause].interval[0] > 0
    assert study_finding(result).value == "The mismatch made the system worse"


def test_no_effect_is_found_where_there_is_none(tmp_path):
    result = style_study(tmp_path, 0)
    assert not any(each.real for each in result.findings.differences.values())
    assert all(each.cllr < 0.8 for each in result.findings.rows[0].designs.values())
    assert study_finding(result).value == "No effect of the mismatch was found"


def test_the_designs_share_trials_and_two_of_them_share_scores(examples):
    matched, mismatched, mixed = examples.studied("mismatch").trials.values()
    assert list(matched.known) == list(mismatched.known) == list(mixed.known)
    assert np.array_equal(mismatched.score, mixed.score)
    assert not np.allclose(mismatched.log10_lr, mixed.log10_lr, atol=0.01)
    assert not np.allclose(matched.score, mixed.score, atol=0.01)


def test_the_matched_design_is_an_ordinary_validation(examples):
    studied, planned = examples.studied("mismatch"), plan(examples.study("mismatch"))
    systems = planned.experiment.rows[studied.result.findings.chosen - 1]
    validated = validate(Design(planned.study.train, examples.test, systems), examples.workspace)
    assert studied.trials["matched"].log10_lr == pytest.approx(validated.trials.log10_lr, abs=1e-4)


def test_the_test_speakers_have_no_say_in_the_ranking(examples):
    study, first = examples.study("mismatch"), examples.studied("mismatch").result.findings
    speakers = sorted({each.speaker for each in study.test})
    wrong = dict(zip(speakers, np.roll(speakers, 1).tolist(), strict=True))
    spoilt = [replace(r, speaker=wrong[r.speaker]) if r.session == "2" else r for r in study.test]
    second = conduct(replace(study, test=spoilt), examples.workspace).result.findings
    for before, after in zip(first.rows, second.rows, strict=True):
        assert before.rank == after.rank
        for design, outcome in before.designs.items():
            assert outcome.development_cllr == pytest.approx(after.designs[design].development_cllr)
            assert outcome.cllr != pytest.approx(after.designs[design].cllr)
    ranked = sorted((row for row in first.rows if row.rank), key=lambda row: row.rank)
    costs = [np.prod([each.development_cllr for each in row.designs.values()]) for row in ranked]
    assert costs == sorted(costs) and first.chosen == ranked[0].number


def test_a_row_too_large_for_the_data_is_listed_and_the_rest_run(examples):
    rows = examples.studied("mismatch").result.findings.rows
    assert "rank of 300" in rows[1].refusal and rows[1].rank is None
    assert {rows[0].rank, rows[2].rank} == {1, 2}
    assert len(set(rows[2].designs["mixed"].cllr_by_seed)) == 2


def test_a_grid_of_nothing_but_such_rows_is_refused(examples):
    study = examples.study("mismatch")
    settings = study.settings.model_copy(update={"grid": ({"rank": 300}, {"rank": 400})})
    with pytest.raises(Refusal, match=r"No row of the grid could be run.*rank of 300"):
        conduct(replace(study, settings=settings), examples.workspace)


@pytest.mark.parametrize("systems", [1, 2])
def test_calibrating_on_other_trials_leaves_out_each_trials_speakers(systems):
    generator, regularisation = np.random.default_rng(0), CalibrationSettings()

    def some(speakers):
        pairs = SpeakerPairs(*(each.ravel() for each in np.meshgrid(speakers, speakers)))
        return generator.normal(size=(len(pairs.same), systems)) + 2 * pairs.same[:, None], pairs

    (scores, pairs), (others, tested) = some(list("bcdefgh")), some(list("abcxz"))
    found = cross_validated_log10_lr(scores, pairs, regularisation, Run(1), (others, tested))
    for n, own in enumerate(zip(tested.questioned_speaker, tested.known_speaker, strict=True)):
        kept = ~np.isin(pairs.questioned_speaker, own) & ~np.isin(pairs.known_speaker, own)
        rest = SpeakerPairs(pairs.questioned_speaker[kept], pairs.known_speaker[kept])
        expected = calibrate(scores[kept], rest, regularisation).log10_lr(others[n])
        assert found[n] == pytest.approx(expected, abs=1e-4)
