import pytest

from voicecase.engine.audio.segments import Segment
from voicecase.formats.audio import read_audio
from voicecase.formats.tables.manifest import read_manifest


@pytest.fixture(scope="session")
def clean_speech(shared):
    """The first 20 s of six real recordings."""
    rows = read_manifest(shared / "speech" / "recordings.csv")
    paths = [row.path for row in rows if row.attributes["subset"] == "test"][::18]
    return [read_audio(path, sample_rate_hz=16_000, regions=[Segment(0, 20)]) for path in paths]


@pytest.fixture(scope="session")
def babble(shared):
    return read_audio(shared / "speech" / "noise" / "babble.flac", channel=1)
