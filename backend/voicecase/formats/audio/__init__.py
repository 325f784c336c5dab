"""Audio files, known by their content, to samples and back."""

from voicecase.formats.audio.info import AudioInfo, Damage
from voicecase.formats.audio.reading import probe, read_audio
from voicecase.formats.audio.stream import AudioStream, open_audio
from voicecase.formats.audio.writing import write_wav

__all__ = ["AudioInfo", "AudioStream", "Damage", "open_audio", "probe", "read_audio", "write_wav"]
