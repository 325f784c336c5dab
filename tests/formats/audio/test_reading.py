import io
import struct

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from voicecase.engine.audio.segments import Segment, merged
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import decoder_pool, info, probe, read_audio, write_wav
from voicecase.formats.audio.writing import wav_header

NOISE = np.random.default_rng(0).uniform(-0.9, 0.9, (8000, 2)).astype(np.float32)


def saved(path, samples, subtype="PCM_16", container="WAV", rate=8000):
    soundfile.write(path, samples, rate, subtype, format=container)
    return path


@pytest.mark.parametrize("container", ["WAV", "WAVEX"])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"])
def test_plain_pcm_needs_no_decoder_and_agrees_with_libsndfile(
    tmp_path, monkeypatch, container, subtype
):
    monkeypatch.delattr(decoder_pool.Decoder, "start")
    path = saved(tmp_path / "a.wav", NOISE, subtype, container)
    expected = soundfile.read(path, dtype="float32")[0][:, 1]
    assert np.allclose(read_audio(path, channel=2).samples, expected, atol=1e-7)


def test_what_is_written_is_read_back(tmp_path):
    write_wav(tmp_path / "a.wav", Waveform(np.float32([0, 0.5, -1, 2]), 11025))
    samples, rate = soundfile.read(tmp_path / "a.wav", dtype="int16")
    assert (samples.tolist(), rate) == ([0, 16384, -32768, 32767], 11025)


@pytest.mark.parametrize("subtype", ["PCM_16", "ALAW"])
def test_audio_beyond_an_outdated_header_is_read(tmp_path, subtype):
    data = bytearray(saved(tmp_path / "a.wav", NOISE[:, 0], subtype).read_bytes())
    struct.pack_into("<I", data, data.index(b"data") + 4, 2000)
    (tmp_path / "a.wav").write_bytes(data)
    found = probe(tmp_path / "a.wav")
    assert found.duration_s == 1
    assert "All of it was read" in found.warnings[0]


def test_a_chunk_after_the_samples_is_not_audio(tmp_path):
    path = saved(tmp_path / "a.wav", NOISE[:, 0])
    path.write_bytes(path.read_bytes() + b"LIST" + struct.pack("<I", 4000) + bytes(4000))
    assert (probe(path).duration_s, probe(path).warnings) == (1, ())


@pytest.fixture(scope="module")
def long_files(tmp_path_factory):
    """Longer than one block, once read directly and once decoded."""
    folder = tmp_path_factory.mktemp("long")
    samples = (np.arange(8 * 40 * 8000) % 30011).astype(np.int16).reshape(-1, 8)
    paths = [saved(folder / kind, samples, container=kind) for kind in ("WAV", "AIFF")]
    return samples[:, 2] / 32768, paths


@given(st.lists(st.tuples(st.integers(0, 4000), st.integers(0, 4000)), max_size=5))
def test_regions_are_joined_end_to_end(long_files, pairs):
    samples, paths = long_files
    regions = [Segment(min(pair) / 100, max(pair) / 100) for pair in pairs]
    parts = [samples[round(start * 8000) : round(end * 8000)] for start, end, _ in merged(regions)]
    for path in paths:
        joined = read_audio(path, channel=3, regions=regions).samples
        assert np.array_equal(joined, np.concatenate([[], *parts]))


def test_resampling_block_by_block_is_resampling_the_whole(long_files):
    path = long_files[1][0]
    whole = read_audio(path, channel=3).resampled(11025).samples
    assert np.allclose(read_audio(path, channel=3, sample_rate_hz=11025).samples, whole, atol=1e-5)


def test_rate_and_duration_can_be_bounded(long_files):
    samples, paths = long_files
    for path in paths:
        regions = [Segment(1, 2), Segment(3, 39)]
        start = read_audio(path, channel=3, regions=regions, max_duration_s=3, max_rate_hz=16000)
        assert np.array_equal(start.samples, np.r_[samples[8000:16000], samples[24000:40000]])
        whole = read_audio(path, channel=3, max_duration_s=600, max_rate_hz=4000)
        assert (whole.duration_s, whole.sample_rate_hz) == (40, 4000)


def test_a_marking_past_the_end_is_refused(long_files):
    for path in long_files[1]:
        with pytest.raises(Refusal, match=r"40\.0 s long, but its marking runs to 60\.0 s"):
            read_audio(path, channel=1, regions=[Segment(30, 60)])


def test_channels_that_differ_need_a_choice(tmp_path):
    path = saved(tmp_path / "a.wav", NOISE)
    with pytest.raises(Refusal, match=r"^The call has 2 channels that differ"):
        read_audio(path, name="The call")
    with pytest.raises(Refusal, match="no channel 3"):
        read_audio(path, channel=3)


@pytest.mark.parametrize(("gains", "used"), [((1, 1), 1), ((1, -1), 1), ((0, 1), 2), ((1, 0.5), 1)])
def test_copies_and_silence_need_no_choice(tmp_path, gains, used):
    path = saved(tmp_path / "a.wav", NOISE[:, :1] * gains)
    assert np.array_equal(read_audio(path).samples, read_audio(path, channel=used).samples)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"file,speaker\n" * 50, "not in an audio or video format"),
        (wav_header(0, 8000), "only a header"),
        (wav_header(4, 10) + bytes(8), "sample rate of 10 Hz"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(Refusal, match=rf"^a\.wav .*{cause}"):
        probe(tmp_path / "a.wav")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(Refusal, match="no such file"):
        probe(tmp_path / "a.wav")
    with pytest.raises(Refusal, match="is not a file"):
        probe(tmp_path)


def test_over_twelve_hours_is_refused_unread(tmp_path):
    frames = 13 * 3600 * 4000
    with (tmp_path / "a.wav").open("wb") as file:
        file.write(wav_header(frames, 4000))
        file.truncate(44 + 2 * frames)
    with pytest.raises(Refusal, match="longer than 12 hours"):
        probe(tmp_path / "a.wav")


def test_decoding_stops_at_the_limit_of_samples(long_files, monkeypatch):
    monkeypatch.setattr(info, "MAX_SAMPLES", 100_000)
    with pytest.raises(Refusal, match="too long for its 8 channels"):
        probe(long_files[1][1])


@given(st.dictionaries(st.integers(0, 43), st.integers(0, 255), max_size=4), st.integers(0, 500))
def test_any_wav_header_is_read_or_refused(tmp_path_factory, changes, length):
    content = io.BytesIO()
    write_wav(content, Waveform(NOISE[:200, 0], 8000))
    data = bytes(changes.get(index, byte) for index, byte in enumerate(content.getvalue()))
    (path := tmp_path_factory.getbasetemp() / "header.wav").write_bytes(data[: 500 - length])
    try:
        assert np.isfinite(read_audio(path, channel=1).samples).all()
    except Refusal as refusal:
        assert "crash" not in str(refusal)
