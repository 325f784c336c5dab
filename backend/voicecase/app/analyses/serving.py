"""Putting an analysis's pairs under the validations of an approved method."""

import math
from collections.abc import Collection, Sequence
from functools import partial

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.analyses.pending import Pending, unassigned
from voicecase.app.analyses.tables import ValidationUse
from voicecase.app.analyses.validating import analysis_of
from voicecase.app.analyses.voices import keep_findings
from voicecase.app.comparisons.service import comparisons_of, conclude_all
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.core.site import Site
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.methods.service import require_usable_method
from voicecase.app.methods.tables import Method
from voicecase.app.validations.running import system_of
from voicecase.app.validations.schemas import SetupSettings
from voicecase.app.validations.tables import Validation
from voicecase.engine.errors import Refusal
from voicecase.pipeline.casework.methods import Offered, Served, serve
from voicecase.pipeline.casework.pairs import Pairs
from voicecase.pipeline.casework.voices import Voice
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.workspace import Workspace

SAMPLE = 4
"""How many voices of each side a preview tests."""


def serve_analysis(job: Attempt) -> None:
    """Starting the analysis was the practitioner's acceptance."""
    with job.transaction() as db:
        analysis = analysis_of(db, job)
        assert analysis.method
        require_usable_method(db, analysis.method)
        usable, settings = _usable(analysis.method), analysis.setup.settings
        offered = [_offered(job.site, each) for each in usable]
        rows = unassigned(comparisons_of(db, analysis.id))
        pending = Pending(analysis.inputs, rows, job.site.files.path)
    served = _served(pending, settings, offered, job.workspace())
    with job.transaction() as db:
        analysis = analysis_of(db, job)
        assert analysis.method
        rows, usable = comparisons_of(db, analysis.id), _usable(analysis.method)
        for each in served:
            validation = None if each.place is None else usable[each.place]
            pending.assign(rows, each.pairs, validation)
            keep_findings(db, analysis.inputs, each.fits)
            if validation:
                use = ValidationUse(
                    validation=validation, number=validation.number, fits=tuple(each.fits)
                )
                use.accepted_by_id, use.accepted_at = analysis.started_by_id, analysis.created_at
                note = analysis.method.approval_note
                use.acceptance_reason = note and f"The method was approved with this note: {note}"
                analysis.uses.append(use)
        conclude_all(rows)
        analysis.grouped = True


def try_method(
    site: Site, method: Method, inputs: AnalysisInputs, rows: Sequence[StoredComparison]
) -> list[str]:
    """Why some pairs of a sample lie outside its scope. It refuses if they all do."""
    rows = unassigned(rows)
    sample = {side: _spread(inputs, {row.voice(side) for row in rows}) for side in SIDES}
    tried = [row for row in rows if all(row.voice(side) in sample[side] for side in SIDES)]
    offered = [_offered(site, each) for each in _usable(method)]
    workspace = Workspace(site.cache_folder, keeps_exhibits=True)
    served = _served(
        Pending(inputs, tried, site.files.path), method.setup.settings, offered, workspace
    )
    refusals = [why for each in served for why in each.pairs.values()]
    reasons = list(dict.fromkeys(filter(None, refusals)))
    if all(refusals):
        raise Refusal(" ".join(reasons[:2]))
    if len(tried) < len(rows):
        reasons.append(
            f"The fit was tested on {len(tried)} of the {len(rows):,} pairs. The analysis tests "
            "every pair, and refuses those that do not fit."
        )
    return reasons


def _spread(inputs: AnalysisInputs, voices: Collection[Voice]) -> list[Voice]:
    """A few, from the most marked speech to the least."""

    def marked_s(voice: Voice) -> float:
        return sum(
            r.duration_s for s in inputs.snapshots(voice) for m in s for r in m.regions or ()
        )

    ranked = sorted(sorted(voices), key=marked_s, reverse=True)
    return ranked[:: math.ceil(len(ranked) / SAMPLE)]


def _usable(method: Method) -> list[Validation]:
    return [each for each in method.setup.validations if each.verdict != "unusable"]


def _offered(site: Site, validation: Validation) -> Offered:
    amounts = {side: min(s.amounts[side] for s in validation.result.systems) for side in SIDES}
    return Offered(amounts, partial(system_of, site, validation.system_sha256))


def _served(
    pending: Pending, settings: SetupSettings, offered: Sequence[Offered], workspace: Workspace
) -> list[Served]:
    pairs = Pairs(pending.groups, [each.system() for each in settings.systems], workspace)
    valid, refused = pending.screened(pairs)
    return [Served(None, refused), *serve(offered, pairs, valid)]
