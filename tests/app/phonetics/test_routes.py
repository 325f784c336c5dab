import numpy as np
import pytest
import soundfile

from tests.support.exhibits import colleague, new_case, read_exhibit
from tests.support.lab import ok
from voicecase.engine.features.formants import Tracker, formant_tracks, track_times
from voicecase.formats.annotations import read_annotation
from voicecase.formats.audio import read_audio


@pytest.fixture(scope="module")
def call(new_lab, shared, tmp_path_factory):
    """Twenty seconds of speech and two of silence."""
    lab, path = new_lab(), tmp_path_factory.mktemp("tokens") / "call.wav"
    samples, rate_hz = soundfile.read(shared / "speech/audio/116-288045.opus", frames=320_000)
    soundfile.write(path, np.pad(samples, (0, 2 * rate_hz)), rate_hz)
    client = lab.client("practitioner")
    case_id = new_case(client)
    url = read_exhibit(lab, client, case_id, path) + "/formants"

    def get(start_s, end_s, who=client, **more):
        return who.get(url, params={"channel": 1, "start_s": start_s, "end_s": end_s} | more)

    get.lab, get.case_id, get.path = lab, case_id, path
    return get


def test_the_editor_shows_what_the_system_measures(call, shared):
    phones = read_annotation(shared / "speech/phones/116-288045.TextGrid")["phones"]
    tokens = [token for token in phones if token.label == "AY" and token.end_s < 20]
    measured = formant_tracks(read_audio(call.path), track_times(tokens, Tracker()), Tracker())
    shown = [ok(call(token.start_s, token.end_s, as_token=True)) for token in tokens]
    assert len(shown) >= 2
    assert np.abs([[each["formants_hz"] for each in track] for track in shown] - measured).max() < 5


def test_a_stretch_has_a_point_for_each_frame_of_speech(call):
    points = ok(call(2, 4))
    assert 100 < len(points) <= 200
    assert all(2 < each["time_s"] < 4 for each in points)
    assert ok(call(21, 23)) == ok(call(21, 21.2, as_token=True)) == ok(call(500, 501)) == []


@pytest.mark.parametrize(
    ("start_s", "end_s", "channel"), [(0, 3, 1), (2, 1, 1), (-1, 1, 1), ("nan", 1, 1), (0, 1, 2)]
)
def test_refuses_what_cannot_be_tracked(call, start_s, end_s, channel):
    assert call(start_s, end_s, channel=channel).status_code == 422


def test_only_those_on_the_case_see_its_formants(call):
    assert call(2, 3, colleague(call.lab, call.case_id, "reviewer")).status_code == 200
    assert call(2, 3, call.lab.client("practitioner", username="other")).status_code == 404
    assert call(2, 3, call.lab.client()).status_code == 401
