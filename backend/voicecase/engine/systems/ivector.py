"""The default system: an average of small i-vector PLDA systems, sized from the training data.

Each member has its own view of the same mel bands, and its own UBM, T and PLDA. One small UBM is
an arbitrary way to divide up speech, and averaging several removes much of that arbitrariness.
Training also hears each speaker with a stretched frequency axis, as further speakers.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.features.cepstra import cosines, with_deltas
from voicecase.engine.features.filterbank import Filterbank, mel_energies
from voicecase.engine.features.normalisation import centred, standardised
from voicecase.engine.models.back_end import BackEnd, side_numbers, side_weights
from voicecase.engine.models.extractor import Extractor, principal_matrix, side_means, train_aligner
from voicecase.engine.models.gmm import Gmm
from voicecase.engine.models.plda import require_repeated_speakers
from voicecase.engine.progress import silent
from voicecase.engine.run import Run
from voicecase.engine.settings import Frozen
from voicecase.engine.systems.base import Speech, System, Training

_LEVELS = 1024  # per unit of ln energy, in a 16-bit integer
_UBM_FRAMES = 120_000
_UBM_RECORDINGS = 400
_MOST_PIECES = 10_000
_MOST_VECTORS = 9_000  # beyond this many, stretched copies cost more than they add


class Member(Frozen):
    floor: float = Field(0, ge=0, le=1, description="Added to each band, as a share of its mean.")
    last: int = Field(16, ge=1, description="Cepstra run from 0 to this.")
    deltas: int = Field(2, ge=0, le=2)
    delta_frames: int = Field(1, ge=1, le=5)
    unit_variance: bool = False
    softness: float = Field(2.3, ge=1, le=10, description="How much the UBM's variances widen.")

    def frames(self, measurement: Arrays, copy: int) -> Floats:
        levels = np.multiply(measurement["levels"][copy], np.float32(1 / _LEVELS), dtype=np.float32)
        if self.floor:
            levels = np.log(np.exp(levels) + np.float32(self.floor))
        static = levels @ cosines(levels.shape[1], 0, self.last)
        frames = with_deltas(static, measurement["speech"], self.deltas, self.delta_frames)
        return standardised(frames) if self.unit_variance else centred(frames)


class _Sizes(NamedTuple):
    copies: int
    gaussians: int
    piece_frames: int
    piece_stride: int


class Ivector(System):
    name = "ivector"
    description = (
        "An average of several i-vector PLDA systems, each on its own view of the speech "
        "spectrum. It takes its sizes and regularisation from the training data, and has no "
        "random start."
    )
    version = 2

    bands: Filterbank = Filterbank(step_ms=20, filters=30, low_hz=100, high_hz=3800)
    members: tuple[Member, ...] = Field(
        (
            Member(),
            Member(floor=0.02),
            Member(deltas=1, delta_frames=2, unit_variance=True, softness=1.3),
            Member(floor=0.1, last=17, deltas=1, softness=2),
        ),
        min_length=1,
        max_length=12,
    )
    stretches: tuple[Annotated[float, Field(ge=0.7, le=1.4)], ...] = Field(
        (0.92, 1.08), max_length=6
    )
    most_gaussians: int = Field(64, ge=2, le=512)
    most_rank: int = Field(300, ge=2, le=600)
    rank_iterations: int = Field(0, ge=0, le=20)
    back_end: BackEnd = BackEnd()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if any(member.last >= self.bands.filters for member in self.members):
            raise ValueError("each member's last must be less than bands.filters")
        return self

    def measuring_settings(self) -> object:
        context = max(member.deltas * member.delta_frames for member in self.members)
        return self.bands, self.stretches, context

    def measure(self, speech: Speech, *, for_training: bool) -> Arrays:
        """Each band's log energy over its mean: (copies, frames, bands)."""
        energies, spoken = mel_energies(
            speech.waveform,
            speech.active,
            self.bands,
            context=max(member.deltas * member.delta_frames for member in self.members),
            stretches=(1.0, *self.stretches) if for_training else (1.0,),
        )
        energies /= np.tensordot(spoken / np.float32(spoken.sum()), energies, 1)
        levels = np.rint(np.log(energies).clip(-30, 30) * _LEVELS).astype(np.int16)
        return {"levels": levels.transpose(1, 0, 2), "speech": spoken}

    def train(self, training: Training, run: Run) -> Arrays:
        require_repeated_speakers(training.speakers, training.sessions)
        model = {}
        for number, member in enumerate(self.members):
            key = (member, self.most_gaussians, self.most_rank, self.rank_iterations)
            stage = f"Training i-vector system {number + 1} of {len(self.members)}"
            fitted = dict(run.remember(key, partial(self._fit, member, training, run, stage)))
            vectors, frames = fitted.pop("ivectors"), fitted.pop("frames")
            copies = len(vectors) // len(training.speakers)
            speakers = [f"{copy} {name}" for name in training.speakers for copy in range(copies)]
            sides = training.sides.repeat(copies)
            plda = self.back_end.train(vectors, frames, np.array(speakers), sides, copies)
            model |= {f"{number}/{name}": array for name, array in fitted.items()}
            model |= {f"plda {number}/{name}": array for name, array in plda.items()}
        return model

    def extractor(self, model: Arrays) -> Arrays:
        return {name: array for name, array in model.items() if not name.startswith("plda")}

    def represent(self, model: Arrays, measurements: Sequence[Arrays], run: Run) -> list[Arrays]:
        """An i-vector for each member and for each side that the recording may be on."""
        parts = [_part(model, f"{number}/") for number in range(len(self.members))]
        aligners = list(zip(self.members, map(Gmm.of, parts), strict=True))

        def align(number: int) -> list[Floats]:
            measurement = measurements[number]
            return [ubm.moments(member.frames(measurement, 0), 1) for member, ubm in aligners]

        aligned = zip(
            *run.map(align, range(len(measurements)), "Aligning test speech"), strict=True
        )
        sides = np.tile([0, 1], len(measurements))
        vectors = [
            Extractor(part).ivectors(np.repeat(moments, 2, axis=0), sides, run)
            for part, moments in zip(parts, aligned, strict=True)
        ]
        return [
            {str(number): each[at : at + 2] for number, each in enumerate(vectors)}
            for at in range(0, len(sides), 2)
        ]

    def score(
        self, model: Arrays, questioned: Sequence[Arrays], known: Sequence[Arrays], run: Run
    ) -> Floats:
        def of_member(number: int) -> Floats:
            first = np.array([each[str(number)][0] for each in questioned])
            second = np.array([each[str(number)][1] for each in known])
            return self.back_end.scores(_part(model, f"plda {number}/"), first, second)

        return np.mean(list(run.map(of_member, range(len(self.members)))), axis=0)

    def choices(self, model: Arrays) -> dict[str, str]:
        gaussians, _, rank = model["0/matrix"].shape
        copies, _, piece_frames, _ = model["0/sizes"]
        return {
            "Systems averaged": str(len(self.members)),
            "Gaussians in each": str(gaussians),
            "I-vector dimensions": str(rank),
            "Pieces that trained T": f"{piece_frames * self.bands.step_ms / 1000:g} s of speech",
            "Stretched copies of each speaker": str(copies - 1),
            **self.back_end.choices(_part(model, "plda 0/")),
        }

    def _fit(self, member: Member, training: Training, run: Run, stage: str) -> Arrays:
        """One member's extractor, and the i-vectors of the training recordings and their copies."""
        measurements, quiet = training.measurements, replace(run, progress=silent)
        sample, sizes = self._survey(member, measurements, run)
        aligner = train_aligner(sample, sizes.gaussians, member.softness, quiet)
        ubm = Gmm.of(aligner)

        def align(number: int) -> list[list[Floats]]:
            measurement = measurements[number]
            copies = (member.frames(measurement, copy) for copy in range(sizes.copies))
            count = max(1, round(int(measurement["speech"].sum()) / sizes.piece_frames))
            return [[ubm.moments(piece, 1) for piece in np.array_split(c, count)] for c in copies]

        shape = (len(measurements) * sizes.copies, sizes.gaussians, 1 + sample.shape[1])
        whole, sides = np.empty(shape, np.float32), training.sides.repeat(sizes.copies)
        pieces, owners, seen = [], [], 0
        aligned = run.map(align, range(len(measurements)), stage)
        for row, copy in enumerate(copy for copies in aligned for copy in copies):
            whole[row] = sum(copy)
            kept = copy[-seen % sizes.piece_stride :: sizes.piece_stride]
            pieces += kept
            owners += [row] * len(kept)
            seen += len(copy)

        arrays = {**aligner, "side_means": side_means(whole, side_weights(sides))}
        statistics = Extractor(arrays).statistics(pieces, side_numbers(sides)[owners])
        del pieces
        rank = min(self.most_rank, len(statistics) * 3 // 5, statistics.first.shape[1] // 2)
        arrays["matrix"] = principal_matrix(statistics, rank, self.rank_iterations, run)
        ivectors = Extractor(arrays).ivectors(whole, side_numbers(sides), run)
        frames = whole[:, :, 0].sum(axis=1)
        return {**arrays, "sizes": np.array(sizes), "ivectors": ivectors, "frames": frames}

    def _survey(
        self, member: Member, measurements: Sequence[Arrays], run: Run
    ) -> tuple[Floats, _Sizes]:
        """Frames for the UBM, from recordings spread over the set, and the sizes that suit it."""
        count = len(measurements)
        copies = 1 + len(self.stretches) * (count * (1 + len(self.stretches)) <= _MOST_VECTORS)
        # The golden ratio's multiples fall into step with no pattern in the order of recordings.
        chosen = np.sort(np.argsort(np.arange(count) * 0.618034 % 1)[:_UBM_RECORDINGS])

        def sample(place: int) -> tuple[Floats, int]:
            frames = member.frames(measurements[int(chosen[place])], place % copies)
            places = np.linspace(0, len(frames) - 1, min(len(frames), _UBM_FRAMES // len(chosen)))
            return frames[places.astype(int)], len(frames)

        samples, lengths = zip(*run.map(sample, range(len(chosen))), strict=True)
        total = np.mean(lengths) * count
        per_second = 1000 / self.bands.step_ms
        piece_frames = int(np.clip(round(total / 500 / per_second), 2, 10) * per_second)
        return np.concatenate(samples), _Sizes(
            copies,
            min(self.most_gaussians, 2 ** int(np.log2(max(2, total / 400)))),
            piece_frames,
            int(np.ceil(copies * max(count, total / piece_frames) / _MOST_PIECES)),
        )


def _part(model: Arrays, prefix: str) -> Arrays:
    return {name.removeprefix(prefix): model[name] for name in model if name.startswith(prefix)}


SYSTEM = Ivector
