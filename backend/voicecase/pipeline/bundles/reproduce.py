"""Recomputing a bundle's results from its own files, and holding them against what it records.

Each LR comes again from the exhibits and the trained system, and each metric from the trials.
Training cannot be repeated, since a bundle holds no population audio.
"""

import re
from collections.abc import Iterator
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
    OpenBundle,
    open_bundle,
)
from voicecase.pipeline.compare import compare
from voicecase.pipeline.recording import SIDES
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
    questioned: tuple[str, ...]
    known: tuple[str, ...]
    log10_lr: float | None
    """As recomputed."""
    refusal: str | None
    checks: tuple[Check, ...]


class ReproducedAnalysis(Frozen):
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
    reproduced: bool
    reference: str
    synthetic: bool
    bundle_sha256: str
    analyses: tuple[ReproducedAnalysis, ...]
    version_differences: tuple[str, ...]


def reproduce(path: Path, workspace: Workspace) -> Reproduction:
    with open_bundle(path) as bundle:
        case, analyses = bundle.case, []
        for done, analysis in enumerate(case.analyses):
            workspace.progress("Recomputing the analyses", done, len(case.analyses))
            analyses.append(_analysis(bundle, analysis, workspace))
    workspace.progress("Recomputing the analyses", len(analyses), len(analyses))
    here = software_versions()
    differences = {
        f"{name} was {version}, and is {here[name]} here"
        for analysis in case.analyses
        if analysis.validation
        for name, version in analysis.validation.result.versions.items()
        if here.get(name, version) != version
    }
    return Reproduction(
        reproduced=all(check.agrees for analysis in analyses for check in analysis.checks),
        reference=case.reference,
        synthetic=case.synthetic,
        bundle_sha256=bundle.sha256,
        analyses=tuple(analyses),
        version_differences=tuple(sorted(differences)),
    )


def _analysis(
    bundle: OpenBundle, analysis: BundledAnalysis, workspace: Workspace
) -> ReproducedAnalysis:
    metrics: list[Check] = []
    skipped: list[str] = []
    comparisons: list[ReproducedComparison] = []
    if validation := analysis.validation:
        trials = read_trials(bundle.paths[validation.trials_sha256], name="trials.csv")
        stored = validation.result.evaluation.metrics
        recorded, recomputed = dict(_numbers(stored)), dict(_numbers(measure(trials)))
        if stored.definitions == 1:
            skipped = [n for n, v in recorded.items() if _REDEFINED.search(n) and v is not None]
            recomputed["bounds low"], recomputed["bounds high"] = elub(trials, ordered=True)
            recorded = {n: v for n, v in recorded.items() if not _REDEFINED.search(n)}
            recomputed = {name: recomputed.get(name) for name in recorded}
        metrics = [_check(n, recorded.get(n), recomputed.get(n)) for n in recorded | recomputed]
        system = load_system(bundle.paths[validation.system_sha256])
        # The caps that the system applies must be those that these trials give.
        for end, bound in zip(("low", "high"), system.description.bounds, strict=True):
            metrics.append(_check(f"system bounds {end}", bound, recomputed.get(f"bounds {end}")))
        comparisons = [_comparison(bundle, system, c, workspace) for c in analysis.comparisons]
    elif analysis.comparisons:
        raise Refusal(f"The bundle lacks the validation of analysis {analysis.number}.")
    return ReproducedAnalysis(
        number=analysis.number,
        method=analysis.method,
        metrics=tuple(metrics),
        not_compared=tuple(skipped),
        comparisons=tuple(comparisons),
    )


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
    bundle: OpenBundle, system: CalibratedSystem, stored: BundledComparison, workspace: Workspace
) -> ReproducedComparison:
    recordings = [each.recording(bundle.paths[each.sha256]) for each in stored.exhibits]
    if system.description.superseded:
        recordings = [replace(each, decoding=1) for each in recordings]
    questioned, known = ([each for each in recordings if each.side == side] for side in SIDES)
    result: Comparison | None = None
    refusal = None
    try:
        result = compare(system, questioned, known, workspace)
    except Refusal as error:
        refusal = str(error)
    return ReproducedComparison(
        questioned=tuple(each.name for each in questioned),
        known=tuple(each.name for each in known),
        log10_lr=result.log10_lr if result else None,
        refusal=refusal,
        checks=tuple(
            _check(name, getattr(stored.result, name, None), getattr(result, name, None))
            for name in ("log10_lr", "log10_lr_unbounded")
        ),
    )


def _check(name: str, recorded: float | None, recomputed: float | None) -> Check:
    if recorded is None or recomputed is None:
        agrees = recorded is recomputed
    else:
        agrees = abs(recorded - recomputed) <= TOLERANCE
    return Check(name=name, recorded=recorded, recomputed=recomputed, agrees=agrees)
