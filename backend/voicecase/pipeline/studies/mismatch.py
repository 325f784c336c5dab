"""The mismatch study (the thesis's Tables 3.2, 3.3 and 4.1): one test set, three designs.

    design       trains on        calibrates on
    matched      like the case    like the case
    mismatched   other data       other data
    mixed        other data       like the case

A trial's calibration leaves out its own speakers in every design.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean, geometric_mean

import numpy as np

from voicecase.engine.errors import Refusal
from voicecase.engine.evidence.cross_validation import cross_validated_log10_lr
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.metrics import cllr, misleading
from voicecase.engine.validation.trials import ScoredTrials, Trials
from voicecase.pipeline.measuring import Amounts
from voicecase.pipeline.preview import counts_of
from voicecase.pipeline.screening import require_enough_training
from voicecase.pipeline.studies.cells import Cell
from voicecase.pipeline.studies.differences import cllr_difference
from voicecase.pipeline.studies.evening import evened, unevenness
from voicecase.pipeline.studies.experiment import (
    Conclusion,
    Experiment,
    Likeness,
    Part,
    Parts,
    Scores,
    amounts_asked,
    left_out,
    named_trials,
    regularisation,
)
from voicecase.pipeline.studies.results import (
    CONTRASTS,
    DESIGNS,
    DesignName,
    DesignOutcome,
    GridRow,
    MismatchFindings,
    Role,
)
from voicecase.pipeline.studies.settings import MismatchSettings
from voicecase.pipeline.takes import Take

_DATA: dict[DesignName, tuple[Likeness, Likeness]] = {
    "matched": ("case", "case"),
    "mismatched": ("other", "other"),
    "mixed": ("other", "case"),
}
_LIKENESS: dict[Likeness, str] = {"case": "like the case", "other": "unlike the case"}


class Mismatch(Experiment[MismatchSettings]):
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
        self.training = self._even_training(parts)
        self.train, self.protocol = self.training["case"], self.protocols[Part("test")]
        if development := self.protocols.get(Part("development")):
            self.development_speakers = len(development.pairs.speakers)
        if self.settings.seeds == 1 and any(system.name == "thesis" for system in self.systems):
            self.warnings.append(
                "The thesis system starts at random, and with one seed the intervals cannot allow "
                "for that. Use three seeds or more before relying on a small difference."
            )

    def _even_training(self, parts: Parts) -> dict[Likeness, Sequence[Take]]:
        offered = [parts[Part("train", like)] for like in _LIKENESS]
        for words, takes in zip(_LIKENESS.values(), offered, strict=True):
            try:
                require_enough_training(takes)
            except Refusal as refusal:
                raise Refusal(f"In the data {words}: {refusal}") from None
        kept = evened(*offered)
        for before, after in zip(offered, map(set, kept), strict=True):
            surplus = [take for take in before if take not in after]
            self.exclusions += left_out(surplus, "The two training sets must be of one size.")
        self.warnings += unevenness(*kept)
        return dict(zip(_LIKENESS, kept, strict=True))

    @property
    def trainings(self) -> int:
        return len(self.rows) * len(self.systems) * self.settings.seeds * len(self.training)

    def cells(self, supply: Amounts) -> list[Cell]:
        return [cell for row in self.rows for each in self._cells(row).values() for cell in each]

    def _cells(self, row: Sequence[System]) -> dict[tuple[Likeness, int], list[Cell]]:
        amounts = amounts_asked(self.settings.seconds, row)
        tests = {
            like: {
                "-".join(part): (protocol, amounts)
                for part, protocol in self.protocols.items()
                if part.like in ("case", like)
            }
            for like in self.training
        }
        return {
            (like, seed): [Cell(system, seed, takes, tests[like]) for system in row]
            for like, takes in self.training.items()
            for seed in range(self.settings.seeds)
        }

    def conclude(self, supply: Amounts, scores: Scores, run: Run) -> Conclusion:
        rows = []
        for number, systems in enumerate(self.rows, 1):
            run.progress("Calibrating and comparing the designs", number, len(self.rows))
            changes = self.settings.grid[number - 1] if self.settings.grid else {}
            row = GridRow(number=number, changes=changes)
            try:
                rows.append(self._judged(row, systems, scores, Run(run.threads)))
            except Refusal as refusal:
                rows.append(row.model_copy(update={"refusal": str(refusal)}))
        ranking = [row.number for row in sorted(rows, key=_development_cost) if row.designs]
        if not ranking:
            start = "No row of the grid could be run. Row 1: " if len(rows) > 1 else ""
            raise Refusal(f"{start}{rows[0].refusal}")
        if len(rows) > 1:
            ranks = {number: rank for rank, number in enumerate(ranking, 1)}
            rows = [row.model_copy(update={"rank": ranks.get(row.number)}) for row in rows]
        best = self.rows[ranking[0] - 1]
        trials = {d: self._tested(best, d, "test", scores, Run(run.threads))[0] for d in DESIGNS}
        findings = MismatchFindings(
            rows=tuple(rows),
            chosen=ranking[0],
            evaluations={design: evaluate(each) for design, each in trials.items()},
            lowest_same={design: _lowest_same(each) for design, each in trials.items()},
            other_counts=counts_of(self.training["other"], self.protocols[Part("test", "other")]),
        )
        return Conclusion(findings, {str(design): each for design, each in trials.items()})

    def _judged(self, row: GridRow, systems: Sequence[System], scores: Scores, run: Run) -> GridRow:
        runs = {
            design: {role: self._tested(systems, design, role, scores, run) for role in self.roles}
            for design in DESIGNS
        }
        differences = {
            cause: cllr_difference([runs[first]["test"]], [runs[second]["test"]], len(CONTRASTS))
            for cause, (first, second) in CONTRASTS.items()
        }
        designs = {design: _outcome(each) for design, each in runs.items()}
        return row.model_copy(update={"designs": designs, "differences": differences})

    def _tested(
        self, systems: Sequence[System], design: DesignName, role: Role, scores: Scores, run: Run
    ) -> list[ScoredTrials]:
        """The case-like trials of that role's speakers, for each seed."""
        trained_on, calibrated_on = _DATA[design]
        test, calibration = Part(role), Part(role, calibrated_on)
        cells, protocol, results = self._cells(systems), self.protocols[test], []
        for seed in range(self.settings.seeds):
            own = scores(cells[trained_on, seed], "-".join(test))
            log10_lr = cross_validated_log10_lr(
                scores(cells[trained_on, seed], "-".join(calibration)),
                self.protocols[calibration].pairs,
                regularisation(systems),
                run,
                applied_to=(own, protocol.pairs),
            )
            results.append(named_trials(protocol, own, log10_lr))
        return results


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
