import numpy as np
import pytest

from tests.reports.samples import sample_case
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.trials import Trials
from voicecase.pipeline.casework.pooling import pooled, share_as_high


def pooled_log10_lr(log10_lrs):
    one = sample_case().bases[0].outcomes[0].comparison
    return pooled([one.model_copy(update={"log10_lr": each}) for each in log10_lrs]).log10_lr


@pytest.mark.parametrize("dependence", [0, 0.5, 1])
def test_pooling_never_overstates_however_the_calls_depend_on_each_other(dependence):
    """Each call's LR is perfectly calibrated. Their product would fail this with any dependence."""
    rng, spread = np.random.default_rng(0), 1.5
    common, own = rng.standard_normal((3000, 1)), rng.standard_normal((3000, 3))
    noise = spread * (np.sqrt(dependence) * common + np.sqrt(1 - dependence) * own)
    different = (noise - spread**2 / 2) / np.log(10)
    together = np.array([pooled_log10_lr(calls) for calls in different])
    assert np.mean(10**together) < 1.15
    assert np.mean(together >= 1) <= np.mean(different >= 1) + 0.005
    assert (together <= different.max(axis=1) + 1e-12).all()


def test_the_share_as_high_is_never_below_what_the_trials_show():
    rng, speakers = np.random.default_rng(1), np.arange(40).astype(str)
    one, other = (each.ravel() for each in np.meshgrid(speakers, speakers))
    log10_lr = np.where(one == other, 1.5, -1.5) + 1.1 * rng.standard_normal(len(one))
    evaluation = evaluate(Trials(one, other, log10_lr))
    cap = evaluation.metrics.bounds[1]
    for level in np.linspace(0.1, cap, 12):
        seen = np.mean(log10_lr[one != other] >= level)
        assert 0 < max(seen, 1e-9) <= share_as_high(evaluation, level) <= 1.5 * seen + 0.005
    assert share_as_high(evaluation, 9) == pytest.approx(1 / (40 * 39 / 2 + 1))
