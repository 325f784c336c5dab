"""An embedding for each stretch of a recording."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech
from voicecase.engine.systems.neural import Neural

_BLOCK_S = 120
"""Bands are taken a block at a time, which bounds their memory."""


def embeddings_of(
    waveform: Waveform, stretches: Sequence[Segment], network: Neural, run: Run
) -> Floats:
    """Of unit length: (stretches, dimensions). Each block's mean spectrum is removed."""

    def of_block(own: list[Segment]) -> list[Floats]:
        start_s = own[0].start_s
        heard = waveform.between(start_s, own[-1].end_s)
        spans = [slice(*(int((t - start_s) / FRAME_S) for t in each[:2])) for each in own]
        bands = network.log_mel_bands(Speech(heard, np.ones(spans[-1].stop, bool), ()))
        mean = np.concatenate([bands[span] for span in spans]).mean(axis=0)
        return [network.embed(bands[span] - mean) for span in spans]

    count = max(1, round(waveform.duration_s / _BLOCK_S))
    by_block = groupby(stretches, lambda each: each.start_s * count // waveform.duration_s)
    blocks = run.map(of_block, [list(own) for _, own in by_block], "Hearing the voices")
    vectors = np.array([each for block in blocks for each in block], float)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
