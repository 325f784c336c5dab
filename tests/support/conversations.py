"""Two women of the training data take turns, in real speech."""

import numpy as np
import soundfile

from tests.support.channels import speakers_of
from tests.support.lab import ok
from voicecase.engine.audio.segments import Segment

TURN_S, TURNS = 4, 6


def two_women(shared, path):
    sources = [shared / "speech" / own[0]["file"] for own in speakers_of(shared, "F", "train")[:2]]
    voices = [soundfile.read(each)[0] for each in sources]
    length = 16000 * TURN_S
    turns = [voices[n % 2][n // 2 * length :][:length] for n in range(TURNS)]
    for turn in turns:
        turn[-8000:] *= 0.003  # a pause
    soundfile.write(path, np.concatenate(turns), 16000)
    return path


def turns_of_woman(number):
    return [Segment(n * TURN_S, (n + 1) * TURN_S) for n in range(number, TURNS, 2)]


def as_segments(regions):
    return [Segment(each["start_s"], each["end_s"]) for each in regions]


def install_networks(admin, shared, segmentation):
    for path in (segmentation, shared / "models/campplus.onnx"):
        ok(admin.post("/api/model/file", files={"file": (path.name, path.read_bytes())}))
