"""The default system: an average of small i-vector PLDA systems, sized from the training data.

Each member has its own view of the spectrum, and its own UBM, T and PLDA. Their errors differ, so
their mean score is much better than any one. Training also hears each speaker with a stretched
frequency axis and another microphone, as further speakers.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from pydantic import Field

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.features.filterbank import Filterbank
from voicecase.engine.features.views import Copies, View, band_levels
from voicecase.engine.models.back_end import BackEnd, BackEndModel, side_numbers
from voicecase.engine.models.extractor import (
    Aligner,
    Collected,
    Extractor,
    extract,
    train_aligner,
    train_extractor,
)
from voicecase.engine.models.parameters import Parameters, prefixed, unprefixed
from voicecase.engine.models.plda import require_repeated_speakers
from voicecase.engine.progress import silent
from voicecase.engine.run import Run
from voicecase.engine.systems.base import Speech, System, TrainingSet

_WIDE_FROM_HZ = 5500
_UBM_FRAMES = 80_000
_UBM_RECORDINGS = 400
_MOST_PIECES = 9_000
_MOST_VECTORS = 9_000  # beyond this many, stretched copies cost more than they add


class Member(View):
    """The view and the softness of one of the averaged systems."""

    softness: float = Field(2.3, ge=1, le=10, description="How much the UBM's variances widen.")


_HARMONICS = Filterbank(frame_ms=50, step_ms=20, filters=36, low_hz=80, high_hz=1000)
_MEMBERS = (
    Member(),
    Member(floor=0.02, delta_frames=(3,), double_deltas=0, softness=2),
    Member(floor=0.005, cepstra=14, delta_frames=(1, 4), double_deltas=0),
    Member(skipped_bands=10, cepstra=11, softness=2),
    Member(
        bands=_HARMONICS, cepstra=25, delta_frames=(1,), deltas=7, double_deltas=0, softness=1.3
    ),
)


def _wide_members(high_hz: float) -> tuple[Member, ...]:
    bands = Filterbank(sample_rate_hz=16000, frame_ms=12, filters=30, low_hz=100, high_hz=high_hz)
    return (
        _MEMBERS[1],
        _MEMBERS[4],
        Member(bands=bands, cepstra=20),
        _MEMBERS[1].model_copy(update={"bands": bands, "cepstra": 20, "deltas": 20}),
        Member(bands=bands, skipped_bands=15, cepstra=12, softness=2),
    )


class _Sizes(NamedTuple):
    copies: int
    gaussians: int
    piece_s: int
    piece_stride: int


@dataclass(frozen=True)
class IvectorModel(Parameters):
    """An extractor and a back end for each member."""

    sizes: _Sizes
    extractors: tuple[Extractor, ...]
    back_ends: tuple[BackEndModel, ...] = ()

    def arrays(self) -> Arrays:
        stored: dict[str, Any] = {"sizes": np.array(self.sizes)}
        for number, extractor in enumerate(self.extractors):
            stored |= prefixed(f"{number}/", extractor.arrays())
        for number, back_end in enumerate(self.back_ends):
            stored |= prefixed(f"plda {number}/", back_end.arrays())
        return stored

    @classmethod
    def of(cls, arrays: Arrays) -> Self:
        def parts(prefix: str) -> Iterator[Arrays]:
            numbered = (unprefixed(f"{prefix}{n}/", arrays) for n in itertools.count())
            return itertools.takewhile(bool, numbered)

        extractors, back_ends = map(Extractor.of, parts("")), map(BackEndModel.of, parts("plda "))
        return cls(_Sizes(*arrays["sizes"].tolist()), tuple(extractors), tuple(back_ends))


class Ivector(System[IvectorModel]):
    """Averages the scores of its members."""

    name = "ivector"
    model_type = IvectorModel
    description = (
        "An average of several i-vector PLDA systems, each on its own view of the speech "
        "spectrum. It takes its sizes and regularisation from the training data, and has no "
        "random start."
    )

    members: tuple[Member, ...] = Field(_MEMBERS, min_length=1, max_length=12)
    copies: Copies = Copies()
    most_gaussians: int = Field(64, ge=2, le=512)
    most_rank: int = Field(300, ge=2, le=600)
    rank_iterations: int = Field(0, ge=0, le=20)
    back_end: BackEnd = BackEnd()

    def for_bandwidth(self, bandwidth_hz: float) -> Self:
        if bandwidth_hz < _WIDE_FROM_HZ or self.members != _MEMBERS:
            return self
        return self.model_copy(update={"members": _wide_members(bandwidth_hz // 500 * 500 - 400)})

    def measuring_settings(self) -> object:
        return self._filterbanks(), self.copies

    def measure(self, speech: Speech, *, for_training: bool) -> Arrays:
        copies = self.copies if for_training else None
        measurement = {"seconds": np.array(self.amount(speech))}
        waveform = speech.waveform.resampled(max(m.bands.sample_rate_hz for m in self.members))
        for number, (bands, context) in enumerate(self._filterbanks().items()):
            levels, spoken = band_levels(waveform, speech.active, bands, context, copies)
            measurement |= {f"levels {number}": levels, f"speech {number}": spoken}
        return measurement

    def train(self, training: TrainingSet, run: Run) -> IvectorModel:
        require_repeated_speakers(training.speakers, training.sessions)
        key = self.model_dump(exclude={"back_end", "calibration"})
        fitted = run.remember(key, lambda: self._fit(training, run))
        model = IvectorModel.of(fitted)
        vectors = [fitted[f"ivectors {number}"] for number in range(len(self.members))]
        seconds, copies = fitted["seconds"], model.sizes.copies
        speakers = np.array([f"{n} {name}" for name in training.speakers for n in range(copies)])
        labels = seconds.repeat(copies), speakers, training.sides.repeat(copies), copies
        back_ends = run.map(lambda own: self.back_end.train(own, *labels), vectors)
        return replace(model, back_ends=tuple(back_ends))

    def extractor(self, model: IvectorModel) -> Arrays:
        parts = replace(model, back_ends=()).arrays()
        return {**parts, "members": np.array([m.model_dump_json() for m in self.members])}

    def represent(
        self, model: IvectorModel, measurements: Sequence[Arrays], run: Run
    ) -> list[Arrays]:
        """An i-vector for each member and for each side that the recording may be on."""
        ubms, sides = [each.ubm for each in model.extractors], np.tile([0, 1], len(measurements))

        def align(place: int) -> list[Floats]:
            views = self._frames(measurements[place], 0)
            return [ubm.moments(frames, 1) for ubm, frames in zip(ubms, views, strict=True)]

        def of_member(number: int) -> Floats:
            moments = [each[number] for each in aligned for _ in range(2)]
            return extract(model.extractors[number], moments, sides, _inner(run))

        aligned = list(run.map(align, range(len(measurements)), "Aligning test speech"))
        vectors = list(run.map(of_member, range(len(ubms))))
        return [
            {str(number): each[at : at + 2] for number, each in enumerate(vectors)}
            for at in range(0, len(sides), 2)
        ]

    def score(
        self, model: IvectorModel, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        def of_member(number: int) -> Floats:
            first = np.array([each[str(number)][0] for each in questioned])
            second = np.array([each[str(number)][1] for each in known])
            return self.back_end.scores(model.back_ends[number], first, second)

        return np.mean(list(run.map(of_member, range(len(self.members)))), axis=0)

    def strangeness(self, model: IvectorModel, recordings: Sequence[Arrays], side: int) -> Floats:
        def of_member(number: int) -> Floats:
            vectors = np.array([each[str(number)][side] for each in recordings])
            own = self.back_end.strangeness(model.back_ends[number], vectors, side)
            # A channel lengthens an i-vector in T's leading directions, and chance does in all.
            parts = vectors, vectors[:, vectors.shape[1] // 2 :]
            whole, trailing = (np.sqrt(np.mean(part**2, axis=1)) for part in parts)
            return np.column_stack([own[:, 0] * whole, own[:, 1], whole, trailing])

        return np.mean([of_member(number) for number in range(len(self.members))], axis=0)

    def choices(self, model: IvectorModel) -> dict[str, str]:
        sizes = model.sizes
        return {
            "Systems averaged": str(len(self.members)),
            "Highest frequency": f"{max(m.bands.high_hz for m in self.members):,.0f} Hz",
            "Gaussians in each": str(sizes.gaussians),
            "I-vector dimensions": str(model.extractors[0].matrix.shape[2]),
            "Pieces that trained T": f"{sizes.piece_s} s of speech",
            "Artificial copies of each speaker": str(sizes.copies - 1),
            **self.back_end.choices(model.back_ends[0]),
        }

    def _filterbanks(self) -> dict[Filterbank, int]:
        """Each distinct filterbank, with the most context that a member needs of it."""
        return {
            member.bands: max(each.context for each in self.members if each.bands == member.bands)
            for member in self.members
        }

    def _frames(self, measurement: Arrays, copy: int) -> list[Floats]:
        """Each member's features."""
        banks = list(self._filterbanks())
        numbered = ((member, banks.index(member.bands)) for member in self.members)
        return [
            m.frames(measurement[f"levels {n}"][copy], measurement[f"speech {n}"])
            for m, n in numbered
        ]

    def _fit(self, training: TrainingSet, run: Run) -> Arrays:
        """Every member's extractor, and its i-vectors of the training recordings and copies."""
        measurements, numbers = training.measurements, range(len(self.members))
        samples, sizes = self._sample(measurements, run)

        def fit_aligner(number: int) -> Aligner:
            softness = self.members[number].softness
            return train_aligner(samples[number], sizes.gaussians, softness, _inner(run))

        def align(place: int) -> tuple[float, list[tuple[int, list[Floats]]]]:
            measurement = measurements[place]
            count = max(1, round(float(measurement["seconds"]) / sizes.piece_s))
            return float(measurement["seconds"]), [
                (
                    number,
                    [ubms[number].moments(piece, 1) for piece in np.array_split(frames, count)],
                )
                for copy in range(sizes.copies)
                for number, frames in enumerate(self._frames(measurement, copy))
            ]

        def fit_extractor(number: int) -> tuple[Extractor, Floats]:
            own, sides, inner = (
                collected.pop(number),
                training.sides.repeat(sizes.copies),
                _inner(run),
            )
            limits = self.most_rank, self.rank_iterations
            extractor = train_extractor(aligners[number], own, sides, *limits, inner)
            return extractor, extract(extractor, own.whole, side_numbers(sides), inner)

        aligners = list(run.map(fit_aligner, numbers, "Training the background models"))
        ubms, samples, seconds = [aligner.ubm for aligner in aligners], [], []
        collected = {number: Collected(sizes.piece_stride) for number in numbers}
        for amount, aligned in run.map(align, range(len(measurements)), "Aligning training speech"):
            seconds.append(amount)
            for number, pieces in aligned:
                collected[number].add(pieces)
        fitted = list(run.map(fit_extractor, numbers, "Training total variability"))
        return {
            **IvectorModel(sizes, tuple(extractor for extractor, _ in fitted)).arrays(),
            **{f"ivectors {number}": vectors for number, (_, vectors) in enumerate(fitted)},
            "seconds": np.array(seconds),
        }

    def _sample(self, measurements: Sequence[Arrays], run: Run) -> tuple[list[Floats], _Sizes]:
        """Each member's frames for its UBM, and the sizes that suit the training set."""
        count = len(measurements)
        copies = 1 + len(self.copies.stretches)
        if count * copies > _MOST_VECTORS:
            copies = 1
        # The golden ratio's multiples fall into step with no pattern in the order of recordings.
        chosen = np.sort(np.argsort(np.arange(count) * 0.618034 % 1)[:_UBM_RECORDINGS])

        def sample(place: int) -> tuple[list[Floats], float]:
            measurement, share = measurements[int(chosen[place])], _UBM_FRAMES // len(chosen)
            return [
                frames[np.linspace(0, len(frames) - 1, min(len(frames), share)).astype(int)]
                for frames in self._frames(measurement, place % copies)
            ], float(measurement["seconds"])

        samples, seconds = zip(*run.map(sample, range(len(chosen))), strict=True)
        total_s = float(np.mean(seconds)) * count
        piece_s = min(max(round(total_s / 500), 2), 10)
        return [np.concatenate(each) for each in zip(*samples, strict=True)], _Sizes(
            copies,
            min(self.most_gaussians, 2 ** int(np.log2(max(2, total_s / 8)))),
            piece_s,
            max(1, round(copies * max(count, total_s / piece_s) / _MOST_PIECES)),
        )


def _inner(run: Run) -> Run:
    """For work within one member, while the members share the threads."""
    return replace(run, threads=1, progress=silent)


SYSTEM = Ivector
