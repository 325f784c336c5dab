"""Recomputing a bundle's results from its own files, and holding them against what it records.

Each LR comes again from the exhibits and the trained system, and each metric from the trials.
Training cannot be repeated, since a bundle holds no population audio.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from voicecase.engine.calibration.bounds import elub
from voicecase.engine.errors import Refusal
from voicecase.engine.settings import Frozen
from voicecase.engine.validation.evaluate import measure
from voicecase.engine.validation.results import Metrics
from voicecase.formats.tables.trial_table import read_trials
from voicecase.pipeline.bundles.case import (
    BundledAnalysis,
    BundledComparison,
    BundledValidation,
    OpenBundle,
    open_bundle,
)
from voicecase.pipeline.casework.pooling import pooled
from voicecase.pipeline.casework.voices import Voice, controls_of, sessions_of
from voicecase.pipeline.compare import compare_all
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.results import Comparison
from voicecase.pipeline.validation.archive import CalibratedSystem, load_system
from voicecase.pipeline.versions import software_versions
from voicecase.pipeline.workspace import Workspace

TOLERANCE = 0.001
_REDEFINED = re.compile("ci95|interval")
"""The figures of the first definitions that can no longer be computed."""


class Check(Frozen):
    """None stands for a value that could not be had, such as the LR of a refused comparison."""

    name: str
    recorded: float | None
    recomputed: float | None
    agrees: bool


class ReproducedComparison(Frozen):
    """One LR, computed again."""

    questioned: tuple[str, ...]
    known: tuple[str, ...]
    log10_lr: float | None
    """As recomputed."""
    refusal: str | None
    checks: tuple[Check, ...]


class ReproducedAnalysis(Frozen):
    """An analysis's metrics and LRs, computed again."""

    number: int
    method: str
    metrics: tuple[Check, ...]
    """Empty if its validation never finished."""
    not_compared: tuple[str, ...]
    """Recorded figures that were computed by an earlier definition."""
    comparisons: tuple[ReproducedComparison, ...]

    @property
    def checks(self) -> list[Check]:
        return [*self.metrics, *(check for each in self.comparisons for check in each.checks)]


class Reproduction(Frozen):
    """Whether a bundle's results come out as it records them."""

    reproduced: bool
    reference: str
    synthetic: bool
    bundle_sha256: str
    laboratory: str
    signed_by: str | None
    """The fingerprint of the key whose signature holds. None for a bundle from before signing."""
    analyses: tuple[ReproducedAnalysis, ...]
    version_differences: tuple[str, ...]


def reproduce(path: Path, workspace: Workspace, key: str | None = None) -> Reproduction:
    """Check the bundle at that path, and compute its results again.

    `key` is the fingerprint of the key that must have signed it.
    """
    with open_bundle(path) as bundle:
        if key is not None and re.sub(r"[\s:]", "", key).lower() != bundle.signed_by:
            how = f"signed by the key {bundle.signed_by}" if bundle.signed_by else "not signed"
            raise Refusal(
                f"The bundle is {how}, so it is not shown to come from the holder of that key."
            )
        case, analyses = bundle.case, []
        for done, analysis in enumerate(case.analyses):
            workspace.progress("Recomputing the analyses", done, len(case.analyses))
            analyses.append(_analysis(bundle, analysis, workspace))
    workspace.progress("Recomputing the analyses", len(analyses), len(analyses))
    here = software_versions()
    differences = {
        f"{name} was {version}, and is {here[name]} here"
        for analysis in case.analyses
        for validation in analysis.validations
        for name, version in validation.result.versions.items()
        if here.get(name, version) != version
    }
    return Reproduction(
        reproduced=all(check.agrees for analysis in analyses for check in analysis.checks),
        reference=case.reference,
        synthetic=case.synthetic,
        bundle_sha256=bundle.sha256,
        laboratory=case.laboratory,
        signed_by=bundle.signed_by,
        analyses=tuple(analyses),
        version_differences=tuple(sorted(differences)),
    )


def _analysis(
    bundle: OpenBundle, analysis: BundledAnalysis, workspace: Workspace
) -> ReproducedAnalysis:
    metrics: list[Check] = []
    skipped: list[str] = []
    rows = analysis.comparisons
    outcomes: dict[int, Comparison | Refusal] = {}
    for validation in analysis.validations:
        system = load_system(bundle.paths[validation.system_sha256])
        checks, left_out = _metrics(bundle, validation, system)
        which = f" of validation {validation.number}" if analysis.validations[1:] else ""
        metrics += [check.model_copy(update={"name": check.name + which}) for check in checks]
        skipped += left_out
        usable = validation.accepted and validation.result.verdict != "unusable"
        own = {
            n: row for n, row in enumerate(rows) if row.validation == validation.number and row.at
        }
        outcomes |= _compared(bundle, analysis, own, system, workspace) if usable and own else {}
    parts = defaultdict(list)
    for place, row in enumerate(rows):
        if row.part_of is not None and isinstance(part := outcomes.get(place), Comparison):
            parts[row.part_of].append(part)
    outcomes |= {place: pooled(own) for place, own in parts.items()}
    return ReproducedAnalysis(
        number=analysis.number,
        method=analysis.method,
        metrics=tuple(metrics),
        not_compared=tuple(skipped),
        comparisons=tuple(
            _comparison(analysis, row, outcomes.get(place))
            for place, row in enumerate(rows)
            if row.result or (row.refusal and place in outcomes)
        ),
    )


def _metrics(
    bundle: OpenBundle, validation: BundledValidation, system: CalibratedSystem
) -> tuple[list[Check], list[str]]:
    """The checks, and the names of the figures that cannot be checked."""
    trials = read_trials(bundle.paths[validation.trials_sha256], name="trials.csv")
    stored, skipped = validation.result.evaluation.metrics, []
    recorded, recomputed = dict(_numbers(stored)), dict(_numbers(measure(trials)))
    if stored.definitions == 1:
        skipped = [n for n, v in recorded.items() if _REDEFINED.search(n) and v is not None]
        recomputed["bounds low"], recomputed["bounds high"] = elub(trials, ordered=True)
        recorded = {n: v for n, v in recorded.items() if not _REDEFINED.search(n)}
        recomputed = {name: recomputed.get(name) for name in recorded}
    checks = [_check(n, recorded.get(n), recomputed.get(n)) for n in recorded | recomputed]
    # The caps that the system applies must be those that these trials give.
    for end, bound in zip(("low", "high"), system.description.bounds, strict=True):
        checks.append(_check(f"system bounds {end}", bound, recomputed.get(f"bounds {end}")))
    return checks, skipped


def _compared(
    bundle: OpenBundle,
    analysis: BundledAnalysis,
    rows: Mapping[int, BundledComparison],
    system: CalibratedSystem,
    workspace: Workspace,
) -> dict[int, Comparison | Refusal]:
    def heard(voice: Voice) -> list[Recording]:
        own = ([analysis.exhibits[place] for place in session] for session in voice)
        found = sessions_of(own, bundle.paths.__getitem__)
        return [replace(r, decoding=1) for r in found] if system.description.superseded else found

    ones = {voice: n for n, voice in enumerate({row.questioned for row in rows.values()})}
    others = {voice: n for n, voice in enumerate({row.known for row in rows.values()})}
    controls = controls_of(analysis.controls, bundle.paths.__getitem__)
    try:
        matrix = compare_all(
            system, list(map(heard, ones)), list(map(heard, others)), workspace, controls
        )
    except Refusal as refusal:
        return dict.fromkeys(rows, refusal)
    return {place: matrix[ones[row.questioned]][others[row.known]] for place, row in rows.items()}


def _numbers(metrics: Metrics) -> Iterator[tuple[str, float | None]]:
    yield from metrics.model_dump(
        exclude={"definitions", "distinct", "bounds", "intervals"}
    ).items()
    yield from metrics.distinct or ()
    pairs = {f"{name} interval": ends for name, ends in metrics.intervals.items()}
    for name, ends in ({"bounds": metrics.bounds} | pairs).items():
        if ends:
            yield from zip((f"{name} low", f"{name} high"), ends, strict=True)


def _comparison(
    analysis: BundledAnalysis, stored: BundledComparison, outcome: Comparison | Refusal | None
) -> ReproducedComparison:
    result = outcome if isinstance(outcome, Comparison) else None
    questioned, known = (
        tuple(analysis.exhibits[place].name for session in voice for place in session)
        for voice in (stored.questioned, stored.known)
    )
    recorded, found = _ratios(stored.result), _ratios(result)
    return ReproducedComparison(
        questioned=questioned,
        known=known,
        log10_lr=result.log10_lr if result else None,
        refusal=None if result else str(outcome or "It has no accepted validation."),
        checks=tuple(
            _check(name, recorded.get(name), found.get(name)) for name in recorded | found
        ),
    )


def _ratios(result: Comparison | None) -> dict[str, float | None]:
    own = {name: getattr(result, name, None) for name in ("log10_lr", "log10_lr_unbounded")}
    controls = enumerate(result.controls or () if result else (), 1)
    return own | {f"log10_lr of control {number}": each.log10_lr for number, each in controls}


def _check(name: str, recorded: float | None, recomputed: float | None) -> Check:
    if recorded is None or recomputed is None:
        agrees = recorded is recomputed
    else:
        agrees = abs(recorded - recomputed) <= TOLERANCE
    return Check(name=name, recorded=recorded, recomputed=recomputed, agrees=agrees)
