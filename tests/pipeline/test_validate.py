import shutil
from dataclasses import replace

import numpy as np
import pytest
import soundfile

from tests.support.corpus import written
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.registry import make_system
from voicecase.formats.files import file_sha256
from voicecase.pipeline.checks.acceptance import require_acceptable, verdict_of
from voicecase.pipeline.compare import compare
from voicecase.pipeline.validate import validate
from voicecase.pipeline.validation.archive import parse_system
from voicecase.pipeline.validation.preview import preview
from voicecase.pipeline.validation.scoring import prepare
from voicecase.pipeline.validation.split import split_speakers
from voicecase.pipeline.workspace import Workspace

SMALL = {"gaussians": 16, "rank": 20, "lda_dimensions": 10}


def changed(corpus, **changes):
    return validate(replace(corpus.design, **changes), corpus.workspace)


def scores_by_pair(trials):
    return dict(zip(zip(trials.questioned, trials.known, strict=True), trials.score, strict=True))


def test_real_speech_validates_and_every_pair_is_accounted_for(corpus):
    result, trials = corpus.validated.result, corpus.validated.trials
    assert result.evaluation.metrics.cllr < 0.6
    assert (result.counts.same_trials, result.counts.different_trials) == (24, 24 * 22)
    assert not (trials.questioned == trials.known).any()
    assert [(e.name, "session" in e.reason) for e in result.exclusions] == [("24 pairs", True)]
    assert result.counts == preview(corpus.design).counts
    assert "fewer than 30" in result.warnings[0]
    assert {each.sha256 for each in result.inputs} >= {r.sha256 for r in corpus.design.train}


def test_order_threads_seed_and_shares_of_work_change_nothing(corpus):
    design = replace(
        corpus.design, train=corpus.design.train[::-1], test=corpus.design.test[::-1], seed=7
    )
    workspace = Workspace(threads=3)
    prepare(design, workspace, 1, 3)
    again = validate(design, workspace)
    assert np.array_equal(again.trials.log10_lr, corpus.validated.trials.log10_lr)


def test_a_score_does_not_depend_on_the_other_test_recordings(corpus):
    fewer = validate(replace(corpus.design, test=corpus.design.test[4:]), Workspace())
    everyone = scores_by_pair(corpus.validated.trials)
    for pair, score in scores_by_pair(fewer.trials).items():
        assert score == pytest.approx(everyone[pair], abs=1e-3)


def test_another_back_end_measures_and_trains_nothing_again(corpus, monkeypatch):
    # The few recordings that may hold a second voice are put to each new system.
    monkeypatch.setattr("voicecase.pipeline.validation.voices._POPULATION_WORTH_SCORING", np.inf)
    stages = set()
    workspace = replace(corpus.workspace, progress=lambda stage, *_: stages.add(stage))
    moved = [replace(r, path=r.path.with_name("gone")) for r in corpus.design.train]
    system = make_system("ivector", {"back_end": {"within_prior": 9}})
    other = validate(replace(corpus.design, train=moved, systems=[system]), workspace)
    assert not any(stage.startswith(("Training", "Aligning")) for stage in stages)
    assert not np.allclose(other.trials.score, corpus.validated.trials.score)


def test_a_cache_that_is_damaged_or_emptied_midway_changes_nothing(corpus, tmp_path):
    def sabotage(stage, done, total):
        if (stage, done) == ("Measuring training speech", total):
            for path in list(tmp_path.glob("recordings/*/*"))[::3]:
                path.write_bytes(path.read_bytes()[:-9])
        elif (stage, done) == ("Aligning training speech", 5):
            shutil.rmtree(tmp_path / "recordings", ignore_errors=True)

    again = validate(corpus.design, Workspace(tmp_path, progress=sabotage))
    assert np.array_equal(again.trials.log10_lr, corpus.validated.trials.log10_lr)


def test_matching_pairs_only_those_who_agree(corpus):
    trials = changed(corpus, match=["sex"]).trials
    sex = {r.name: r.attributes["sex"] for r in corpus.design.test}
    assert all(sex[questioned] == sex[known] for questioned, known in scores_by_pair(trials))
    with pytest.raises(Refusal, match=r"no attribute 'age'.*sex, style"):
        changed(corpus, match=["age"])


def test_a_speaker_in_both_sets_is_refused(corpus):
    leaked = replace(corpus.outsiders[0], speaker=corpus.design.test[0].speaker)
    with pytest.raises(Refusal, match=f"both the training set and the test set: {leaked.speaker}"):
        changed(corpus, train=[*corpus.design.train, leaked])


def test_the_same_audio_cannot_pose_as_another_speaker_or_session(corpus, tmp_path):
    first = corpus.design.test[0]
    samples, _ = soundfile.read(first.path)
    twin = written(tmp_path / "twin.flac", samples, like=replace(first, speaker="other"))
    with pytest.raises(Refusal, match="under two speakers"):
        changed(corpus, train=[*corpus.design.train, twin])
    trimmed = written(
        tmp_path / "trimmed.ogg", samples[20_000:] / 2, like=replace(first, session="new")
    )
    with pytest.raises(Refusal, match="copies of the same audio, but are listed as two sessions"):
        changed(corpus, test=[*corpus.design.test, trimmed])
    with pytest.raises(Refusal, match="copies of the same audio, but are listed under two"):
        changed(corpus, train=[*corpus.design.train, replace(trimmed, speaker="other")])


def test_too_few_speakers_with_two_sessions_are_refused(corpus):
    with pytest.raises(Refusal, match=r"9 test speakers .* at least 10"):
        changed(corpus, test=corpus.design.test[:19])
    with pytest.raises(Refusal, match=r"0 test speakers .* 2 different sessions"):
        changed(corpus, test=[replace(r, session="1") for r in corpus.design.test])


def test_silence_and_repeated_rows_are_listed(corpus, tmp_path):
    first = corpus.design.test[0]
    silent = written(tmp_path / "silent.wav", np.zeros(80_000), like=replace(first, session="9"))
    result = changed(corpus, test=[*corpus.design.test, silent, replace(first, name="zz")]).result
    reasons = {each.name: each.reason for each in result.exclusions}
    assert "0.0 s of speech" in reasons["silent.wav"] and "repeats the audio" in reasons["zz"]
    assert result.evaluation == corpus.validated.result.evaluation


def test_test_speech_is_cut_to_what_is_asked_or_can_be_supplied(corpus):
    result = changed(
        corpus, amounts={"questioned": {"ivector": 6}, "known": {"ivector": 500}}
    ).result
    supplied = corpus.validated.result.systems[0].amounts["known"]
    assert result.systems[0].amounts == {"questioned": 6, "known": pytest.approx(supplied, abs=0.1)}
    assert any("of the 500 asked for" in warning for warning in result.warnings)


def test_the_thesis_system_depends_on_its_seed_and_refuses_sizes_beyond_the_data(corpus):
    runs = [changed(corpus, systems=[make_system("thesis", SMALL)], seed=seed) for seed in (0, 1)]
    assert all(run.result.evaluation.metrics.eer < 0.35 for run in runs)
    assert not np.allclose(runs[0].trials.score, runs[1].trials.score)
    with pytest.raises(Refusal, match="rank of 200 needs more than 200 training recordings"):
        changed(corpus, systems=[make_system("thesis")])


def test_a_fusion_with_the_neural_system_travels_whole_in_its_archive(corpus, shared):
    network = shared / "models/campplus.onnx"
    neural = make_system("neural", {"model_sha256": file_sha256(network)})
    with pytest.raises(Refusal, match="needs a model"):
        changed(corpus, systems=[neural])
    short = {side: {"neural": 4} for side in ("questioned", "known")}
    fused = changed(
        corpus,
        train=corpus.design.train[:20],
        systems=[*corpus.design.systems, neural],
        assets={neural.model_sha256: network},
        amounts=short,
    )
    assert fused.result.systems[1].cllr < 0.5
    assert neural.model_sha256 in fused.result.systems[1].choices.values()
    system, (other, _, one, again) = parse_system(fused.system.archive), corpus.outsiders
    same, different = (compare(system, [one], [k], Workspace()).log10_lr for k in (again, other))
    assert same > 0 > different


def test_acceptance(corpus):
    result = corpus.validated.result

    def judged(cllr, upper):
        update = {"cllr": cllr, "intervals": {"cllr": (0.1, upper)}}
        metrics = result.evaluation.metrics.model_copy(update=update)
        return result.model_copy(update={"verdict": verdict_of(metrics, result.calibration)})

    require_acceptable(judged(0.5, 0.99), None)
    require_acceptable(judged(0.5, 1.0), "The interval is wide only because of one speaker.")
    with pytest.raises(Refusal, match="Write a reason"):
        require_acceptable(judged(0.5, 1.0), "  ")
    with pytest.raises(Refusal, match="never"):
        require_acceptable(judged(1.0, 1.2), "Any reason at all.")


def test_a_falling_calibration_is_never_accepted_whatever_verdict_was_stored(corpus):
    result = corpus.validated.result
    falling = result.calibration.model_copy(update={"weights": (-1.0,), "spreads": None})
    assert verdict_of(result.evaluation.metrics, falling) == "unusable"
    with pytest.raises(Refusal, match="falls as voices grow alike"):
        require_acceptable(result.model_copy(update={"calibration": falling}), "Any reason.")


def test_the_plan_and_the_metrics_count_the_same_distinct_pairs(corpus):
    result = corpus.validated.result
    assert result.counts.distinct == result.evaluation.metrics.distinct
    assert (result.counts.distinct.same_recordings, result.counts.same_trials) == (12, 24)


def test_the_split_is_by_speaker_and_ignores_order(corpus):
    recordings = [*corpus.design.train, *corpus.design.test[1:]]
    train, test = split_speakers(recordings)
    assert len({r.speaker for r in test}) == 21 == len(test) / 2
    assert not {r.speaker for r in train} & {r.speaker for r in test}
    assert split_speakers(recordings[::-1])[1] == test[::-1]
