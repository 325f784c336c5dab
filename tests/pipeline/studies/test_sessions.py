from dataclasses import fields, replace

import numpy as np
import pytest

from tests.support.studies import study_of
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.pipeline.speech.utterances import utterances_of
from voicecase.pipeline.studies.halves import halved
from voicecase.pipeline.studies.run import conduct


def session(names):
    return np.array([name.split("-chat")[0] for name in names])


def test_within_session_testing_flatters_voices_that_change_between_sessions(examples):
    outcomes = examples.studied("sessions").result.findings.outcomes
    assert [each.system for each in outcomes] == ["gmm-ubm", "thesis", "fusion"]
    change = outcomes[0].differences["cllr"]
    assert change.interval[0] > 0
    assert change.value == pytest.approx(
        outcomes[0].between.metrics.cllr - outcomes[0].within.metrics.cllr
    )


def test_the_two_tests_differ_only_in_how_they_pair_a_speakers_halves(examples):
    trials = examples.studied("sessions").trials
    between, within = trials["gmm-ubm-between-sessions"], trials["gmm-ubm-within-sessions"]
    same = between.same
    assert same.sum() == 2 * 12 and (~same).sum() == 2 * 12 * 11
    assert (session(within.questioned) == session(within.known))[same].all()
    assert (session(between.questioned) != session(between.known)).all()
    assert list(between.questioned) == list(within.questioned)
    assert sorted(between.known[same]) == sorted(within.known[same])
    assert np.array_equal(between.log10_lr[~same], within.log10_lr[~same])
    line = np.polyfit(between.score, between.log10_lr, 1)
    assert np.polyval(line, within.score) == pytest.approx(within.log10_lr)


def test_the_test_speakers_do_not_calibrate(examples):
    seconds = {"questioned": 2.5, "known": 2.5}
    study = study_of("sessions", examples.train, examples.test, seconds=seconds)
    name = "gmm-ubm-between-sessions"
    fewer = conduct(replace(study, test=study.test[4:]), examples.workspace).trials[name]
    whole = conduct(study, examples.workspace).trials[name]
    kept = np.isin(whole.questioned, fewer.questioned) & np.isin(whole.known, fewer.known)
    assert fewer.log10_lr == pytest.approx(whole.log10_lr[kept], abs=1e-4)


def test_the_study_gives_nothing_that_a_case_could_use(examples):
    studied = examples.studied("sessions")
    assert [each.name for each in fields(studied)] == ["result", "trials"]
    assert '"weights"' not in studied.result.model_dump_json()


def test_halves_of_marked_speech_never_overlap_even_across_two_files(examples):
    marked = replace(examples.test[0], regions=(Segment(0, 1), Segment(3, 8)))
    longer, shorter = replace(marked, side="questioned"), replace(marked, regions=(Segment(0, 4),))

    def halves(*recordings):
        utterances = halved(
            utterances_of(recordings, {}, for_training=False), examples.workspace.cache, Run()
        )
        return {
            utterance.side: [region[:2] for region in utterance.recording.regions]
            for utterance in utterances
        }

    assert halves(marked) == {"questioned": [(0, 1), (3, 5)], "known": [(5, 8)]}
    assert halves(examples.test[0]) == {"questioned": [(0, 4)], "known": [(4, 8)]}
    both = halves(longer, replace(shorter, side="known"))
    assert both == {"questioned": [(0, 1)], "known": [(2, 4)]}


def test_a_speaker_with_a_half_too_short_is_listed_and_left_out_of_both_tests(examples):
    study = examples.study("sessions")
    test = [replace(study.test[0], regions=(Segment(0, 2),)), *study.test[1:]]
    result = conduct(replace(study, test=test), examples.workspace).result
    assert result.counts.test_speakers == 11
    listed = {each.name.split(" (")[0] for each in result.exclusions}
    assert {study.test[0].name, study.test[1].name} <= listed


def test_a_copy_that_poses_as_a_second_session_is_refused(examples):
    study = examples.study("sessions")
    copy = replace(study.test[0], session="2", name="copy.wav")
    with pytest.raises(Refusal, match="as two sessions"):
        conduct(replace(study, test=[study.test[0], copy, *study.test[2:]]), examples.workspace)
