"""A study's data files: everything as JSON, its figures as CSV, and its main trials."""

from collections.abc import Iterator

from voicecase.formats.tables.reading import write_csv
from voicecase.formats.tables.trial_table import write_trials
from voicecase.pipeline.studies.results import (
    MismatchFindings,
    SessionsFindings,
    StudyResult,
    SufficiencyFindings,
)
from voicecase.pipeline.studies.run import Studied
from voicecase.reports.studies.wording import flattened

RESULT_FILE = "study.json"
_METRICS = ("cllr", "cllr_min", "cllr_same", "cllr_mean", "eer", "ci95", "ci95_same")

_Row = dict[str, str | float | None]


def data_files(studied: Studied) -> dict[str, bytes]:
    trials = {f"trials-{name}.csv": write_trials(each) for name, each in studied.trials.items()}
    return result_files(studied.result) | trials


def result_files(result: StudyResult) -> dict[str, bytes]:
    return {
        RESULT_FILE: result.model_dump_json(indent=1).encode(),
        "results.csv": results_csv(result),
    }


def results_csv(result: StudyResult) -> bytes:
    """A row for each run. What could not be run has its reason in `refusal`."""
    findings = result.findings
    if findings.kind == "mismatch":
        rows = list(_mismatch(findings))
    else:
        rows = list(_sessions(findings) if findings.kind == "sessions" else _curves(findings))
    columns = list({name: None for row in rows for name in row})
    return write_csv(columns, ([row.get(name) for name in columns] for row in rows))


def _mismatch(findings: MismatchFindings) -> Iterator[_Row]:
    for row in findings.rows:
        own: _Row = {"row": row.number, **dict(flattened(row.changes)), "ranked": row.rank}
        if row.refusal:
            yield own | {"refusal": row.refusal}
        for design, outcome in row.designs.items():
            for seed, cllr in enumerate(outcome.cllr_by_seed):
                run: _Row = {"design": design, "seed": seed, "cllr": cllr}
                yield own | run | {"development_cllr": outcome.development_cllr}


def _sessions(findings: SessionsFindings) -> Iterator[_Row]:
    for outcome in findings.outcomes:
        for test, evaluation in (("between", outcome.between), ("within", outcome.within)):
            metrics = {name: getattr(evaluation.metrics, name) for name in _METRICS}
            yield {"system": outcome.system, "test": test, **metrics}


def _curves(findings: SufficiencyFindings) -> Iterator[_Row]:
    for curve in findings.curves:
        for point in curve.points:
            own: _Row = {"curve": curve.resource, "size": point.size, "unit": curve.unit}
            if point.refusal:
                yield own | {"refusal": point.refusal}
            for draw, costs in enumerate(point.runs):
                for seed, cllr in enumerate(costs):
                    yield own | {"draw": draw, "seed": seed, "cllr": cllr}
