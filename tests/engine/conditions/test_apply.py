import numpy as np
import pytest

from voicecase.engine.audio.quality import measure_quality
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions import noise
from voicecase.engine.conditions.apply import apply_condition
from voicecase.engine.conditions.chain import (
    BandpassStep,
    Condition,
    DurationStep,
    LevelStep,
    NoiseStep,
    ResampleStep,
    ResponseStep,
    Sound,
)
from voicecase.engine.conditions.presets import PRESETS
from voicecase.engine.conditions.resemblance import long_term_spectrum, shortfalls
from voicecase.engine.errors import Refusal

FILE = Sound(sha256="0" * 64, name="file.wav")


def through(waveform, *steps, sound=None, seed=0):
    chain = Condition(name="test", steps=steps)
    return apply_condition(waveform, chain, lambda _, rate_hz: sound.resampled(rate_hz), seed)


def white(duration_s=10, rate_hz=8000):
    samples = np.random.default_rng(0).standard_normal(duration_s * rate_hz, dtype=np.float32)
    return Waveform(samples / 10, rate_hz)


@pytest.mark.parametrize("name", PRESETS)
def test_presets_give_their_level_and_snr_on_the_same_timeline(clean_speech, name):
    for seed, speech in enumerate(clean_speech[:3]):
        result = through(speech, *PRESETS[name].steps, seed=seed)
        quality = measure_quality(result)
        assert result.duration_s == speech.duration_s
        assert (quality.level_dbfs, quality.snr_db) == pytest.approx((-26, 15), abs=1)
        assert not shortfalls(PRESETS[name], quality)


@pytest.mark.parametrize("source", ["files", "white", "pink", "ventilation"])
@pytest.mark.parametrize(("level_dbfs", "snr_db"), [(-40, 9), (-20, 14)])
def test_the_result_measures_as_asked(clean_speech, babble, source, level_dbfs, snr_db):
    step = NoiseStep(snr_db=snr_db, source=source, files=[FILE] * (source == "files"))
    for speech in clean_speech:
        result = through(speech, LevelStep(level_dbfs=level_dbfs), step, sound=babble)
        quality = measure_quality(result)
        assert (quality.level_dbfs, quality.snr_db) == pytest.approx((level_dbfs, snr_db), abs=1)


def test_noise_before_a_filter_still_measures_as_asked(clean_speech):
    steps = NoiseStep(snr_db=14, source="white"), BandpassStep(high_hz=1500)
    assert measure_quality(through(clean_speech[1], *steps)).snr_db == pytest.approx(14, abs=1)


@pytest.mark.parametrize("ratio_db", [-5, 12, 40])
def test_added_noise_lies_that_far_below_the_speech(clean_speech, babble, ratio_db):
    quiet = through(clean_speech[1], LevelStep(level_dbfs=-35))
    result = through(quiet, NoiseStep(snr_db=ratio_db, basis="added", files=[FILE]), sound=babble)
    added_dbfs = 10 * np.log10(np.var(result.samples - quiet.samples))
    assert added_dbfs == pytest.approx(-35 - ratio_db, abs=0.2)


@pytest.mark.parametrize(("snr_db", "cause"), [(40, "own noise"), (-5, "no amount")])
def test_an_snr_out_of_reach_is_reported(clean_speech, babble, snr_db, cause):
    steps = [NoiseStep(snr_db=snr_db, files=[FILE])]
    noisy = through(clean_speech[1], NoiseStep(snr_db=30, source="pink"))
    quality = measure_quality(through(noisy, *steps, sound=babble))
    assert cause in shortfalls(Condition(name="test", steps=steps), quality)[0]


def test_spreads_fill_their_range_and_the_seed_decides(clean_speech):
    steps = LevelStep(level_dbfs=-30, spread_db=6), NoiseStep(snr_db=14, spread_db=4, source="pink")
    speech = clean_speech[1].resampled(8000)
    results = [through(speech, *steps, seed=seed) for seed in range(30)]
    figures = np.array([(q.level_dbfs, q.snr_db) for q in map(measure_quality, results)])
    assert figures.min(axis=0) == pytest.approx([-36, 10], abs=1.5)
    assert figures.max(axis=0) == pytest.approx([-24, 18], abs=1.5)
    assert abs(np.corrcoef(figures.T)[0, 1]) < 0.5
    assert np.array_equal(through(speech, *steps, seed=3).samples, results[3].samples)


def test_band_edges_are_3_db_down():
    everything = np.ones(3000, bool)
    source = white(30)
    hz, before = long_term_spectrum(source, everything)
    _, after = long_term_spectrum(
        through(source, BandpassStep(low_hz=300, high_hz=3400)), everything
    )
    assert before.mean() == pytest.approx(-20 - 10 * np.log10(4000), abs=0.2)
    assert np.interp([300, 1000, 3400], hz, after - before) == pytest.approx([-3, 0, -3], abs=0.5)
    assert np.interp(100, hz, after - before) < -30


def test_a_band_above_the_audio_is_refused():
    with pytest.raises(Refusal, match="under 4000 Hz"):
        through(white(), BandpassStep(low_hz=5000))


def test_a_response_loses_its_leading_delay():
    taps = np.zeros(2000, np.float32)
    taps[[500, 900]] = 0.1, 0.05
    dry = white()
    wet = through(dry, ResponseStep(files=[FILE]), sound=Waveform(taps, 8000))
    expected = dry.samples + 0.5 * np.pad(dry.samples, (400, 0))[:-400]
    assert np.corrcoef(wet.samples, expected)[0, 1] > 0.9999


def test_duration_keeps_the_start(clean_speech):
    speech = clean_speech[1]
    cut = through(speech, DurationStep(duration_s=5))
    assert np.array_equal(cut.samples, speech.samples[: len(cut.samples)])
    assert detect_speech(speech)[: round(cut.duration_s * 100)].sum() == 500
    assert through(speech, DurationStep(duration_s=5, of="audio")).duration_s == 5
    assert through(speech, DurationStep(duration_s=500)).duration_s == speech.duration_s


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("count", [0, 2, 100, 16_000])
def test_silence_and_scraps_pass_without_becoming_loud(name, count):
    result = through(Waveform(np.zeros(count, np.float32), 16_000), *PRESETS[name].steps)
    assert np.isfinite(result.samples).all()
    assert np.abs(result.samples).max(initial=0) < 0.001


def test_joined_and_looped_noise_keeps_an_even_power():
    pieces = noise.joined([*white().samples.reshape(-1, 400), np.zeros(900, np.float32)], 8000)
    loop = noise.looped(pieces, white(20), np.random.default_rng(0))
    assert loop.duration_s == 20
    assert loop.samples.reshape(-1, 800).std(axis=1) == pytest.approx(0.1, rel=0.12)


def test_resampling_sets_the_rate():
    assert through(white(), ResampleStep(sample_rate_hz=11_025)).sample_rate_hz == 11_025
