import csv
import io

import pytest

from voicecase.engine.validation.metrics import cllr
from voicecase.formats.tables.trial_table import parse_trials
from voicecase.pipeline.studies.results import Difference, StudyResult
from voicecase.reports.studies import mismatch, sessions, sufficiency
from voicecase.reports.studies.document import study_document
from voicecase.reports.studies.tables import data_files

WORSE = Difference(value=0.2, interval=(0.1, 0.3))
BETTER = Difference(value=-0.2, interval=(-0.3, -0.1))
UNCLEAR = Difference(value=0.2, interval=(-0.1, 0.5))
SLIGHT = Difference(value=0.01, interval=(-0.03, 0.05))
TINY = Difference(value=0.004, interval=(0.001, 0.01))


@pytest.mark.parametrize(
    ("kind", "figures", "rows"), [("mismatch", 5, 13), ("sessions", 8, 6), ("enough-data", 3, 16)]
)
def test_the_stored_result_gives_the_whole_report_and_table(examples, kind, figures, rows):
    studied = examples.studied(kind)
    files = data_files(studied)
    document = study_document(StudyResult.model_validate_json(files["study.json"]))
    assert document == study_document(studied.result)
    assert len({figure.name for figure in document.figures()}) == figures
    assert "no case's likelihood ratio can rest on it" in document.model_dump_json()
    assert len(list(csv.DictReader(io.StringIO(files["results.csv"].decode())))) == rows


def test_the_trials_written_give_the_cllr_reported(examples):
    studied = examples.studied("mismatch")
    files = data_files(studied)
    for design, evaluation in studied.result.findings.evaluations.items():
        trials = parse_trials(files[f"trials-{design}.csv"], "trials")
        assert cllr(trials) == pytest.approx(evaluation.metrics.cllr)


def test_the_table_of_speakers_adds_up_to_the_misleading_trials(examples):
    studied = examples.studied("mismatch")
    table = mismatch.sections(studied.result.findings)[-1].blocks[-1]
    for column, trials in enumerate(studied.trials.values(), 1):
        counted = sum(int(row[column].split()[0]) for row in table.rows if row[column] != "–")
        assert counted == (trials.log10_lr[trials.same] < 0).sum() > 0


def test_tippett_bands_are_the_credible_interval(examples):
    result = examples.studied("sessions").result
    figure = {f.name: f for f in study_document(result).figures()}["tippett-fusion-between"]
    for series in figure.series:
        width = series.x_range[1][0] - series.x[0]
        assert width == pytest.approx(result.findings.outcomes[-1].between.metrics.ci95)


@pytest.mark.parametrize(
    ("both", "training", "calibration", "words"),
    [
        (SLIGHT, SLIGHT, SLIGHT, "No effect"),
        (UNCLEAR, SLIGHT, SLIGHT, "cannot tell"),
        (WORSE, BETTER, WORSE, "worse"),
        (UNCLEAR, WORSE, UNCLEAR, "worse"),
        (BETTER, BETTER, UNCLEAR, "better"),
        (UNCLEAR, BETTER, WORSE, "opposite effects"),
    ],
)
def test_the_mismatch_finding_follows_the_intervals(examples, both, training, calibration, words):
    differences = {"both": both, "training": training, "calibration": calibration}
    findings = examples.studied("mismatch").result.findings
    assert words in mismatch.finding(findings.model_copy(update={"differences": differences})).value


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ((WORSE, WORSE, WORSE), "Yes, for every system"),
        ((WORSE, UNCLEAR, WORSE), "Yes, for 2 of the 3 systems"),
        ((UNCLEAR, UNCLEAR, UNCLEAR), "No difference was shown"),
    ],
)
def test_the_sessions_finding_follows_the_intervals(examples, changes, words):
    findings = examples.studied("sessions").result.findings
    outcomes = [
        outcome.model_copy(update={"differences": {"cllr": change}})
        for outcome, change in zip(findings.outcomes, changes, strict=True)
    ]
    assert sessions.finding(findings.model_copy(update={"outcomes": outcomes})).value == words


@pytest.mark.parametrize(
    ("loss", "words"),
    [(WORSE, "still falling"), (TINY, "levelled off"), (UNCLEAR, "cannot tell"), (BETTER, "Less")],
)
def test_a_curve_is_called_level_only_if_a_loss_is_ruled_out(examples, loss, words):
    curve = examples.studied("enough-data").result.findings.curves[0]
    points = (curve.points[0].model_copy(update={"loss": loss}), curve.points[1])
    assert words in sufficiency.statement(curve.model_copy(update={"points": points}))
