"""Proposing who speaks when in a file."""

from pathlib import Path

from voicecase.engine.diarisation.clustering import MOST_SPEAKERS
from voicecase.engine.diarisation.segmentation import Segmenter
from voicecase.engine.diarisation.turns import Turns, find_turns
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.audition import auditioned
from voicecase.engine.systems.network import RATE_HZ
from voicecase.engine.systems.neural import Neural
from voicecase.formats.audio import read_audio
from voicecase.pipeline.workspace import Workspace

LONGEST_S = 4 * 3600


class Diariser:
    """From the bytes of a speaker embedding network and of the segmentation network."""

    def __init__(self, embedding: bytes, segmentation: bytes) -> None:
        settings = auditioned(embedding)
        self._network = Neural.model_validate(settings).with_assets(
            {settings["model_sha256"]: embedding}
        )
        self._segmenter = Segmenter(segmentation)

    def turns(
        self,
        path: Path,
        workspace: Workspace,
        channel: int | None = None,
        speakers: int | None = None,
    ) -> Turns:
        """`speakers` is their number, if that is known."""
        if speakers is not None and not 1 <= speakers <= MOST_SPEAKERS:
            raise Refusal(f"The number of speakers must be from 1 to {MOST_SPEAKERS}.")
        waveform = read_audio(
            path, channel=channel, max_rate_hz=RATE_HZ, max_duration_s=LONGEST_S + 1
        )
        if waveform.duration_s > LONGEST_S:
            raise Refusal(
                f"{path.name} is over {LONGEST_S // 3600} hours long. Diarise it in parts."
            )
        with workspace.running() as run:
            return find_turns(waveform, self._segmenter, self._network, run, speakers)
