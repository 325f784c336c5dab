"""Containers that were joined, piped, tagged or edited. Each holds six seconds of speech."""

import io
import struct
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile

from tests.support.media import encode
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import probe, read_audio

ID3 = b"ID3\x03\0\0\0\0\x01\0" + bytes(128)
LOSSLESS = {
    "wav": "pcm_s16le",
    "aiff": "pcm_s16be",
    "au": "pcm_s16be",
    "caf": "pcm_s16le",
    "w64": "pcm_s16le",
    "flac": "flac",
    "matroska": "flac",
    "ipod": "alac",
}


@pytest.fixture(scope="module")
def folder(shared):
    return shared / "containers"


@pytest.fixture(scope="module")
def source(folder):
    return soundfile.read(folder / "source-6s.wav", dtype="float32")[0]


def snr_db(path, source):
    heard = read_audio(path).samples
    assert abs(len(heard) - len(source)) < 400
    error = heard[: len(source)] - source[: len(heard)]
    return 10 * np.log10((source**2).sum() / ((error**2).sum() + 1e-12))


@pytest.mark.parametrize(
    ("name", "least_db"),
    {
        "big-endian.wav": 90,
        "adpcm-32k.au": 30,
        "alac.caf": 90,
        "camera-clock-drift.mkv": 65,
        "gsm.aiff": 12,
        "id3-first.wav": 90,
        "piped.aiff": 90,
        "header-twice.wav": 90,
        "24-in-32.wav": 70,
    }.items(),
)
def test_the_samples_come_with_no_warning(folder, source, name, least_db):
    assert snr_db(folder / name, source) > least_db
    assert probe(folder / name).warnings == ()
    assert probe(folder / name).duration_s == pytest.approx(6, abs=0.001)


@pytest.mark.parametrize(
    ("name", "duration_s", "warning"),
    [
        ("float-16-bit-scale.wav", 6, "were scaled"),
        ("joined.wav", 3, "second recording follows"),
        ("browser-cut.webm", 3.8, "cut off at 3.8 s"),
        ("trimmed-by-edit-list.m4a", 10, "stores 20.0 s"),
        ("sound-starts-late.mp4", 20, "starts 3.0 s into"),
    ],
)
def test_the_examiner_is_told(folder, name, duration_s, warning):
    info = probe(folder / name)
    assert info.duration_s == pytest.approx(duration_s, abs=0.05)
    assert len(info.warnings) == 1 and warning in info.warnings[0]


@pytest.mark.parametrize(
    ("name", "cause"), [("ulaw-shorten.sph", "Shorten.*sph2pipe"), ("wechat-silk.amr", "SILK.*WAV")]
)
def test_a_refusal_names_the_format_and_a_way_out(folder, name, cause):
    with pytest.raises(Refusal, match=cause):
        probe(folder / name)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "PCM_32", "FLOAT", "ULAW", "IMA_ADPCM"])
def test_big_endian_wav(tmp_path, source, subtype):
    soundfile.write(tmp_path / "a", source, 8000, subtype, "BIG", "WAV")
    assert snr_db(tmp_path / "a", soundfile.read(tmp_path / "a")[0]) > 45


@pytest.mark.parametrize("subtype", ["G721_32", "G723_24", "G723_40"])
def test_adpcm_at_each_rate(tmp_path, source, subtype):
    soundfile.write(tmp_path / "a", source, 8000, subtype, format="AU")
    assert snr_db(tmp_path / "a", soundfile.read(tmp_path / "a")[0]) > 90


@pytest.mark.parametrize(
    ("container", "codec", "bits"),
    [("au", "g726le", 4), *(("wav", "g726", n) for n in range(2, 6))],
)
def test_adpcm_from_ffmpeg(tmp_path, source, container, codec, bits):
    encode(tmp_path / "a", source, 8000, container, codec, bit_rate=8000 * bits)
    assert snr_db(tmp_path / "a", source) > 5 * bits


@pytest.mark.parametrize("bits", [16, 24, 32])
def test_floats_on_the_scale_of_integers(tmp_path, source, bits):
    soundfile.write(tmp_path / "a", source * 2.0 ** (bits - 1), 8000, "FLOAT", format="WAV")
    assert snr_db(tmp_path / "a", source) > 90


@pytest.mark.parametrize(
    ("bits", "kind", "scale"), [(12, "<i2", 15), (20, "<i4", 31), (24, "<i4", 31), (24, "<i4", 23)]
)
def test_integers_that_do_not_fill_their_bytes(tmp_path, source, bits, kind, scale):
    data, width = (source * 2.0**scale + (scale == 23)).astype(kind).tobytes(), int(kind[-1])
    fields = struct.pack("<IHHIIHH", 16, 1, 1, 8000, 8000 * width, width, bits)
    header = b"RIFF\0\0\0\0WAVEfmt " + fields + b"data" + struct.pack("<I", len(data))
    (tmp_path / "a").write_bytes(header + data)
    assert snr_db(tmp_path / "a", source) > 90


@pytest.mark.parametrize("container", LOSSLESS)
def test_a_tag_in_front(tmp_path, source, container):
    path = encode(tmp_path / "a", source, 8000, container, LOSSLESS[container])
    path.write_bytes(ID3 + path.read_bytes())
    assert snr_db(path, source) > 80
    assert probe(path).warnings == ()


@pytest.mark.parametrize(("container", "codec"), [*LOSSLESS.items(), ("wav", "pcm_alaw")])
def test_joined_files_are_read_whole_or_say_so(tmp_path, source, container, codec):
    path = encode(tmp_path / "a", source, 8000, container, codec)
    path.write_bytes(2 * path.read_bytes())
    info = probe(path)
    assert info.duration_s > 11.9 or "second recording" in info.warnings[-1]
    assert info.duration_s > 11.9 or snr_db(path, source) > 30


class Pipe(io.RawIOBase):
    def __init__(self):
        self.data = b""

    def write(self, data):
        self.data += bytes(data)
        return len(data)

    def writable(self):
        return True


def piped(source, container, codec, clock=lambda number: 320 * number, options=None):
    with av.open(pipe := Pipe(), "w", format=container, options=options) as file:
        stream = file.add_stream(codec, rate=8000, layout="mono")
        for number, part in enumerate(np.rint(source * 32768).astype(np.int16).reshape(-1, 1, 320)):
            frame = av.AudioFrame.from_ndarray(part, "s16", "mono")
            frame.sample_rate, frame.pts, frame.time_base = 8000, clock(number), Fraction(1, 8000)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return pipe.data


@pytest.mark.parametrize("container", [each for each in LOSSLESS if each != "ipod"])
def test_a_file_that_was_written_to_a_pipe(tmp_path, source, container):
    (tmp_path / "a").write_bytes(piped(source, container, LOSSLESS[container]))
    assert snr_db(tmp_path / "a", source) > 90
    assert probe(tmp_path / "a").warnings == ()


def test_two_piped_wav_files_joined(tmp_path, source):
    (tmp_path / "a").write_bytes(2 * piped(source, "wav", "pcm_s16le"))
    assert "second recording" in probe(tmp_path / "a").warnings[0]


@pytest.mark.parametrize(
    ("container", "options"),
    [("matroska", None), ("mp4", {"movflags": "empty_moov", "frag_duration": "500000"})],
)
def test_a_live_recording_that_was_cut_off(tmp_path, source, container, options):
    data = piped(source, container, "flac", options=options)
    (tmp_path / "a").write_bytes(data[: len(data) * 2 // 3])
    assert "Ask for a complete copy" in " ".join(probe(tmp_path / "a").warnings)


@pytest.mark.parametrize("speed", [0.97, 1.001, 1.04])
def test_a_clock_that_drifts_breaks_nothing(tmp_path, source, speed):
    data = piped(source, "matroska", "pcm_s16le", lambda number: round(320 * speed * number))
    (tmp_path / "a").write_bytes(data)
    assert snr_db(tmp_path / "a", source) > 90
    assert probe(tmp_path / "a").warnings == ()


def test_single_lost_packets_are_not_taken_for_drift(tmp_path, source):
    def keep(time_s):
        return round(time_s * 50) % 40 != 30

    info = probe(encode(tmp_path / "a", source, 8000, "webm", "libopus", keep=keep))
    assert len(info.damage) == 7
    assert info.duration_s == pytest.approx(6, abs=0.02)


@pytest.mark.parametrize(
    ("name", "seconds", "error_db"),
    [
        ("big-endian.wav", 6, -15),
        ("adpcm-32k.au", 6, 15),
        ("alac.caf", 5.856, 146),
        ("camera-clock-drift.mkv", 6.144, -2),
        ("float-16-bit-scale.wav", 6, -90),
    ],
)
def test_version_1_still_gives_what_it_gave(folder, source, name, seconds, error_db):
    heard = read_audio(folder / name, version=1).samples.astype(float)
    error = ((heard[: len(source)] - source[: len(heard)]) ** 2).sum() + 1e-12
    assert len(heard) == round(seconds * 8000)
    assert 10 * np.log10((source**2).sum() / error) == pytest.approx(error_db, abs=1)
