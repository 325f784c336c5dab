import pytest

from voicecase.formats.audio import read_audio


@pytest.fixture(scope="session")
def speech(shared):
    """The six seconds that the intake files hold."""
    source = read_audio(shared / "speech/audio/84-121123.opus", sample_rate_hz=16000)
    return source.between(0, 6)
