"""What conditions take from an exhibit: its speech, its marked noise, and a proposal."""

import io
from collections.abc import Iterable

import numpy as np
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.conditions.service import save_condition
from voicecase.app.conditions.sounds import add_sound
from voicecase.app.conditions.tables import SavedCondition
from voicecase.app.core.site import Site
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.tables import Exhibit, MarkingVersion
from voicecase.app.recordings import service as recordings
from voicecase.app.recordings.copies import ChannelCopy
from voicecase.engine.audio.quality import Quality
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions import noise
from voicecase.engine.conditions.chain import Condition, InferredStep, Sound
from voicecase.formats.audio import write_wav

_MOST_S = 120
_LEAST_NOISE_S = 1.0
_INFERRED = (
    "A file shows only its last codec. Its room, microphone, earlier codec, gain control and noise "
    "suppression are inferred from its speech when an analysis starts. State only what you know."
)


def marked_speech(db: Session, site: Site, exhibit: Exhibit) -> tuple[Waveform, Quality]:
    """The first two minutes of the marked speech, and the quality of it all."""
    marking, copy = _marked(db, site, exhibit)
    samples = np.concatenate(_pieces(copy, markings.as_segments(marking.speech)))
    return Waveform(samples, copy.sample_rate_hz), marking.quality


def propose_condition(db: Session, site: Site, user: User, exhibit: Exhibit) -> SavedCondition:
    """Save an inferred condition in the exhibit's case, to narrow, with any noise marked in it."""
    marking = _marked(db, site, exhibit)[0]
    quality = marking.quality
    sound = _cut_noise(db, site, user, exhibit)
    measured = (
        f"The file is {markings.inspection_of(exhibit).codec}. Its speech reaches "
        f"{quality.bandwidth_hz / 1000:.1f} kHz"
        + ("." if quality.snr_db is None else f", and is {quality.snr_db:.0f} dB above the noise.")
    )
    source = (
        "The noise is what you marked as noise only: listen to it, to be sure that it holds no "
        "speech."
        if sound
        else "The noise will come from its quietest moments. Mark noise-only regions to choose it."
    )
    step = InferredStep(files=(sound,) if sound else ())
    condition = Condition(name=f"Like {exhibit.label}"[:200], steps=(step,))
    saved = save_condition(db, user, condition, exhibit.case_id, (measured, _INFERRED, source))
    saved.exhibit_id, saved.channel = exhibit.id, marking.channel
    return saved


def _marked(db: Session, site: Site, exhibit: Exhibit) -> tuple[MarkingVersion, ChannelCopy]:
    marking = markings.ready_version(db, exhibit.first)
    return marking, recordings.channel_copy(site, exhibit.sha256, marking.channel)


def _cut_noise(db: Session, site: Site, user: User, exhibit: Exhibit) -> Sound | None:
    marking, copy = _marked(db, site, exhibit)
    cut = noise.joined(_pieces(copy, markings.as_segments(marking.noise)), copy.sample_rate_hz)
    if cut.duration_s < _LEAST_NOISE_S:
        return None
    file = io.BytesIO()
    write_wav(file, cut)
    name = f"Noise of {exhibit.name}, marking {marking.version}"
    kept = add_sound(db, site, user, file.getvalue(), name, "noise", exhibit.case_id, exhibit.id)
    return Sound(sha256=kept.sha256, name=kept.name)


def _pieces(copy: ChannelCopy, stretches: Iterable[Segment]) -> list[np.ndarray]:
    rate_hz, pieces = copy.sample_rate_hz, []
    left = _MOST_S * rate_hz
    for start_s, end_s, _ in stretches:
        start = round(start_s * rate_hz)
        stop = min(round(end_s * rate_hz), start + left, copy.frames)
        if stop > start:
            pieces.append(copy.samples(start, stop))
            left -= stop - start
    return pieces
