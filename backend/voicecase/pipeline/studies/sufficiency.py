"""The study "Enough data?": Cllr with fewer speakers and less speech, always on the same trials."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr
from voicecase.engine.validation.trials import ScoredTrials, SpeakerPairs
from voicecase.pipeline.measuring import Amounts
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.screening import MIN_TRAINING_SPEAKERS, require_enough_training
from voicecase.pipeline.studies.cells import Cell, Test
from voicecase.pipeline.studies.differences import Runs, cllr_difference
from voicecase.pipeline.studies.experiment import (
    Conclusion,
    Experiment,
    Part,
    Parts,
    Scores,
    amounts_asked,
    calibration_settings,
    named_trials,
)
from voicecase.pipeline.studies.results import (
    CurvePoint,
    LearningCurve,
    Resource,
    SufficiencyFindings,
)
from voicecase.pipeline.studies.settings import SufficiencySettings
from voicecase.pipeline.studies.speakers import drawn, speakers_of

MIN_CALIBRATION_SPEAKERS = 7
_HALVINGS = 3
_CURVES = 3
_WHOLE = "whole"


class Sufficiency(Experiment[SufficiencySettings]):
    def _lay_out(self, parts: Parts) -> None:
        settings, self.train = self.settings, parts[Part("train")]
        self.protocol = self._trials(parts[Part("test")], "test speakers")
        require_enough_training(self.train)
        self.speakers = len(speakers_of(take.recording for take in self.train))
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
    def trainings(self) -> int:
        sets = 1 + len(self.training_sizes) * self.settings.draws
        return sets * self.settings.seeds * len(self.systems)

    def cells(self, supply: Amounts) -> list[Cell]:
        seeds, draws = range(self.settings.seeds), range(self.settings.draws)
        groups = [self._with_everyone(supply, seed) for seed in seeds]
        for size in self.training_sizes:
            groups += [self._with_fewer(size, draw, seed) for draw in draws for seed in seeds]
        return [cell for group in groups for cell in group]

    def _most_speech(self, supply: Amounts, system: System) -> float:
        return max(supply[side][system.name] for side in SIDES)

    def _speech_sizes(self, supply: Amounts) -> list[float]:
        most, least = self._most_speech(supply, self.gauge), self.gauge.minimum_amount()
        return self._sizes(self.settings.speech, most, least, f"{self.gauge.unit} of speech")

    def _whole(self) -> Test:
        return self.protocol, amounts_asked(self.settings.seconds, self.systems)

    def _with_everyone(self, supply: Amounts, seed: int) -> list[Cell]:
        cells = []
        for system in self.systems:
            tests = {_WHOLE: self._whole()}
            ratio = self._most_speech(supply, system) / self._most_speech(supply, self.gauge)
            for size in self._speech_sizes(supply):
                amount = size * ratio if system.unit == "seconds" else round(size * ratio)
                amount = max(amount, system.minimum_amount())
                cut = {s: {system.name: min(amount, self._limit(s, system))} for s in SIDES}
                tests[f"speech-{size:g}"] = self.protocol, cut
            cells.append(Cell(system, seed, self.train, tests))
        return cells

    def _limit(self, side: Side, system: System) -> float:
        return self._whole()[1].get(side, {}).get(system.name, math.inf)

    def _with_fewer(self, size: float, draw: int, seed: int) -> list[Cell]:
        chosen = drawn((take.recording for take in self.train), int(size), draw)
        train = [take for take in self.train if take.recording.speaker in chosen]
        return [Cell(system, seed, train, {_WHOLE: self._whole()}) for system in self.systems]

    def conclude(self, supply: Amounts, scores: Scores, run: Run) -> Conclusion:
        seeds, draws = range(self.settings.seeds), range(self.settings.draws)
        pairs, quiet = self.protocol.pairs, Run(run.threads)
        everyone = [self._with_everyone(supply, seed) for seed in seeds]

        def tested(cells: list[Cell], test: str, among: set[str] | None = None) -> ScoredTrials:
            own, names = scores(cells, test), list(among or pairs.speakers)
            kept = np.isin(pairs.questioned_speaker, names) & np.isin(pairs.known_speaker, names)
            fitted = SpeakerPairs(pairs.questioned_speaker[kept], pairs.known_speaker[kept])
            log10_lr = cross_validated_log10_lr(
                own[kept],
                fitted,
                calibration_settings(self.systems),
                quiet,
                applied_to=(own, pairs),
            )
            return named_trials(self.protocol, own, log10_lr)

        def fewer_training(size: float) -> Runs:
            return [[tested(self._with_fewer(size, d, s), _WHOLE) for s in seeds] for d in draws]

        def fewer_calibrating(size: float) -> Runs:
            offered = [take.recording for each in self.protocol.takes.values() for take in each]
            chosen = [drawn(offered, int(size), draw) for draw in draws]
            return [[tested(cells, _WHOLE, among) for cells in everyone] for among in chosen]

        def less_speech(size: float) -> Runs:
            return [[tested(cells, f"speech-{size:g}") for cells in everyone]]

        run.progress("Calibrating and comparing", 0, 0)
        whole = [tested(cells, _WHOLE) for cells in everyone]
        curve, speech = partial(_curve, whole), self._most_speech(supply, self.gauge)
        curves = (
            curve("training_speakers", [*self.training_sizes, self.speakers], fewer_training),
            curve(
                "calibration_speakers",
                [*self.calibration_sizes, len(pairs.speakers)],
                fewer_calibrating,
            ),
            curve("speech", [*self._speech_sizes(supply), speech], less_speech).model_copy(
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
