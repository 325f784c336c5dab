import io
import shutil

import numpy as np
import pytest
import soundfile
from fastapi import FastAPI, Request
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from voicecase.app.recordings import service, tiles
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal
from voicecase.pipeline.cache import Cache

RATE = 22050
TIMES = np.arange(10 * RATE) / RATE
TONE = np.where((TIMES >= 3) & (TIMES < 4), 0.5 * np.sin(2 * np.pi * 1500 * TIMES), 0)


def store(site, samples, container="FLAC"):
    content = io.BytesIO()
    soundfile.write(content, samples, RATE, "PCM_16", format=container)
    with site.transaction() as db:
        return site.files.put(db, content.getvalue()).sha256


@pytest.fixture(scope="module", params=["WAV", "FLAC"])
def tone(new_lab, request):
    """A second of 1500 Hz from 3 s on channel 2: read in place, and through a decoded copy."""
    site = new_lab().site
    return site, store(site, np.stack([0 * TONE, TONE], axis=1), request.param)


@pytest.mark.parametrize(("level", "index"), [(-3, 9), (0, 1), (3, 0)])
def test_a_tile_shows_a_tone_at_its_time_and_frequency(tone, level, index):
    query = tiles.TileQuery(channel=2, level=level, index=index, window_ms=30)
    data = tiles.tile(service.channel_copy(*tone, 2), query)
    peaks = np.frombuffer(data[:1024], "<i2").reshape(256, 2) / 32768
    picture = np.frombuffer(data[1024:], np.uint8).reshape(256, 256)
    centres_s = (256 * index + np.arange(256) + 0.5) * 0.01 * 2.0**level
    during, outside = np.abs(centres_s - 3.5) < 0.44, np.abs(centres_s - 3.5) > 0.58
    assert np.allclose(peaks[during], [-0.5, 0.5], atol=0.02)
    assert not peaks[outside].any()
    frequencies_hz = (255.5 - picture[:, during].argmax(axis=0)) * 5000 / 256
    assert np.allclose(frequencies_hz, 1500, atol=25)
    assert not picture[:, outside].any()


def test_an_excerpt_is_the_original_and_is_made_again_when_forgotten(tone):
    Cache(tone[0].cache_folder).forget({tone[1]})
    excerpt = service.excerpt(*tone, None, 2.5, 11)
    assert np.allclose(excerpt.samples, TONE[int(2.5 * RATE) :], atol=1e-4)


@pytest.fixture(scope="module")
def player(tone):
    app = FastAPI()

    @app.get("/")
    def play(request: Request):
        return service.playback(*tone, 2, request)

    with TestClient(app) as client:
        yield client, client.get("/").content


@given(st.integers(0, 60) | st.integers(130_000, 180_000), st.integers(0, 500_000))
def test_any_byte_range_is_that_part_of_the_whole(player, start, length):
    client, whole = player
    part = client.get("/", headers={"Range": f"bytes={start}-{start + length}"})
    assert (part.status_code, part.content) == (206, whole[start : start + length + 1])


def test_other_forms_of_range(player):
    client, whole = player
    assert np.allclose(soundfile.read(io.BytesIO(whole))[0], TONE, atol=1e-4)
    assert client.get("/", headers={"Range": "bytes=-7"}).content == whole[-7:]
    assert client.get("/", headers={"Range": "bytes=9-"}).content == whole[9:]
    assert client.get("/", headers={"Range": "bytes=9999999-"}).status_code == 416


def test_quality_is_of_the_marked_speech_alone(site, shared):
    speech = soundfile.read(shared / "speech/audio/116-288045.opus", 10 * RATE)[0]
    copy = service.channel_copy(site, store(site, np.concatenate([speech, speech / 2])), 1)
    loud, quiet = (service.marked_quality(copy, [Segment(at, at + 10)]) for at in (0, 10))
    assert loud.level_dbfs - quiet.level_dbfs == pytest.approx(6, abs=1)
    assert 5 < loud.net_speech_s < 10


def test_any_part_of_the_cache_may_go_at_any_moment(site):
    sha256 = store(site, TONE)
    copy = service.channel_copy(site, sha256, 1)
    query = tiles.TileQuery(channel=1, level=2, index=0)

    def everything():
        return tiles.tile(copy, query), copy.speech().tolist(), service.prepare(site, sha256)

    expected = everything()
    for path in list(site.cache_folder.glob("listening/*/*")):
        path.unlink()
        assert everything() == expected
    for clear in (lambda folder: Cache(folder).trim(0), shutil.rmtree):
        clear(site.cache_folder)
        assert everything() == expected


def test_a_listening_copy_is_compressed(site, shared):
    with site.transaction() as db:
        sha256 = site.files.put(db, shared / "speech/audio/84-121123.opus").sha256
    inspection = service.prepare(site, sha256)
    held = sum(path.stat().st_size for path in site.cache_folder.glob("listening/*/*"))
    assert held < 0.4 * 2 * inspection.duration_s * inspection.sample_rate_hz


def test_damaged_audio_is_neither_played_nor_cached(site):
    path = site.files.path(sha256 := store(site, TONE))
    path.chmod(0o600)
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    with pytest.raises(Refusal, match="is damaged"):
        service.excerpt(site, sha256, None, 0, 1)
    assert not list(site.cache_folder.glob("listening/*/*"))
