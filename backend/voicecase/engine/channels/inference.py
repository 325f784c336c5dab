"""Which channels some exhibits could have gone through, found by simulation.

Clips of the population are sent through channels of the family, and their traces measured. Kernel
regression then predicts the traces of any channel, and its left-out errors show how far voices
alone move them. That gives each of many further draws a likelihood, under a t distribution, by
which they are resampled. A second round simulates near the first round's answer. The likelihood
is tempered, since no real channel is quite of the family.

The response is conditioned in closed form: an exhibit's long-term spectrum is a response plus a
voice, and the clips show how voices vary.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from voicecase.engine.arrays import Floats, Ints
from voicecase.engine.audio.speech import detect_speech
from voicecase.engine.audio.waveform import Waveform
from voicecase.engine.channels import family
from voicecase.engine.channels.channel import Channel
from voicecase.engine.channels.evidence import Evidence, observations
from voicecase.engine.channels.rendering import rendered
from voicecase.engine.channels.traces import spectra
from voicecase.engine.conditions.chain import InferredStep
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.settings import Frozen

VERSION = 3
CLIPS, CLIP_S = 128, 12
LEAST_SPEECH_FRAMES = 150

_ROUNDS = (144, 112)
_CANDIDATES = 20_000
_KEPT = 120
_FREEDOM = 8
_LIKELY, _SEARCHING, _POSSIBLE = 2.0, 3.0, 10.0
"""Temperatures, by which the log likelihood is divided."""
_LEAST_SUPPORT = 150
"""The effective number of candidates that must keep their weight."""
_MIDDLE = slice(8, 36)


class Drawn(Frozen):
    """One channel that an exhibit could have gone through."""

    channel: Channel
    exhibit: int
    """Whose spectra and noise it has."""


class Range(Frozen):
    """Draws from what the exhibits could have gone through."""

    likely: tuple[Drawn, ...]
    possible: tuple[Drawn, ...]
    """From much further around."""


def infer(
    exhibits: Sequence[Evidence],
    known: InferredStep,
    clips: Sequence[Waveform],
    run: Run,
    stage: str,
) -> Range:
    """The exhibits have one sampling rate, and so have the clips, which all hold speech."""
    rng = np.random.default_rng(0)
    responses = _Responses.of(clips, rng)
    searches = [_Search.of(n, each, known, responses, rng) for n, each in enumerate(exhibits)]

    def probe(job: tuple[int, Drawn]) -> Floats | None:
        seed, drawn = job
        noise = exhibits[drawn.exhibit].noise
        heard = rendered(clips[seed % len(clips)], drawn.channel, seed, seed, noise)
        active = detect_speech(heard)
        return observations(heard, active) if active.sum() >= LEAST_SPEECH_FRAMES else None

    points: list[Floats] = []
    seen: list[Floats] = []
    scores: list[Floats] = [np.zeros(_CANDIDATES)] * len(searches)
    for number, size in enumerate(_ROUNDS, 1):
        share = round(size * min(len(searches) ** 0.4, 2) / len(searches))
        chosen = [
            (search, place)
            for search, own in zip(searches, scores, strict=True)
            for place in _resampled(own, _SEARCHING, share, rng)
        ]
        jobs = list(enumerate((search.drawn(place, rng) for search, place in chosen), len(seen)))
        probed = run.map(probe, jobs, f"{stage}, round {number} of {len(_ROUNDS)}")
        for (search, place), observed in zip(chosen, probed, strict=True):
            if observed is not None:
                points.append(search.points[place])
                seen.append(observed)
        if len(seen) < size // 2:
            raise Refusal(
                "Under conditions like the exhibits', no speech can be detected in the "
                "population's recordings. Check the exhibits' channels and markings."
            )
        emulator = _Emulator(np.array(points), np.array(seen))
        scores = [emulator.log_likelihoods(s.points, s.evidence.observations) for s in searches]

    def kept(temperature: float) -> tuple[Drawn, ...]:
        return tuple(
            search.drawn(place, rng)
            for search, own in zip(searches, scores, strict=True)
            for place in _resampled(own, temperature, -(-_KEPT // len(searches)), rng)
        )

    return Range(likely=kept(_LIKELY), possible=kept(_POSSIBLE))


def _resampled(scores: Floats, temperature: float, count: int, rng: np.random.Generator) -> Ints:
    while True:
        weights = np.exp((scores - scores.max()) / temperature)
        weights /= weights.sum()
        if weights @ weights <= 1 / _LEAST_SUPPORT:
            return rng.choice(len(scores), count, p=weights)
        temperature *= 1.15


@dataclass(frozen=True)
class _Responses:
    """Draws of a response given a spectrum, by Matheron's rule."""

    prior: Floats
    voices: Floats
    gain: Floats

    @classmethod
    def of(cls, clips: Sequence[Waveform], rng: np.random.Generator) -> "_Responses":
        voices = np.array([spectra(clip, detect_speech(clip)).speech_db for clip in clips])
        voices -= voices[:, _MIDDLE].mean(axis=1, keepdims=True)
        prior = family.responses_db(2000, clips[0].sample_rate_hz, rng)
        prior -= prior[:, _MIDDLE].mean(axis=1, keepdims=True)
        identity = np.eye(prior.shape[1])
        own = np.cov(prior.T) + identity + 100  # the constant leaves the level free
        return cls(prior, voices, own @ np.linalg.inv(own + np.cov(voices.T) + 2 * identity))

    def draw(self, speech_db: Floats, rng: np.random.Generator) -> Floats:
        start, voice = rng.choice(self.prior), rng.choice(self.voices)
        return start + self.gain @ (speech_db - speech_db[_MIDDLE].mean() - voice - start)


@dataclass(frozen=True)
class _Search:
    """One exhibit's candidates."""

    number: int
    evidence: Evidence
    responses: _Responses
    draws: family.Draws
    points: Floats

    @classmethod
    def of(
        cls,
        number: int,
        evidence: Evidence,
        known: InferredStep,
        responses: _Responses,
        rng: np.random.Generator,
    ) -> "_Search":
        draws = family.draw(_CANDIDATES, evidence.sample_rate_hz, evidence.snr_db, known, rng)
        draws["own_noise"] &= evidence.noise is not None
        shape = np.tile(evidence.snr_shape, (_CANDIDATES, 1))
        return cls(
            number, evidence, responses, draws, np.hstack([family.coordinates(draws), shape])
        )

    def drawn(self, place: int, rng: np.random.Generator) -> Drawn:
        evidence, noise_db = self.evidence, self.evidence.spectra.noise_db
        angles = np.outer(np.linspace(0, np.pi, len(noise_db)), np.arange(1, 6))
        values = {name: column[place].item() for name, column in self.draws.items()}
        values |= {
            "sample_rate_hz": evidence.sample_rate_hz,
            "response_db": self.responses.draw(evidence.spectra.speech_db, rng).round(1).tolist(),
            "noise_db": (noise_db + np.cos(angles) @ rng.standard_normal(5)).round(1).tolist(),
            "earlier_codec": family.EARLIER_CODECS[values["earlier_codec"]],
            "last_codec": evidence.last_codec,
            "level_dbfs": round(evidence.level_dbfs + rng.uniform(-3, 3), 1),
        }
        return Drawn(channel=Channel.model_validate(values), exhibit=self.number)


class _Emulator:
    """Predicts a channel's observations, from those that were simulated."""

    def __init__(self, points: Floats, seen: Floats) -> None:
        self._points, self._mean, self._spread = points, seen.mean(axis=0), seen.std(axis=0) + 1e-6
        inverse = np.linalg.inv(self._kernel(points) + 0.25 * np.eye(len(points)))
        self._weights = inverse @ ((seen - self._mean) / self._spread)
        errors = self._weights / np.diag(inverse)[:, None]
        covariance = errors.T @ errors / len(errors)
        covariance += np.diag(0.08 * np.diag(covariance) + 1e-4)
        self._whitening = np.linalg.inv(np.linalg.cholesky(covariance[:-1, :-1])).T
        self._ripple_error = np.sqrt(covariance[-1, -1])

    def _kernel(self, points: Floats) -> Floats:
        centre = self._points.mean(axis=0)
        nearness = np.exp(-cdist(points, self._points, "sqeuclidean") / 10)
        return nearness + 0.03 * (points - centre) @ (self._points - centre).T

    def log_likelihoods(self, points: Floats, observed: Floats) -> Floats:
        misses = self._kernel(points) @ self._weights - (observed - self._mean) / self._spread
        distances = ((misses[:, :-1] @ self._whitening) ** 2).sum(axis=1)
        traces = -(_FREEDOM + len(self._whitening)) / 2 * np.log1p(distances / _FREEDOM)
        # A speaker who moves smears the ripple, so too little of it says little against a room.
        excess = misses[:, -1] / self._ripple_error
        ripple = np.exp(-(excess**2) / 2) + 0.3 * ndtr(excess) + 1e-4
        return traces + _LIKELY * np.log(ripple)
