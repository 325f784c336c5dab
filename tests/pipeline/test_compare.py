import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from tests.support.corpus import written
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.pipeline.compare import compare, compare_all
from voicecase.pipeline.speech import utterances
from voicecase.pipeline.validate import validate
from voicecase.pipeline.validation.archive import build_system, load_system, parse_system
from voicecase.pipeline.validation.lookalikes import lookalikes
from voicecase.pipeline.workspace import Workspace


@pytest.fixture(scope="module")
def system(corpus):
    amounts = {"questioned": {"ivector": 12}, "known": {"ivector": 12}}
    validated = validate(replace(corpus.design, amounts=amounts), corpus.workspace)
    return parse_system(validated.system.archive)


def lr(system, questioned, known):
    return compare(system, [questioned], [known], Workspace())


def samples_of(recording):
    return soundfile.read(recording.path)[0]


def with_description(system, **changes):
    return replace(system, description=system.description.model_copy(update=changes))


def test_one_speaker_is_above_one_and_two_are_below(corpus, system):
    one, again, other, _ = corpus.outsiders
    result = lr(system, one, again)
    assert result.log10_lr > 0 > lr(system, one, other).log10_lr
    assert [each.sha256 for each in result.exhibits] == [one.sha256, again.sha256]


def test_all_of_a_long_exhibit_counts_in_pieces(corpus, system, tmp_path):
    one, again, other, _ = corpus.outsiders
    result = lr(system, one, again)
    [amount] = result.exhibits[0].amounts
    assert amount.used == amount.available > 12
    assert "scored in 2 pieces of 12.0 s of speech" in result.notes[0]
    first, second = (each for each in result.pieces if each.side == "questioned")
    assert first.start_s == 0 < second.start_s < first.end_s < second.end_s > 19
    assert (first.log10_lr + second.log10_lr) / 2 == pytest.approx(result.log10_lr_unbounded)

    joined = np.concatenate([samples_of(one), samples_of(other), samples_of(other)[::-1][:800]])
    mixed = written(tmp_path / "both.wav", joined)
    with pytest.raises(Refusal, match=r"both.wav may hold a second voice, for about \d+ s: at 0:"):
        lr(system, mixed, again)
    both = lr(system, replace(mixed, one_voice="It is a test."), again)
    ratios = [each.log10_lr for each in both.pieces if each.side == "questioned"]
    assert ratios[0] > 0 > ratios[-1]
    assert both.log10_lr_unbounded < result.log10_lr_unbounded


def test_speech_past_the_limit_is_listed(corpus, system, monkeypatch):
    monkeypatch.setattr(utterances, "MAX_MARKED_S", 17)
    monkeypatch.setattr(utterances.Utterance.read, "__defaults__", (17,))
    one, again, *_ = corpus.outsiders
    result = lr(system, one, replace(again, regions=(Segment(0, 16.5),)))
    assert [note for note in result.notes if "first hour" in note] == [
        f"{one.name}: {utterances.PAST_LIMIT}"
    ]


def test_a_table_of_pairs_equals_each_pair_alone(corpus, system, tmp_path):
    one, again, other, _ = corpus.outsiders
    silent = written(tmp_path / "silent.wav", np.zeros(160_000))
    table = compare_all(system, [[one], [silent], [other]], [[again], [one]], Workspace())
    refused = [[isinstance(cell, Refusal) for cell in row] for row in table]
    assert refused == [[False, True], [True, True], [False, False]]
    assert table[2][0].log10_lr_unbounded == pytest.approx(
        lr(system, other, again).log10_lr_unbounded, abs=1e-6
    )


def test_the_cap_holds_and_the_uncapped_value_stands_beside_it(corpus, system):
    result = lr(with_description(system, bounds=(-0.01, 0.01)), *corpus.outsiders[:2])
    assert result.log10_lr == 0.01 < result.log10_lr_unbounded
    assert "capped" in result.notes[-1]


def test_a_validation_with_cllr_of_one_gives_no_lr(corpus, system):
    with pytest.raises(Refusal, match="never support an LR"):
        lr(with_description(system, verdict="unusable", cllr=1.02), *corpus.outsiders[:2])


def test_too_little_speech_is_refused(corpus, system):
    short = replace(corpus.outsiders[0], regions=(Segment(0, 9),))
    with pytest.raises(Refusal, match=r"s of speech; this validation is for 12 .* 80%"):
        lr(system, short, corpus.outsiders[1])


def test_only_the_marked_speaker_counts(corpus, system, tmp_path):
    one, again, other, _ = corpus.outsiders
    both = written(tmp_path / "both.wav", np.concatenate([samples_of(other), samples_of(one)]))
    marked = lr(system, replace(both, regions=(Segment(20, 40),)), again)
    assert marked.log10_lr_unbounded == pytest.approx(
        lr(system, one, again).log10_lr_unbounded, abs=0.15
    )


def test_the_same_audio_on_both_sides_is_refused(corpus, system, tmp_path):
    one = corpus.outsiders[0]
    for twin in (one, written(tmp_path / "copy.mp3", samples_of(one)[8000:] / 2)):
        with pytest.raises(Refusal, match="the same recording"):
            lr(system, one, twin)


def test_two_parts_of_one_recording_are_refused_whatever_their_files(corpus, system, tmp_path):
    samples = np.concatenate([samples_of(each) for each in corpus.outsiders[:2]])
    first = replace(written(tmp_path / "a.wav", samples), regions=(Segment(0, 19),))
    second = replace(written(tmp_path / "b.mp3", samples), regions=(Segment(21, 39),))
    with pytest.raises(Refusal, match="the same recording"):
        lr(system, first, second)


def test_a_training_recording_is_refused(corpus, system):
    with pytest.raises(Refusal, match="one of the population's recordings"):
        lr(system, corpus.design.train[0], corpus.design.train[1])


@pytest.mark.parametrize("role", ["train", "test"])
def test_a_re_encoded_population_recording_is_refused(corpus, system, tmp_path, role):
    copy = written(tmp_path / "copy.mp3", samples_of(getattr(corpus.design, role)[2])[40_000:] / 2)
    with pytest.raises(Refusal, match="or a copy of one"):
        lr(system, copy, corpus.outsiders[0])


def test_test_recordings_get_their_own_trials_cross_validated_lr(corpus):
    trials, (first, second, *_) = corpus.validated.trials, corpus.design.test
    amounts = {"questioned": {"ivector": 12}, "known": {"ivector": 12}}
    validated = validate(replace(corpus.design, amounts=amounts), corpus.workspace)
    [expected] = validated.trials.log10_lr[
        (trials.questioned == first.name) & (trials.known == second.name)
    ]
    models = replace(validated.system.models, all_pieces=False)
    as_tested = lr(replace(validated.system, models=models), first, second)
    assert as_tested.log10_lr_unbounded == pytest.approx(expected, abs=1e-3)


def music():
    generator, time_s, notes = np.random.default_rng(0), np.arange(6400) / 16000, []
    for step in generator.integers(0, 24, 70):
        partials = sum(
            np.sin(2 * np.pi * 130 * 2 ** (step / 12) * n * time_s) / n for n in range(1, 14)
        )
        notes.append(partials * np.exp(-6 * time_s) / 5)
    return np.concatenate(notes) + generator.standard_normal(70 * 6400) / 1000


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        ("silence", "0 s of speech"),
        ("tone", "0 s of speech"),
        ("beeps", "unlike every questioned"),
        ("music", "unlike every questioned"),
        ("telephone", "its bandwidth is"),
        ("noisy", "unlike every questioned"),
    ],
)
def test_an_exhibit_unlike_the_validation_is_refused(corpus, system, tmp_path, kind, reason):
    voice, ticks = samples_of(corpus.outsiders[0]), np.arange(16000 * 40)
    noise = np.random.default_rng(0).standard_normal(len(ticks))
    samples = {
        "silence": lambda: 0.0 * ticks,
        "tone": lambda: np.sin(ticks / 4) / 2,
        "beeps": lambda: np.sin(ticks / 4) * (ticks % 16000 < 11000) / 2 + noise / 300,
        "music": music,
        "telephone": lambda: soxr.resample(soxr.resample(voice, 16000, 8000), 8000, 16000),
        "noisy": lambda: np.tile(voice, 2) + noise * voice.std() / 2,
    }[kind]()
    with pytest.raises(Refusal, match=reason):
        lr(system, written(tmp_path / "odd.wav", samples), corpus.outsiders[1])


def test_the_case_must_combine_as_many_recordings_as_the_validation(corpus, system):
    with pytest.raises(Refusal, match="mirrors the case"):
        compare(system, corpus.outsiders[:1], corpus.outsiders[1:3], Workspace())


def test_recordings_of_one_day_are_not_combined(corpus, system):
    dated = [replace(each, attributes={"date": "2026-03-01"}) for each in corpus.outsiders]
    with pytest.raises(Refusal, match="both from 2026-03-01"):
        compare(system, dated[:1], dated[1:3], Workspace())


def test_differences_from_the_validation_data_are_stated(corpus, system):
    one, again, *_ = corpus.outsiders
    result = lr(system, replace(one, attributes={"style": "shouted"}), again)
    assert "style is shouted; the validation recordings' is read" in result.differences[0]
    assert result.differences[1].endswith("language, the time between recordings.")


def test_a_suspect_hidden_in_the_population_is_found(corpus):
    one, again, *_ = corpus.outsiders
    design = replace(corpus.design, test=[*corpus.design.test, again])
    system = validate(design, corpus.workspace).system
    assert lookalikes(system, design, [one], corpus.workspace)[0].name == again.name


def test_the_archive_names_nobody(corpus, system):
    with zipfile.ZipFile(io.BytesIO(system.archive)) as archive:
        contents = b"".join(map(archive.read, archive.namelist()))
    assert not any(each.path.stem.encode() in contents for each in corpus.design.test)


def test_an_archive_whose_calibration_falls_gives_no_lr(corpus):
    system = corpus.validated.system
    falling = system.description.calibration.model_copy(
        update={"weights": (-1.0,), "spreads": None}
    )
    with pytest.raises(Refusal, match="falls as voices grow alike"):
        lr(with_description(system, calibration=falling), *corpus.outsiders[:2])


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        (lambda v: {"bounds": (v.bounds[0], 3.0)}, "bounds"),
        (lambda v: {"cllr": v.cllr / 2}, "Cllr"),
        (lambda v: {"margin": -1.0}, "margin"),
        (
            lambda v: {"calibration": v.calibration.model_copy(update={"offset": 5.0})},
            "calibration",
        ),
    ],
)
def test_an_edited_archive_is_refused(system, tmp_path, changes, named):
    (path := tmp_path / "system.zip").write_bytes(system.archive)
    assert load_system(path).description == system.description
    edited = system.description.model_copy(update=changes(system.description))
    path.write_bytes(build_system(edited, system.models, {}).archive)
    with pytest.raises(Refusal, match=f"has been altered: .* its {named}"):
        load_system(path)
