"""A population recording put through a chain, to hear and see beside the exhibit."""

import base64
import io
from typing import Literal

import numpy as np
from sqlalchemy.orm import Session

from voicecase.app.audit import service as audit
from voicecase.app.conditions.from_exhibit import marked_speech
from voicecase.app.conditions.schemas import Excerpt, SampleOut, SampleRequest
from voicecase.app.conditions.scope import Scope
from voicecase.app.conditions.service import assets_of
from voicecase.app.conditions.sounds import with_kept_sounds
from voicecase.app.core.site import Site
from voicecase.app.exhibits.markings import snapshot_of
from voicecase.app.exhibits.service import get_exhibit
from voicecase.app.populations.filters import Filter
from voicecase.app.populations.selections import select_recordings
from voicecase.engine.audio.quality import Quality, measure_quality
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.conditions import resemblance
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.errors import Refusal
from voicecase.formats.audio import read_audio, write_wav
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.speech.listening import SAMPLE_S, sample_of
from voicecase.pipeline.workspace import Workspace
from voicecase.reports.document import fact_rows
from voicecase.reports.figures import Axis, Figure, Series, Style, Tick, style

_HIGHEST_RATE_HZ = 24_000
_TICKS_HZ = (50, 100, 200, 500, 1000, 2000, 4000, 8000)
_SHOWN_DB = 75


def simulated_sample(db: Session, site: Site, scope: Scope, request: SampleRequest) -> SampleOut:
    asked = Condition(name="sample", steps=tuple(request.steps))
    condition = with_kept_sounds(db, asked, scope.case_id)
    excerpts, series, differences = [], [], []
    if request.exhibit_id and not scope.case:
        raise Refusal("An exhibit can be heard only within its case.")
    exhibit = scope.case and request.exhibit_id and get_exhibit(db, scope.case, request.exhibit_id)

    population = _population(db, site, request)
    recording = population[request.number % len(population)]
    clean = read_audio(
        recording.path,
        channel=recording.channel,
        regions=recording.regions,
        name=recording.name,
        max_duration_s=SAMPLE_S,
    )
    marked = marked_speech(db, site, exhibit) if exhibit else None
    result, inferred = sample_of(
        clean,
        condition,
        [snapshot_of(db, exhibit.first).recording(site.files.path(exhibit.sha256))]
        if exhibit and condition.inferred
        else [],
        population,
        assets_of(site.files, condition),
        Workspace(site.cache_folder),
        request.number,
    )
    quality = measure_quality(result)
    if exhibit and marked:
        speech, wanted = marked
        excerpts.append(_excerpt("exhibit", exhibit.name, speech, wanted))
        series += _spectra("Exhibit", speech, style(0))
        differences = resemblance.differences(quality, wanted)
    excerpts.append(_excerpt("simulated", recording.name, result, quality))
    excerpts.append(_excerpt("clean", recording.name, clean, measure_quality(clean)))
    series += _spectra("Simulated", result, style(1))

    audit.record(
        db, scope.user, "sample.heard", request.exhibit_id, scope.case_id, sha256=recording.sha256
    )
    return SampleOut(
        excerpts=excerpts,
        spectra=_figure(series),
        differences=differences + resemblance.shortfalls(condition, quality),
        inferred=list(fact_rows(*inferred.in_words())) if inferred else [],
    )


def _population(db: Session, site: Site, request: SampleRequest) -> list[Recording]:
    """In the order of their hashes, so that the next is seldom by the same speaker."""
    recordings = select_recordings(db, site, request.population_id, Filter())
    if not recordings:
        raise Refusal("That population has no recordings to use. Choose another.")
    return sorted(recordings, key=lambda each: each.sha256)


def _excerpt(
    role: Literal["exhibit", "simulated", "clean"], name: str, audio: Waveform, quality: Quality
) -> Excerpt:
    file = io.BytesIO()
    write_wav(file, _audible(audio.between(0, SAMPLE_S)))
    wav = base64.b64encode(file.getvalue()).decode()
    return Excerpt(role=role, name=name, quality=quality, wav=wav)


def _audible(audio: Waveform) -> Waveform:
    return audio.resampled(min(max(audio.sample_rate_hz, 8000), _HIGHEST_RATE_HZ))


def _spectra(label: str, audio: Waveform, look: Style) -> list[Series]:
    active, series = detect_speech(audio), []
    faint = look.model_copy(
        update={"dash": "dot" if look.dash == "solid" else "dashdot", "width": 1}
    )
    for part, frames, line in (("speech", active, look), ("pauses", ~active, faint)):
        if spectrum := resemblance.long_term_spectrum(_audible(audio), frames):
            hz, level_db = (tuple(np.round(each[1:], 1).tolist()) for each in spectrum)
            series.append(Series(label=f"{label}: {part}", x=hz, y=level_db, style=line))
    return series


def _figure(series: list[Series]) -> Figure:
    top_db = max((max(each.y) for each in series), default=0) + 5
    return Figure(
        name="spectra",
        title="Long-term spectra",
        caption=(
            "The mean level at each frequency, during speech and during pauses. The pauses show "
            "the noise, and should lie close together. The speech curves should rise and fall at "
            "the same edges; their ripples differ because the speakers do."
        ),
        x=Axis(
            label="Frequency (Hz)",
            scale="log",
            ticks=tuple(Tick(value=hz, label=f"{hz:,}") for hz in _TICKS_HZ),
        ),
        y=Axis(label="Level (dBFS per Hz)", range=(top_db - _SHOWN_DB, top_db)),
        series=tuple(series),
    )
