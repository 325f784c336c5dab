import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.support.media import encode
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import decoder_pool as decoder_pool
from voicecase.formats.audio import open_audio, probe, read_audio


@pytest.fixture
def flac(tmp_path, speech):
    return encode(tmp_path / "real.flac", speech.samples, 16000, "flac", "flac")


def next_decoder():
    with decoder_pool.borrowed_decoder() as decoder:
        return decoder.process


def test_a_decoder_is_reused_even_after_a_refusal(flac, shared):
    before = next_decoder()
    probe(flac)
    with pytest.raises(Refusal):
        probe(shared / "intake/camera-no-audio.mp4")
    assert next_decoder() is before


def test_a_crash_costs_one_file(flac):
    process = next_decoder()
    with pytest.raises(Refusal, match=r"real\.flac made the decoder crash"):  # noqa: SIM117
        with open_audio(flac) as stream:
            process.send_signal(signal.SIGSEGV)
            list(stream.blocks())
    assert probe(flac).duration_s == 6


def test_a_decoder_that_hangs_is_ended(flac, monkeypatch):
    process = next_decoder()
    process.send_signal(signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(Refusal, match="takes too long"):
        patch.setattr(decoder_pool, "PATIENCE_S", 0.2)
        probe(flac)
    assert process.returncode == -signal.SIGKILL
    assert probe(flac).duration_s == 6


def test_a_decoder_has_limited_memory_and_can_open_nothing(flac):
    process = next_decoder()
    with open_audio(flac):
        assert (
            resource.prlimit(process.pid, resource.RLIMIT_AS)[1] == decoder_pool.MEMORY_LIMIT_BYTES
        )
        assert resource.prlimit(process.pid, resource.RLIMIT_NOFILE)[0] == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{path}\n#EXT-X-ENDLIST\n"),
        ("a.ffconcat", "ffconcat version 1.0\nfile real.flac\n"),
        ("a.wav", "ffconcat version 1.0\nfile '{path}'\n"),
    ],
)
def test_a_file_that_names_another_is_refused(flac, name, text):
    (path := flac.with_name(name)).write_text(text.format(path=flac))
    with pytest.raises(Refusal, match="not in an audio or video format"):
        probe(path)


def test_threads_do_not_share_a_decoder(flac, speech):
    with ThreadPoolExecutor(3) as pool:
        for waveform in pool.map(read_audio, [flac] * 12):
            assert np.allclose(waveform.samples, speech.samples, atol=1e-4)


def test_a_daemonic_fork_decodes_as_a_worker_must(flac):
    script = (
        "import multiprocessing, sys; from voicecase.formats.audio import probe\n"
        "probe(sys.argv[1])\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    print(pool.apply(probe, sys.argv[1:]).duration_s, probe(sys.argv[1]).duration_s)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, os.fspath(flac)], timeout=120)
    assert output.split() == [b"6.0", b"6.0"]
