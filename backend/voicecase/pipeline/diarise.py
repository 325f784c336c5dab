"""Proposing who speaks when in a file."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from voicecase.engine.diarisation.embedding import embeddings_of
from voicecase.engine.diarisation.segmentation import Segmenter
from voicecase.engine.diarisation.turns import Heard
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

    def hear(
        self, path: Path, workspace: Workspace, channel: int | None = None, name: str | None = None
    ) -> Heard:
        """Put one channel through both networks."""
        waveform = read_audio(
            path, channel=channel, name=name, max_rate_hz=RATE_HZ, max_duration_s=LONGEST_S + 1
        )
        require_short_enough(name or path.name, waveform.duration_s)
        with workspace.running() as run:
            alone, overlaps, links = self._segmenter.stretches(waveform, run)
            embeddings = (
                embeddings_of(waveform, alone, self._network, run) if alone else np.zeros(0)
            )
        return Heard(alone, overlaps, np.array(embeddings, np.float32), links)


def require_short_enough(name: str, duration_s: float) -> None:
    """Refuse a recording whose speakers cannot be proposed at once."""
    if duration_s > LONGEST_S:
        raise Refusal(
            f"{name} is over {LONGEST_S // 3600} hours long, which is the most for which speakers "
            "are proposed. Mark it by hand, or give it in parts."
        )


diariser = lru_cache(maxsize=1)(Diariser)
