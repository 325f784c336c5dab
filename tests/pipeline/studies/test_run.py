from dataclasses import replace

import pytest

from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.studies import run, trainings
from voicecase.pipeline.workspace import Workspace


def forbidden(*arguments):
    raise AssertionError("this work was done before")


def test_shares_leave_nothing_to_do_and_give_the_same_result(examples, tmp_path, monkeypatch):
    expected, study = examples.studied("enough-data").result, examples.study("enough-data")
    study = replace(study, train=study.train[::-1], test=study.test[::-1])
    for part in range(3):
        run.prepare(study, Workspace(tmp_path, threads=1), part, 3)
    with monkeypatch.context() as patch:
        patch.setattr(Utterance, "speech", forbidden)
        parts = run.check(study, Workspace(tmp_path))
    assert parts == 3
    for part in reversed(range(parts)):
        run.run_trainings(study, Workspace(tmp_path, threads=1), part, parts)
    monkeypatch.setattr(trainings, "train", forbidden)
    assert run.conduct(study, Workspace(tmp_path)).result == expected


def test_withdrawing_a_test_recording_erases_the_stored_scores(examples, tmp_path, monkeypatch):
    study, workspace = examples.study("sessions"), Workspace(tmp_path)
    run.run_trainings(study, workspace, 1, 2)
    monkeypatch.setattr(trainings, "train", forbidden)
    run.run_trainings(study, workspace, 1, 2)
    workspace.cache.forget({study.test[0].sha256})
    with pytest.raises(AssertionError, match="done before"):
        run.run_trainings(study, workspace, 1, 2)


@pytest.mark.parametrize("kind", ["mismatch", "sessions", "enough-data"])
def test_the_preview_counts_what_the_study_then_does(examples, kind):
    result = examples.studied(kind).result
    assert run.preview(examples.study(kind)).counts == result.counts
    roles = {(each.speaker, each.role) for each in result.inputs}
    assert len(roles) == len(dict(roles)) == 36
