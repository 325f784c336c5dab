import numpy as np
import pytest

from voicecase.pipeline.design import Design
from voicecase.pipeline.validate import validate


def validated_cllr(examples, **design):
    systems = [examples.study("enough-data").settings.systems[0].system()]
    result = validate(Design(examples.train, examples.test, systems, **design), examples.workspace)
    return result.result.evaluation.metrics.cllr


def test_each_curve_ends_in_the_ordinary_validation(examples):
    training, calibration, speech = examples.studied("enough-data").result.findings.curves
    assert [point.size for point in training.points] == [12, 24]
    assert [point.size for point in calibration.points] == [8, 12]
    expected = [validated_cllr(examples, seed=seed) for seed in (0, 1)]
    for curve in (training, calibration, speech):
        assert curve.points[-1].runs == (pytest.approx(expected, abs=1e-4),)


def test_a_point_of_the_speech_curve_is_a_validation_cut_to_that_amount(examples):
    curve = examples.studied("enough-data").result.findings.curves[2]
    point = curve.points[curve.halfway]
    amounts = {side: {"thesis": point.size} for side in ("questioned", "known")}
    assert point.runs[0][0] == pytest.approx(validated_cllr(examples, amounts=amounts), abs=1e-4)


@pytest.mark.parametrize("place", [0, 1])
def test_a_point_has_the_spread_over_draws_and_over_seeds(examples, place):
    point, whole = examples.studied("enough-data").result.findings.curves[place].points
    runs = np.array(point.runs)
    assert runs.shape == (2, 2) and len(np.unique(runs)) == 4
    assert point.over_draws == pytest.approx(sorted(runs.mean(axis=1)))
    assert point.over_seeds == pytest.approx(sorted(runs.mean(axis=0)))
    assert point.loss.value == pytest.approx(point.cllr - whole.cllr)
