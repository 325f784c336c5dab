"""The rest of each kind of exhibit, whole and damaged. No file has a name that tells its format."""

import numpy as np
import pytest
import soundfile

from tests.support.media import encode, likeness
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import probe, read_audio

VIDEO = {"avi", "flv", "matroska", "mov", "mp4", "mpeg", "mpegts", "webm"}
KINDS = {
    "wav-ima": ("wav", "adpcm_ima_wav", 8000, None, "IMA ADPCM"),
    "wav-ms": ("wav", "adpcm_ms", 8000, None, "Microsoft ADPCM"),
    "wav-g726": ("wav", "g726", 8000, 32000, "G.726"),
    "wav-g722": ("wav", "g722", 16000, None, "G.722"),
    "wav-mp3": ("wav", "libmp3lame", 16000, None, "MP3"),
    "au": ("au", "pcm_mulaw", 8000, None, "G.711 µ-law"),
    "aiff": ("aiff", "pcm_s16be", 22050, None, "PCM 16-bit"),
    "caf": ("caf", "pcm_s16le", 11025, None, "PCM 16-bit"),
    "w64": ("w64", "pcm_s24le", 16000, None, "PCM 24-bit"),
    "3gp": ("3gp", "libopencore_amrnb", 8000, 12200, "AMR-NB"),
    "amr": ("amr", "libopencore_amrnb", 8000, 12200, "AMR-NB"),
    "alac": ("ipod", "alac", 16000, None, "Apple Lossless"),
    "aac": ("adts", "aac", 16000, None, "AAC"),
    "wma": ("asf", "wmav2", 44100, 64000, "Windows Media Audio 2"),
    "mp3": ("mp3", "libmp3lame", 44100, 64000, "MP3"),
    "mp2": ("mp2", "mp2", 48000, None, "MP2"),
    "ac3": ("ac3", "ac3", 48000, None, "AC-3"),
    "opus": ("ogg", "libopus", 16000, None, "Opus"),
    "flac": ("flac", "flac", 16000, None, "FLAC"),
    "webm": ("webm", "libopus", 16000, None, "Opus"),
    "mkv": ("matroska", "aac", 16000, None, "AAC"),
    "mov": ("mov", "pcm_s16le", 48000, None, "PCM 16-bit"),
    "mp4": ("mp4", "aac", 16000, None, "AAC"),
    "avi": ("avi", "libmp3lame", 44100, None, "MP3"),
    "mts": ("mpegts", "ac3", 48000, None, "AC-3"),
    "mpg": ("mpeg", "mp2", 44100, None, "MP2"),
    "flv": ("flv", "aac", 16000, None, "AAC"),
}


@pytest.fixture
def make(tmp_path, speech):
    def made(kind, **more):
        container, codec, rate, bit_rate, _ = KINDS[kind]
        more |= {"to_rate": rate, "bit_rate": bit_rate, "video": container in VIDEO}
        return encode(tmp_path / "exhibit", speech.samples, 16000, container, codec, **more)

    return made


def heard(path, **choice):
    return read_audio(path, sample_rate_hz=8000, **choice).samples


def assert_holds(path, speech, from_s=0, least=0.9):
    source = speech.resampled(8000).samples
    assert likeness(heard(path)[from_s * 8000 :], source[from_s * 8000 :]) > least


@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_file_gives_its_speech_and_no_warning(make, speech, kind):
    path = make(kind)
    info = probe(path)
    assert (info.codec, info.warnings) == (KINDS[kind][-1], ())
    assert info.duration_s == pytest.approx(6, abs=0.2)
    # AMR keeps the sound of a waveform, and not its shape.
    assert_holds(path, speech, least=0.7 if info.codec == "AMR-NB" else 0.9)


@pytest.mark.parametrize(
    ("container", "subtype"),
    [("OGG", "VORBIS"), ("RF64", "PCM_16"), ("AU", "G721_32"), ("WAV", "NMS_ADPCM_32")],
)
def test_files_from_another_writer(tmp_path, speech, container, subtype):
    path = tmp_path / "exhibit"
    soundfile.write(path, speech.resampled(8000).samples, 8000, subtype, format=container)
    assert_holds(path, speech)


def test_the_comfort_noise_of_a_phone_is_no_damage(tmp_path, speech):
    with_pause = np.concatenate([speech.samples, np.zeros(32000), speech.samples])
    path = tmp_path / "note"
    settings = {"to_rate": 8000, "bit_rate": 12200, "codec_options": {"dtx": "1"}}
    encode(path, with_pause, 16000, "amr", "libopencore_amrnb", **settings)
    assert path.stat().st_size < 13 * 1600
    assert probe(path).warnings == ()
    assert probe(path).duration_s == pytest.approx(14, abs=0.05)


@pytest.mark.parametrize("kind", ["opus", "webm", "mp4", "mts", "flv", "3gp"])
def test_lost_packets_are_reported_and_later_speech_keeps_its_time(make, speech, kind):
    path = make(kind, keep=lambda time_s: not 2 <= time_s < 3)
    info = probe(path)
    assert info.damage == (pytest.approx((2, 3), abs=0.15),)
    assert "lost or damaged at 2." in info.warnings[0]
    assert not heard(path)[18_000:23_000].any()
    assert_holds(path, speech, from_s=4, least=0.7)


@pytest.mark.parametrize("fill", ["zeros", "noise"])
@pytest.mark.parametrize("kind", ["mp3", "mp2", "aac", "ac3", "amr", "wav-mp3", "flac", "mp4"])
def test_overwritten_bytes_are_reported_and_the_length_is_kept(make, kind, fill):
    path = make(kind)
    data = bytearray(path.read_bytes())
    start, size = len(data) * 2 // 5, len(data) // 10
    data[start : start + size] = (
        np.random.default_rng(0).bytes(size * (fill == "noise")).ljust(size, b"\0")
    )
    path.write_bytes(data)
    info = probe(path)
    assert 2 < info.damage[0].start_s < 2.9 < info.damage[-1].end_s < 3.9
    assert info.duration_s == pytest.approx(6, abs=0.3)


@pytest.mark.parametrize(
    "kind", ["wav-ima", "au", "aiff", "caf", "w64", "mp3", "opus", "flac", "mkv", "avi"]
)
def test_a_copy_that_was_cut_short_says_so(make, kind):
    path = make(kind)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    info = probe(path)
    assert 2.5 < info.duration_s < 4.5
    assert f"{info.duration_s:.1f} s" in info.warnings[0]


def test_an_unfinished_mp4_is_refused_with_the_cause(make):
    path = make("mp4")
    path.write_bytes(path.read_bytes()[:-3000])
    with pytest.raises(Refusal, match="index is missing"):
        probe(path)


def test_tags_around_an_mp3_are_no_damage(make):
    path = make("mp3")
    path.write_bytes(path.read_bytes() + b"TAG" + b"A title".ljust(125))
    assert probe(path).warnings == ()


def test_a_large_tag_between_joined_mp3_files_takes_no_time(make):
    path = make("mp3")
    picture = b"ID3\x03\0\0\0\x02\0\0" + np.random.default_rng(0).bytes(1 << 15)
    frames = path.read_bytes()[path.read_bytes().index(b"\xff") :]
    path.write_bytes(frames + picture + frames)
    assert probe(path).duration_s == pytest.approx(12, abs=0.2)


def test_each_audio_track_is_a_channel(tmp_path, speech):
    path, other = tmp_path / "call", speech.samples[:48000][::-1]
    encode(path, speech.samples, 16000, "matroska", "flac", tracks=[other])
    assert probe(path).channels == 2
    assert np.allclose(read_audio(path, channel=1).samples, speech.samples, atol=1e-4)
    assert np.allclose(read_audio(path, channel=2).samples, np.pad(other, (0, 48000)), atol=1e-4)


def test_six_channels_stay_apart(tmp_path, speech):
    gains = np.arange(1, 7)[:, None] / 6
    path = encode(tmp_path / "room", gains * speech.samples, 16000, "flac", "flac")
    assert np.allclose(read_audio(path, channel=4).samples, speech.samples * 4 / 6, atol=1e-4)


def test_two_recordings_joined_in_one_ogg_file_are_both_read(make, speech):
    path = make("opus")
    path.write_bytes(path.read_bytes() + make("opus").read_bytes())
    assert probe(path).duration_s == pytest.approx(12, abs=0.1)
    assert likeness(heard(path)[48000:], speech.resampled(8000).samples) > 0.9


@pytest.mark.parametrize("kind", ["wav-ima", "amr", "mp3", "opus", "mp4", "mts", "wma"])
def test_mangled_files_are_read_or_refused(make, kind):
    path, random = make(kind), np.random.default_rng(1)
    original, read = np.frombuffer(path.read_bytes(), np.uint8), 0
    for reach in (64, 64, 512, 512, len(original), len(original)):
        data = original.copy()
        data[random.integers(0, reach, 6)] = random.integers(0, 256, 6)
        path.write_bytes(data.tobytes())
        try:
            read += bool(np.isfinite(read_audio(path, channel=1).samples).all())
        except Refusal as refusal:
            assert str(refusal).startswith("exhibit ")
            assert "crash" not in str(refusal)
    assert read >= 2
