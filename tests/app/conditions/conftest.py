import pytest

from tests.support.exhibits import new_case, ready_exhibit
from tests.support.populations import speech_manifest
from voicecase.engine.audio.segments import Segment
from voicecase.formats.audio import read_audio, write_wav
from voicecase.pipeline.speech.simulate import load_condition, simulate


@pytest.fixture(scope="session")
def call(shared, tmp_path_factory):
    """A minute of real speech through the landline preset."""
    folder = tmp_path_factory.mktemp("call")
    manifest = speech_manifest(shared, folder, speakers=1, seconds=60, subset="test")
    speech = read_audio(min(manifest.parent.glob("audio/*.wav")), regions=[Segment(0, 60)])
    write_wav(folder / "call.wav", simulate(speech, *load_condition("landline"), seed=0))
    return folder / "call.wav"


@pytest.fixture
def case_id(practitioner):
    return new_case(practitioner)


@pytest.fixture
def exhibit(lab, practitioner, case_id, call):
    """The address of a marked exhibit."""
    exhibit = ready_exhibit(lab, practitioner, case_id, call, "questioned")
    return f"/api/cases/{case_id}/exhibits/{exhibit['id']}"
