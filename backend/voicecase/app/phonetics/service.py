"""Formants for the editor to draw, by the tracker and settings of the formants system."""

import numpy as np

from voicecase.app.core.site import Site
from voicecase.app.exhibits.tables import Exhibit
from voicecase.app.phonetics.schemas import FormantPoint, FormantQuery, TokenRule
from voicecase.app.recordings import service as recordings
from voicecase.engine.audio.segments import Segment
from voicecase.engine.audio.speech import FRAME_S
from voicecase.engine.features.formants import formant_tracks, track_times
from voicecase.engine.systems.formants import Formants
from voicecase.engine.systems.nasals import Nasals
from voicecase.engine.systems.phonetic import MAX_TOKEN_S

_CONTEXT_S = 0.1


def token_rules() -> list[TokenRule]:
    return [
        TokenRule(
            system=system.name,
            labels=list(system.labels),
            min_duration_s=system.min_duration_ms / 1000,
            max_duration_s=MAX_TOKEN_S,
            min_tokens=system.min_tokens,
        )
        for system in (Formants(), Nasals())
    ]


def formant_points(site: Site, exhibit: Exhibit, query: FormantQuery) -> list[FormantPoint]:
    """Nothing where no speech is detected, since the system measures no token there."""
    tracker = Formants().tracker
    active = recordings.channel_copy(site, exhibit.sha256, query.channel).speech()
    first = round(query.start_s / FRAME_S)
    heard = active[first : round(query.end_s / FRAME_S)]
    if not heard.any():
        return []
    if query.as_token:
        times_s = track_times([Segment(query.start_s, query.end_s)], tracker)[0]
    else:
        times_s = (first + np.flatnonzero(heard) + 0.5) * FRAME_S
    # A start on the grid of frames keeps the samples where an analysis finds them.
    start_s = max(0.0, first * FRAME_S - _CONTEXT_S)
    waveform = recordings.excerpt(
        site, exhibit.sha256, query.channel, start_s, query.end_s + _CONTEXT_S
    )
    tracks_hz = formant_tracks(waveform, times_s[None] - start_s, tracker)[0]
    return [
        FormantPoint(time_s=round(time_s, 4), formants_hz=formants_hz)
        for time_s, formants_hz in zip(times_s, tracks_hz.round().tolist(), strict=True)
    ]
