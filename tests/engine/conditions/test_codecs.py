import numpy as np
import pytest
from pydantic import ValidationError
from scipy import signal

from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions.chain import CodecStep
from voicecase.engine.conditions.codec_table import CODECS
from voicecase.engine.conditions.codecs import transcode

EXTREMES = [
    (name, rate_hz, kbps)
    for name, codec in CODECS.items()
    for rate_hz, offered in codec.modes.items()
    for kbps in sorted({min(offered), max(offered)})
]


def lag_and_likeness(before, after):
    """From the envelope of the correlation, which a codec's own filters do not shift."""
    band = signal.butter(4, [400, 3000], "bandpass", fs=after.sample_rate_hz, output="sos")
    a, b = (signal.sosfiltfilt(band, each.samples) for each in (after, before))
    envelope = np.abs(signal.hilbert(signal.correlate(a, b)))
    lag_s = (envelope.argmax() - len(b) + 1) / after.sample_rate_hz
    return lag_s, envelope.max() / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize(("name", "rate_hz", "kbps"), EXTREMES)
def test_every_mode_keeps_the_timeline_and_changes_the_samples(clean_speech, name, rate_hz, kbps):
    before = clean_speech[1].between(1, 3).resampled(rate_hz)
    after = transcode(before, CodecStep(codec=name, bit_rate_kbps=kbps))
    assert (after.sample_rate_hz, len(after.samples)) == (rate_hz, len(before.samples))
    lag_s, likeness = lag_and_likeness(before, after)
    assert abs(lag_s) <= 0.0003
    assert likeness > 0.3
    assert not np.allclose(after.samples, before.samples, atol=1e-5)


@pytest.mark.parametrize("name", [n for n, c in CODECS.items() if len(c.bit_rates_kbps) > 1])
def test_a_lower_bit_rate_does_more_harm(clean_speech, name):
    rates = CODECS[name].bit_rates_kbps
    likeness = []
    for kbps in (rates[0], rates[-1]):
        after = transcode(clean_speech[1].between(1, 4), CodecStep(codec=name, bit_rate_kbps=kbps))
        before = clean_speech[1].between(1, 4).resampled(after.sample_rate_hz)
        likeness.append(lag_and_likeness(before, after)[1])
    assert 1 - likeness[0] > 2 * (1 - likeness[1])


@pytest.mark.parametrize("name", CODECS)
def test_a_moment_of_overloaded_audio_survives(name):
    after = transcode(Waveform(np.full(80, 3, np.float32), 8000), CodecStep(codec=name))
    assert after.duration_s == pytest.approx(0.01)
    assert np.isfinite(after.samples).all()


def test_a_bit_rate_that_the_codec_lacks_is_refused_with_those_it_has():
    with pytest.raises(ValidationError, match="726 runs at 16, 24, 32, 40 kbit/s, not 20"):
        CodecStep(codec="g726", bit_rate_kbps=20)
