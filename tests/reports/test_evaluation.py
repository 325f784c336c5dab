import numpy as np
from scipy.stats import norm

from tests.reports.samples import sample_result, sample_trials
from voicecase.reports.evaluation import det, evaluation_figures, tippett, write_figures


def test_the_tippett_steps_are_the_proportions_of_trials():
    trials = sample_trials()
    same, different = tippett(sample_result().evaluation).series
    for x in (-2, -0.3, 0, 0.4, 1.5):
        held_since_last = same.y[max(np.searchsorted(same.x, x, "right") - 1, 0)]
        held_until_next = different.y[np.searchsorted(different.x, x)]
        assert abs(held_since_last - np.mean(trials.log10_lr[trials.same] <= x)) < 1e-6
        assert abs(held_until_next - np.mean(trials.log10_lr[~trials.same] >= x)) < 0.01
    assert (same.draw, different.draw) == ("steps_after", "steps_before")


def test_the_tippett_plot_marks_the_bounds_and_the_case():
    evaluation = sample_result().evaluation
    marks = tippett(evaluation, [("This case", 0.7)]).marks
    assert [mark.value for mark in marks] == [0, *evaluation.metrics.bounds, 0.7]
    assert [mark.label for mark in marks if mark.label] == ["Bounds", "This case: 5.0"]


def test_det_axes_are_normal_deviates():
    evaluation = sample_result().evaluation
    figure = det(evaluation)
    assert np.allclose(norm.cdf(figure.series[0].x), evaluation.curves.det.x, atol=2e-6)
    assert np.allclose([100 * norm.cdf(t.value) - float(t.label) for t in figure.x.ticks], 0)


def test_no_figure_relies_on_colour():
    for figure in evaluation_figures(sample_result().evaluation, [("a", 0.5), ("b", 1)]):
        looks = [(s.style.dash, s.draw == "points") for s in figure.series if s.label]
        assert len(set(looks)) == len(looks)
        dashes = [mark.style.dash for mark in figure.marks if mark.label]
        assert len(set(dashes)) == len(dashes)


def test_figures_are_written_even_when_the_trials_never_overlap(tmp_path):
    write_figures(sample_result(separation=9).evaluation, tmp_path / "figures")
    names = {f"{n}.{k}" for n in ("tippett", "ece", "det", "calibration") for k in ("svg", "png")}
    assert {path.name for path in (tmp_path / "figures").iterdir()} == names
