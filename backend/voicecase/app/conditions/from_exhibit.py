"""What conditions take from an exhibit: its speech, its noise, and a proposed chain."""

import io
from collections.abc import Iterable

import numpy as np
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.conditions.service import save_condition
from voicecase.app.conditions.sounds import add_sound
from voicecase.app.conditions.tables import SavedCondition
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.service import describe
from voicecase.app.exhibits.tables import Exhibit, Marking
from voicecase.app.recordings import service as recordings
from voicecase.app.recordings.copies import ChannelCopy
from voicecase.app.site import Site
from voicecase.engine.audio.quality import Quality
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions import noise
from voicecase.engine.conditions.chain import Condition, Sound
from voicecase.engine.conditions.proposal import Clues, propose
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import write_wav

_MOST_S = 120
_LEAST_NOISE_S = 1.0


def marked_speech(db: Session, site: Site, exhibit: Exhibit) -> tuple[Waveform, Quality]:
    """The first two minutes of the marked speech, and the quality of it all."""
    marking, copy = _marked(db, site, exhibit)
    samples = np.concatenate(_pieces(copy, markings.as_segments(marking.speech)))
    return Waveform(samples, copy.sample_rate_hz), Quality.model_validate(marking.quality)


def propose_condition(db: Session, site: Site, user: User, exhibit: Exhibit) -> SavedCondition:
    """Save a chain like the exhibit's in its case, with noise cut from the exhibit itself."""
    speech, quality = marked_speech(db, site, exhibit)
    survey = markings.survey_of(exhibit)
    clues = Clues(
        speech=speech,
        quality=quality,
        sample_rate_hz=survey.sample_rate_hz,
        codec=survey.codec,
        kbps=exhibit.size_bytes * 8 / 1000 / survey.duration_s / survey.channels,
        noise=_cut_noise(db, site, user, exhibit),
    )
    proposal = propose(clues)
    condition = Condition(name=f"Like {exhibit.name}"[:200], steps=proposal.steps)
    return save_condition(db, user, condition, exhibit.case_id, proposal.reasons)


def _marked(db: Session, site: Site, exhibit: Exhibit) -> tuple[Marking, ChannelCopy]:
    if reason := describe(db, exhibit).not_ready:
        raise Refusal(reason)
    marking = markings.get_marking(db, exhibit)
    return marking, recordings.channel_copy(site, exhibit.sha256, marking.channel)


def _cut_noise(db: Session, site: Site, user: User, exhibit: Exhibit) -> Sound | None:
    """The regions marked as noise only or, failing those, the pauses around the marked speech."""
    marking, copy = _marked(db, site, exhibit)
    first_s, last_s = marking.speech[0][0], marking.speech[-1][1]
    pauses = [p for p in noise.pauses(copy.speech()) if first_s < p.end_s and p.start_s < last_s]
    for what, stretches in (("Noise", markings.as_segments(marking.noise)), ("Pauses", pauses)):
        cut = noise.joined(_pieces(copy, stretches), copy.sample_rate_hz)
        if cut.duration_s >= _LEAST_NOISE_S:
            file = io.BytesIO()
            write_wav(file, cut)
            name = f"{what} of {exhibit.name}, marking {marking.version}"
            kept = add_sound(
                db, site, user, file.getvalue(), name, "noise", exhibit.case_id, exhibit.id
            )
            return Sound(sha256=kept.sha256, name=kept.name)
    return None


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
