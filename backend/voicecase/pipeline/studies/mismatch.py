"""The mismatch study (the thesis's Tables 3.2, 3.3 and 4.1): one test set, three designs.

    design       trains on        calibrates on
    matched      like the case    like the case
    mismatched   other data       other data
    mixed        other data       like the case

A trial's calibration leaves out its own speakers in every design.

Two training sets give two different systems even if nothing else differs, and enough test speakers
will tell them apart. So the intervals also take in a jackknife over groups of training speakers.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean, geometric_mean
from typing import TypeAlias

import numpy as np

from voicecase.engine.calibration.cross_validation import cross_validated_log10_lr
from voicecase.engine.errors import Refusal
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System, calibration_of
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr, misleading
from voicecase.engine.validation.trials import ScoredTrials, Trials
from voicecase.pipeline.checks.population import require_enough_training
from voicecase.pipeline.results import Role
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.studies.balancing import balanced, imbalance
from voicecase.pipeline.studies.differences import cllr_difference, jackknife_sd
from voicecase.pipeline.studies.experiment import (
    Conclusion,
    Experiment,
    Likeness,
    Part,
    Parts,
    Scores,
    left_out,
)
from voicecase.pipeline.studies.results import (
    CONTRASTS,
    DESIGNS,
    DesignName,
    DesignOutcome,
    GridRow,
    MismatchFindings,
)
from voicecase.pipeline.studies.settings import MismatchSettings
from voicecase.pipeline.studies.speakers import shuffled
from voicecase.pipeline.studies.trainings import Training
from voicecase.pipeline.validation.preview import counts_of

_DATA: dict[DesignName, tuple[Likeness, Likeness]] = {
    "matched": ("case", "case"),
    "mismatched": ("other", "other"),
    "mixed": ("other", "case"),
}
_LIKENESS: dict[Likeness, str] = {"case": "like the case", "other": "unlike the case"}
_FOLDS = 5
_NO_FOLDS = "To judge a difference, the system is trained again on four fifths of its speakers."

_Pair: TypeAlias = Mapping[Likeness, Sequence[Training]]
"""The systems of one run, trained on each kind of data."""


class Mismatch(Experiment[MismatchSettings]):
    """Asks what it costs to train or calibrate on data that is unlike the case."""

    def _lay_out(self, parts: Parts) -> None:
        self.roles: list[Role] = ["test", "development"] if len(self.rows) > 1 else ["test"]
        self.protocols = {
            Part(role, like): self._trials(
                parts[Part(role, like)],
                f"{role} speakers, in the data {words},",
                "A grid is ranked on development speakers. Add speakers, or use one row."
                if role == "development"
                else "",
            )
            for role in self.roles
            for like, words in _LIKENESS.items()
        }
        self.training = self._balanced_training(parts)
        self.train, self.protocol = self.training["case"], self.protocols[Part("test")]
        if development := self.protocols.get(Part("development")):
            self.development_speakers = len(development.pairs.speakers)

    def _balanced_training(self, parts: Parts) -> dict[Likeness, Sequence[Utterance]]:
        offered = [parts[Part("train", like)] for like in _LIKENESS]
        for words, utterances in zip(_LIKENESS.values(), offered, strict=True):
            try:
                require_enough_training(utterances)
            except Refusal as refusal:
                raise Refusal(f"In the data {words}: {refusal}") from None
        kept = balanced(*offered)
        for before, after in zip(offered, map(set, kept), strict=True):
            surplus = [utterance for utterance in before if utterance not in after]
            self.exclusions += left_out(surplus, "The two training sets must be of one size.")
        self.warnings += imbalance(*kept)
        return dict(zip(_LIKENESS, kept, strict=True))

    @property
    def training_count(self) -> int:
        return (len(self.rows) * self.settings.seeds + _FOLDS) * len(self.systems) * len(_LIKENESS)

    def trainings(self) -> list[Training]:
        """A grid's jackknife is left out, since it waits for the ranking."""
        runs = [run for row in self.rows for run in self._by_seed(row)]
        runs += self._by_fold(self.systems) if len(self.rows) == 1 else []
        return [training for run in runs for trainings in run.values() for training in trainings]

    def _by_seed(self, row: Sequence[System]) -> list[_Pair]:
        return [self._pair(row, seed, set(), self.roles) for seed in range(self.settings.seeds)]

    def _by_fold(self, row: Sequence[System]) -> list[_Pair]:
        """Each has a seed of its own, so that the luck of a random start counts too."""
        order = shuffled(
            (t.recording for utterances in self.training.values() for t in utterances), 0
        )
        groups = np.array_split(np.array(order), _FOLDS)
        return [self._pair(row, n, set(group), ["test"]) for n, group in enumerate(groups)]

    def _pair(
        self, row: Sequence[System], seed: int, without: set[str], roles: Sequence[Role]
    ) -> _Pair:
        pair = {}
        for like, utterances in self.training.items():
            train = [
                utterance for utterance in utterances if utterance.recording.speaker not in without
            ]
            tests = {
                "-".join(part): (protocol, self.limits)
                for part, protocol in self.protocols.items()
                if part.role in roles and part.like in ("case", like)
            }
            pair[like] = [Training(system, seed, train, tests) for system in row]
        return pair

    def conclude(self, scores: Scores, run: Run) -> Conclusion:
        def tested(pairs: Sequence[_Pair], role: Role) -> dict[DesignName, list[ScoredTrials]]:
            quiet = Run(run.threads)
            return {d: [self._tested(p, d, role, scores, quiet) for p in pairs] for d in DESIGNS}

        rows = []
        for number, systems in enumerate(self.rows, 1):
            run.progress("Calibrating", number, len(self.rows))
            changes = self.settings.grid[number - 1] if self.settings.grid else {}
            try:
                runs = {role: tested(self._by_seed(systems), role) for role in self.roles}
                designs = {d: _outcome({role: runs[role][d] for role in runs}) for d in DESIGNS}
                rows.append(GridRow(number=number, changes=changes, designs=designs))
            except Refusal as refusal:
                rows.append(GridRow(number=number, changes=changes, refusal=str(refusal)))

        folds = None
        ranking = [row.number for row in sorted(rows, key=_development_cost) if row.designs]
        while ranking and not folds:
            try:
                folds = tested(self._by_fold(self.rows[ranking[0] - 1]), "test")
            except Refusal as refusal:
                place = ranking.pop(0) - 1
                rows[place] = rows[place].model_copy(update={"refusal": f"{_NO_FOLDS} {refusal}"})
        if not folds:
            start = "No row of the grid could be run. Row 1: " if len(rows) > 1 else ""
            raise Refusal(f"{start}{rows[0].refusal}")
        ranks = {number: rank for rank, number in enumerate(ranking, 1) if len(rows) > 1}

        best, differences, training_sd = (
            tested(self._by_seed(self.rows[ranking[0] - 1]), "test"),
            {},
            {},
        )
        for cause, (one, other) in CONTRASTS.items():
            in_folds = [cllr(b) - cllr(a) for a, b in zip(folds[one], folds[other], strict=True)]
            training_sd[cause] = jackknife_sd(in_folds)
            differences[cause] = cllr_difference(
                [best[one]], [best[other]], len(CONTRASTS), training_sd[cause]
            )
        findings = MismatchFindings(
            rows=tuple(row.model_copy(update={"rank": ranks.get(row.number)}) for row in rows),
            chosen=ranking[0],
            differences=differences,
            training_sd=training_sd,
            evaluations={design: evaluate(each[0]) for design, each in best.items()},
            lowest_same={design: _lowest_same(each[0]) for design, each in best.items()},
            other_counts=counts_of(self.training["other"], self.protocols[Part("test", "other")]),
        )
        return Conclusion(findings, {str(design): each[0] for design, each in best.items()})

    def _tested(
        self, pair: _Pair, design: DesignName, role: Role, scores: Scores, run: Run
    ) -> ScoredTrials:
        """The case-like trials of that role's speakers."""
        trained_on, calibrated_on = _DATA[design]
        test, calibration, trainings = Part(role), Part(role, calibrated_on), pair[trained_on]
        own = scores(trainings, "-".join(test))
        log10_lr = cross_validated_log10_lr(
            scores(trainings, "-".join(calibration)),
            self.protocols[calibration].pairs,
            calibration_of([training.system for training in trainings]),
            run,
            applied_to=(own, self.protocols[test].pairs),
        )
        return self.protocols[test].named(own, log10_lr)


def _outcome(runs: Mapping[Role, Sequence[Trials]]) -> DesignOutcome:
    first, development = runs["test"][0], runs.get("development")
    return DesignOutcome(
        cllr=fmean(map(cllr, runs["test"])),
        cllr_by_seed=tuple(map(cllr, runs["test"])),
        development_cllr=fmean(map(cllr, development)) if development else None,
        misleading_same=int(misleading(first)[first.same].sum()),
        misleading_different=int(misleading(first)[~first.same].sum()),
    )


def _development_cost(row: GridRow) -> float:
    """The geometric mean, so that one badly calibrated design does not decide alone."""
    costs = [each.development_cllr for each in row.designs.values() if each.development_cllr]
    return geometric_mean(costs) if costs else 0


def _lowest_same(trials: Trials) -> dict[str, float]:
    speakers, log10_lr = trials.questioned_speaker[trials.same], trials.log10_lr[trials.same]
    return {name: float(log10_lr[speakers == name].min()) for name in np.unique(speakers).tolist()}
