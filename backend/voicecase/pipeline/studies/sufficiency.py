"""The study "Enough data?": Cllr with fewer speakers and less speech, always on the same trials."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System, calibration_of
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import ScoredTrials, SpeakerPairs
from voicecase.pipeline.checks.population import MIN_TRAINING_SPEAKERS, require_enough_training
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.studies.differences import Runs, cllr_difference
from voicecase.pipeline.studies.experiment import (
    Conclusion,
    Experiment,
    Part,
    Parts,
    Scores,
)
from voicecase.pipeline.studies.results import (
    CurvePoint,
    LearningCurve,
    Resource,
    SufficiencyFindings,
)
from voicecase.pipeline.studies.settings import SufficiencySettings
from voicecase.pipeline.studies.speakers import drawn, speakers_of
from voicecase.pipeline.studies.trainings import Test, Training

MIN_CALIBRATION_SPEAKERS = 7
_HALVINGS = 3
_CURVES = 3
_WHOLE = "whole"


class Sufficiency(Experiment[SufficiencySettings]):
    """Asks whether more speakers, or more speech, would help."""

    def _lay_out(self, parts: Parts) -> None:
        settings, self.train = self.settings, parts[Part("train")]
        self.protocol = self._trials(parts[Part("test")], "test speakers")
        require_enough_training(self.train)
        self.speakers = len(speakers_of(utterance.recording for utterance in self.train))
        self.training_sizes = self._sizes(
            settings.training_speakers, self.speakers, MIN_TRAINING_SPEAKERS, "training speakers"
        )
        self.calibration_sizes = self._sizes(
            settings.calibration_speakers,
            len(self.protocol.pairs.speakers),
            MIN_CALIBRATION_SPEAKERS,
            "calibration speakers",
        )
        # Amounts are stated in this system's unit, and the others are cut in proportion.
        self.gauge = min(self.systems, key=lambda system: system.unit != "seconds")

    def _sizes(self, asked: Sequence[float], most: float, least: float, unit: str) -> list[float]:
        """The points of a curve before its last, which has everything."""
        if too_few := [size for size in asked if size < least]:
            raise Refusal(f"A curve needs at least {least:g} {unit}, not {min(too_few):g}.")
        if too_many := [size for size in asked if size > most]:
            sizes = ", ".join(f"{size:g}" for size in too_many)
            self.warnings.append(f"There are only {most:g} {unit}, so no point has {sizes}.")
        halves = [most // 2**times for times in range(1, _HALVINGS + 1)]
        return sorted({size for size in asked or halves if least <= size < most})

    @property
    def training_count(self) -> int:
        sets = 1 + len(self.training_sizes) * self.settings.draws
        return sets * self.settings.seeds * len(self.systems)

    def trainings(self) -> list[Training]:
        seeds, draws = range(self.settings.seeds), range(self.settings.draws)
        groups = [self._with_everyone(seed) for seed in seeds]
        for size in self.training_sizes:
            groups += [self._with_fewer(size, draw, seed) for draw in draws for seed in seeds]
        return [training for group in groups for training in group]

    def _most_speech(self, system: System) -> float:
        return max(self.amounts[side][system.label] for side in SIDES)

    def _speech_sizes(self) -> list[float]:
        most, least = self._most_speech(self.gauge), self.gauge.minimum_amount()
        return self._sizes(self.settings.speech, most, least, f"{self.gauge.unit} of speech")

    def _whole(self) -> Test:
        return self.protocol, self.limits

    def _with_everyone(self, seed: int) -> list[Training]:
        trainings = []
        for system in self.systems:
            tests = {_WHOLE: self._whole()}
            ratio = self._most_speech(system) / self._most_speech(self.gauge)
            for size in self._speech_sizes():
                amount = size * ratio if system.unit == "seconds" else round(size * ratio)
                amount = max(amount, system.minimum_amount())
                cut = {s: {system.label: min(amount, self._limit(s, system))} for s in SIDES}
                tests[f"speech-{size:g}"] = self.protocol, cut
            trainings.append(Training(system, seed, self.train, tests))
        return trainings

    def _limit(self, side: Side, system: System) -> float:
        return self.limits.get(side, {}).get(system.label, math.inf)

    def _with_fewer(self, size: float, draw: int, seed: int) -> list[Training]:
        chosen = drawn((utterance.recording for utterance in self.train), int(size), draw)
        train = [utterance for utterance in self.train if utterance.recording.speaker in chosen]
        return [Training(system, seed, train, {_WHOLE: self._whole()}) for system in self.systems]

    def conclude(self, scores: Scores, run: Run) -> Conclusion:
        seeds, draws = range(self.settings.seeds), range(self.settings.draws)
        pairs, quiet = self.protocol.pairs, Run(run.threads)
        everyone = [self._with_everyone(seed) for seed in seeds]

        def tested(
            trainings: list[Training], test: str, among: set[str] | None = None
        ) -> ScoredTrials:
            own, names = scores(trainings, test), list(among or pairs.speakers)
            kept = np.isin(pairs.questioned_speaker, names) & np.isin(pairs.known_speaker, names)
            fitted = SpeakerPairs(pairs.questioned_speaker[kept], pairs.known_speaker[kept])
            log10_lr = cross_validated_log10_lr(
                own[kept],
                fitted,
                calibration_of(self.systems),
                quiet,
                applied_to=(own, pairs),
            )
            return self.protocol.named(own, log10_lr)

        def fewer_training(size: float) -> Runs:
            return [[tested(self._with_fewer(size, d, s), _WHOLE) for s in seeds] for d in draws]

        def fewer_calibrating(size: float) -> Runs:
            offered = [
                utterance.recording
                for each in self.protocol.utterances.values()
                for utterance in each
            ]
            chosen = [drawn(offered, int(size), draw) for draw in draws]
            return [
                [tested(trainings, _WHOLE, among) for trainings in everyone] for among in chosen
            ]

        def less_speech(size: float) -> Runs:
            return [[tested(trainings, f"speech-{size:g}") for trainings in everyone]]

        run.progress("Calibrating and comparing", 0, 0)
        whole = [tested(trainings, _WHOLE) for trainings in everyone]
        curve, speech = partial(_curve, whole), self._most_speech(self.gauge)
        curves = (
            curve("training_speakers", [*self.training_sizes, self.speakers], fewer_training),
            curve(
                "calibration_speakers",
                [*self.calibration_sizes, len(pairs.speakers)],
                fewer_calibrating,
            ),
            curve("speech", [*self._speech_sizes(), speech], less_speech).model_copy(
                update={"unit": self.gauge.unit}
            ),
        )
        findings = SufficiencyFindings(curves=curves, evaluation=evaluate(whole[0]))
        return Conclusion(findings, {"all-data": whole[0]})


def _curve(
    whole: list[ScoredTrials],
    resource: Resource,
    sizes: Sequence[float],
    runs_at: Callable[[float], Runs],
) -> LearningCurve:
    points = []
    for size in sizes[:-1]:
        try:
            runs = runs_at(size)
        except Refusal as refusal:
            points.append(CurvePoint(size=size, refusal=str(refusal)))
            continue
        point = _point(size, runs)
        # The whole training set had its luck too. Its draws show about how much.
        retrained = resource == "training_speakers" and len(runs) > 1
        luck = np.mean(point.runs, axis=1).std(ddof=1) if retrained else 0
        loss = cllr_difference([whole], runs, _CURVES, luck)
        points.append(point.model_copy(update={"loss": loss}))
    halfway = min(
        (place for place, point in enumerate(points) if point.loss),
        key=lambda place: abs(math.log(2 * sizes[place] / sizes[-1])),
        default=None,
    )
    points.append(_point(sizes[-1], [whole]))
    return LearningCurve(resource=resource, unit="speakers", points=tuple(points), halfway=halfway)


def _point(size: float, runs: Runs) -> CurvePoint:
    costs = np.array([[cllr(trials) for trials in draw] for draw in runs])
    by_draw, by_seed = costs.mean(axis=1), costs.mean(axis=0)
    return CurvePoint(
        size=size,
        runs=costs.tolist(),
        cllr=costs.mean(),
        over_draws=(by_draw.min(), by_draw.max()) if len(by_draw) > 1 else None,
        over_seeds=(by_seed.min(), by_seed.max()) if len(by_seed) > 1 else None,
    )
