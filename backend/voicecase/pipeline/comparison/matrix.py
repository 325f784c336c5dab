"""All pairs of a case's exhibits, each represented once, and the LR of each pair."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.fingerprint import find_copies
from voicecase.engine.calibration.model import Calibration, calibrate
from voicecase.engine.errors import Refusal
from voicecase.engine.evidence import sharing
from voicecase.engine.evidence.sharing import Degree
from voicecase.engine.evidence.verbal import format_lr
from voicecase.engine.run import Run
from voicecase.engine.validation.trials import SpeakerPairs
from voicecase.pipeline.checks.acceptance import require_usable
from voicecase.pipeline.checks.circumstances import differences
from voicecase.pipeline.checks.exhibits import (
    population_copies,
    require_combinable,
    require_different,
    require_outside_population,
)
from voicecase.pipeline.checks.population import in_units
from voicecase.pipeline.checks.voices import require_one_voice
from voicecase.pipeline.comparison.controls import as_control, beside, control_ratio
from voicecase.pipeline.comparison.examining import examine_all, unfit_together
from voicecase.pipeline.comparison.pieces import Pieces
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.pipeline.results import CAPPED, IN_PIECES, Comparison, ControlRatio, PieceRatio
from voicecase.pipeline.speech.utterances import PAST_LIMIT
from voicecase.pipeline.validation.archive import CalibratedSystem
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace

Group = Sequence[Recording]
"""Recordings of one speaker that are combined."""


class Matrix:
    """Exhibits are known by their place in `exhibits`."""

    def __init__(
        self,
        system: CalibratedSystem,
        groups: dict[Side, Sequence[Group]],
        workspace: Workspace,
        controls: Sequence[Recording] = (),
    ) -> None:
        self.system, self.description = system, system.description
        listed = [(side, each) for side in SIDES for group in groups[side] for each in group]
        places = iter(range(len(listed)))
        self.groups = {side: [[next(places) for _ in g] for g in groups[side]] for side in SIDES}
        count = len(listed)
        for side in SIDES:
            own = beside(controls, [each for group in groups[side] for each in group])
            listed += [(side, as_control(controls[n])) for n in own]
        self.controls = {
            s: [n for n in range(count, len(listed)) if listed[n][0] == s] for s in SIDES
        }
        self.exhibits = examine_all(system.models, listed, workspace)
        fingerprints = [each.fingerprint for each in self.exhibits[:count]]
        self.copies = set(find_copies(fingerprints))
        self.in_population = population_copies(fingerprints, system.fingerprints)
        self.trained_on = system.validation["train_sha256"].astype(str).tolist()
        self.tested_on = system.validation["test_sha256"].astype(str).tolist()
        self.pieces = {n: each.pieces for n, each in enumerate(self.exhibits) if each.pieces}
        with workspace.running() as run:
            self._score([[n for n in self.pieces if listed[n][0] == side] for side in SIDES], run)

    def _score(self, sides: list[list[int]], run: Run) -> None:
        """All pairs of pieces, in `scores`, where each exhibit has the rows or columns `spans`."""
        self.spans: dict[int, slice] = {}
        for side in sides:
            counts = [len(self.pieces[n].spans_s) for n in side]
            ends = zip(side, counts, accumulate(counts), strict=True)
            self.spans |= {n: slice(end - count, end) for n, count, end in ends}
        if all(sides):
            matrices = []
            for number, each in enumerate(self.system.trained):
                one, other = (
                    [piece for n in side for piece in self.pieces[n].representations[number]]
                    for side in sides
                )
                matrices.append(each.compare(one, other, run))
            self.scores = np.stack(matrices, axis=-1)

    def cell(self, questioned: list[int], known: list[int]) -> Comparison | Refusal:
        groups: dict[Side, list[int]] = {"questioned": questioned, "known": known}
        try:
            self._require_comparable(groups)
        except Refusal as refusal:
            return refusal.with_traceback(None)
        if isinstance(outcome := self._outcome(groups), Refusal):
            return outcome
        controls = tuple(self._controls(groups, outcome.log10_lr))
        return outcome.model_copy(update={"controls": controls}) if controls else outcome

    def _controls(self, groups: dict[Side, list[int]], log10_lr: float) -> Iterator[ControlRatio]:
        for side, places in self.controls.items():
            controls = self._recordings(places)
            for n in beside(controls, self._recordings(groups[side])):
                outcome = self._outcome(groups | {side: [places[n]]})
                yield control_ratio(controls[n], side, outcome, log10_lr)

    def _outcome(self, groups: dict[Side, list[int]]) -> Comparison | Refusal:
        try:
            self._require_covered(groups)
            return self._compare(*groups.values())
        except Refusal as refusal:
            return refusal.with_traceback(None)

    def _recordings(self, places: Sequence[int]) -> list[Recording]:
        return [self.exhibits[n].recording for n in places]

    def _require_comparable(self, groups: dict[Side, list[int]]) -> None:
        for side, group in groups.items():
            require_combinable(self._recordings(group))
            if len(group) != (combined := self.description.sides[side].combined):
                raise Refusal(
                    f"This validation is for {combined} {side} recording(s) at a time, not "
                    f"{len(group)}. Start an analysis that mirrors the case."
                )
        places = [*groups["questioned"], *groups["known"]]
        require_different({n: self.exhibits[n].recording for n in places}, self.copies)
        for place, recording in zip(places, self._recordings(places), strict=True):
            # One calibration can be fitted again without a test recording's speaker.
            refittable = self.description.folds == 1 and not self.description.shared_calibration
            if not (refittable and recording.sha256 in self.tested_on):
                copied = place in self.in_population
                require_outside_population([recording], self.trained_on, copied=copied)

    def _require_covered(self, groups: dict[Side, list[int]]) -> None:
        for fit in (self.exhibits[place].fit for group in groups.values() for place in group):
            require_one_voice(fit.second_voices or ())
            if refusal := fit.refusal:
                raise Refusal(refusal)
        for pair in product(*groups.values()):
            if refusal := unfit_together(self.system.models, *(self.exhibits[n] for n in pair)):
                raise Refusal(refusal)

    def _compare(self, questioned: list[int], known: list[int]) -> Comparison:
        description, places = self.description, [*questioned, *known]
        calibration, notes = _calibration(self.system, self._recordings(places))
        pairs = list(product(questioned, known))
        blocks = [self._inputs(*pair) for pair in pairs]
        # Every exhibit's pieces take turns, so that each turn is a trial as it was validated.
        rows, columns = np.max([block.shape[:2] for block in blocks], axis=0)
        turns = np.mean([_resized(block, rows, columns) for block in blocks], axis=0)
        scores = turns[..., : len(description.systems)]
        log10_lrs, found = calibration.log10_lr(scores), self._degree(pairs)
        if found and (shared := description.shared_calibration):
            if_shared = shared.log10_lr(turns[..., : len(shared.weights)])
            log10_lrs = sharing.cautious_log10_lr(log10_lrs, if_shared, found)
            strangeness = turns[..., len(description.systems) :]
            margins = sharing.strangeness_margin(self.system.models.sharing, strangeness, found)
            log10_lrs = sharing.held_back(log10_lrs, margins)
        log10_lrs = sharing.held_back(log10_lrs, description.margin)
        unbounded = float(log10_lrs.mean())
        if not np.isfinite(unbounded):
            raise Refusal("These recordings give no finite score. Check that they hold speech.")
        (low, high), finding = description.bounds, found and sharing.finding(found)
        if finding == "shared" and description.shared_bounds:
            low, high = (
                max(low, description.shared_bounds[0]),
                min(high, description.shared_bounds[1]),
            )
        capped = min(max(unbounded, low), high)
        notes += self._notes(places)
        if capped != unbounded:
            notes.append(
                f"{CAPPED} {format_lr(unbounded)} was capped at {format_lr(capped)}, the "
                "furthest that the validation data support."
            )
        by_turn = dict.fromkeys(questioned, log10_lrs.mean(axis=1))
        by_turn |= dict.fromkeys(known, log10_lrs.mean(axis=0))
        recordings = dict(zip(SIDES, map(self._recordings, (questioned, known)), strict=True))
        names = [each.label for each in description.systems]
        return Comparison(
            log10_lr=capped,
            log10_lr_unbounded=unbounded,
            bounds=(low, high),
            scores=dict(zip(names, scores.mean(axis=(0, 1)).tolist(), strict=True)),
            exhibits=tuple(self.pieces[n].use for n in places),
            pieces=tuple(r for n in places for r in _piece_ratios(self.pieces[n], by_turn[n])),
            sharing=finding,
            notes=tuple(dict.fromkeys(notes)),
            differences=differences(recordings, description.sides, description.gap_days),
            system_sha256=self.system.sha256,
            versions=software_versions(),
        )

    def _inputs(self, questioned: int, known: int) -> Floats:
        """Each pair of pieces' scores, and then their mean strangeness."""
        strange = (
            self.pieces[questioned].strangeness[:, None] + self.pieces[known].strangeness
        ) / 2
        return np.dstack([self.scores[self.spans[questioned], self.spans[known]], strange])

    def _degree(self, pairs: Sequence[tuple[int, int]]) -> Degree | None:
        model, stated = self.system.models.sharing, self.description.sharing or "unknown"
        if not model:
            return None
        profiles = ((self.pieces[q].profiles, self.pieces[k].profiles) for q, k in pairs)
        degrees = [np.mean(sharing.degree(model, *each, stated), axis=(1, 2)) for each in profiles]
        return Degree(*np.mean(degrees, axis=0))

    def _notes(self, places: Sequence[int]) -> Iterator[str]:
        for place in places:
            use, count = self.pieces[place].use, len(self.pieces[place].spans_s)
            validated = self.system.models.amounts[use.side]
            for amount, each, size in zip(use.amounts, self.system.trained, validated, strict=True):
                if amount.used < amount.available:
                    yield (
                        f"{use.title} was cut to its first {in_units(amount.used, each.system)}, "
                        f"of {round(amount.available, 1):g}: the amount that was validated."
                    )
                elif count > 1 and amount.available > size:
                    unit, decimals = (" s", 1) if amount.unit == "seconds" else ("", 0)
                    size_in_words = in_units(round(size, 1), each.system)
                    yield (
                        f"{use.title} was scored in {count} pieces of "
                        f"{size_in_words}, {IN_PIECES} {amount.available:.{decimals}f}{unit}."
                    )
            if self.pieces[place].past_limit:
                yield f"{use.title}: {PAST_LIMIT}"
        for side, result in self.description.sides.items():
            if result.combined > 1:
                yield (
                    f"{result.combined} {side} recordings were combined by averaging their scores, "
                    "as in the validation."
                )


def _turns(count: int, turns: int) -> Floats:
    """How much each of some pieces weighs in each turn, where all weigh alike: (turns, pieces)."""
    overlaps = np.minimum.outer(np.arange(1, turns + 1) / turns, np.arange(1, count + 1) / count)
    overlaps -= np.maximum.outer(np.arange(turns) / turns, np.arange(count) / count)
    return np.maximum(overlaps, 0) * turns


def _resized(block: Floats, rows: int, columns: int) -> Floats:
    if block.shape[:2] == (rows, columns):
        return block
    one, other = _turns(block.shape[0], rows), _turns(block.shape[1], columns)
    return np.einsum("rq,qks,ck->rcs", one, block, other, optimize=True)


def _piece_ratios(pieces: Pieces, by_turn: Floats) -> Iterator[PieceRatio]:
    weights = _turns(len(pieces.spans_s), len(by_turn))
    log10_lrs = (by_turn @ weights / weights.sum(axis=0)).tolist()
    name, side = pieces.use.title, pieces.use.side
    for (start_s, end_s), log10_lr in zip(pieces.spans_s, log10_lrs, strict=True):
        yield PieceRatio(name=name, side=side, start_s=start_s, end_s=end_s, log10_lr=log10_lr)


def _calibration(
    system: CalibratedSystem, exhibits: Sequence[Recording]
) -> tuple[Calibration, list[str]]:
    """The validation's, less the trials of any test speaker whose recording is an exhibit."""
    calibration, arrays = system.description.calibration, system.validation
    tested = np.isin(arrays["test_sha256"], [exhibit.sha256.encode() for exhibit in exhibits])
    if not tested.any():
        return calibration, []
    others = ~np.isin(arrays["trial_speakers"], arrays["test_speaker"][tested]).any(axis=0)
    pairs = SpeakerPairs(*arrays["trial_speakers"][:, others].astype(str))
    note = (
        "An exhibit is one of the validation's own test recordings, so the LR was calibrated "
        "without that speaker's trials. In casework, the suspect must be outside the population."
    )
    refitted = calibrate(arrays["trial_scores"][others], pairs, calibration.settings)
    require_usable(system.description.verdict, system.description.cllr, refitted)
    return refitted, [note]
