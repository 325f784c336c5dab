"""From a practitioner's choices to the inputs of an analysis, with its counts and warnings."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.analyses.mismatches import mismatches, unsimulated
from voicecase.app.analyses.obstacles import hopeless_pairs, require_current_conditions
from voicecase.app.analyses.schemas import MOST_SPEAKERS, AnalysisPlan, AnalysisPreview
from voicecase.app.analyses.voices import with_reasons
from voicecase.app.analyses.wording import arrangement
from voicecase.app.cases.tables import Case
from voicecase.app.comparisons.service import lay_out
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.core.database import find
from voicecase.app.core.errors import NotFound
from voicecase.app.core.site import site_of
from voicecase.app.exhibits import markings
from voicecase.app.exhibits.service import markings_of
from voicecase.app.exhibits.speakers import require_no_control
from voicecase.app.exhibits.tables import Marking
from voicecase.app.methods.service import require_usable_method
from voicecase.app.methods.tables import Method
from voicecase.app.populations.tables import PopulationRecording
from voicecase.app.validations.setups import SetupDraft, draft_setup, selected_recording_ids
from voicecase.engine.errors import Refusal
from voicecase.pipeline.casework.voices import divided, voices_of
from voicecase.pipeline.checks.exhibits import require_outside_population
from voicecase.pipeline.design import default_match
from voicecase.pipeline.recording import SIDES, Side


@dataclass(frozen=True)
class Draft:
    inputs: AnalysisInputs
    comparisons: list[StoredComparison]
    basis: SetupDraft | Method
    preview: AnalysisPreview


def draft(db: Session, case: Case, plan: AnalysisPlan) -> Draft:
    """Reads no audio and writes nothing."""
    chosen = _chosen(db, case, plan)
    inputs = with_reasons(db, _inputs(db, case, plan, chosen))
    qualities = [markings.get_version(db, marking).quality for _, marking in chosen]
    speech_s = [each.net_speech_s for each in qualities]
    exhibits = [each.recording(site_of(db).files.location(each.sha256)) for each in inputs.markings]
    if plan.method_id:
        if plan.population_id:
            raise Refusal("Choose a method or a population, and not both.")
        require_usable_method(db, method := find(db, Method, plan.method_id))
        used = PopulationRecording.id.in_(selected_recording_ids(db, method.setup))
        require_outside_population(
            exhibits, set(db.scalars(select(PopulationRecording.sha256).where(used)))
        )
        rows = lay_out(inputs.voices, speech_s, combines=False)
        systems = [each.system() for each in method.setup.settings.systems]
        warnings = [*hopeless_pairs(inputs, rows, exhibits, speech_s, systems), *inputs.cautions]
        preview = AnalysisPreview(warnings=warnings, arrangement=arrangement(inputs, rows))
        return Draft(inputs, rows, method, preview)
    sessions = sum(
        max(len(part) for v in inputs.voices[side] for part in divided(v, speech_s, combines=True))
        for side in SIDES
    )
    deciding = tuple(
        max((n for n, (own, _) in enumerate(chosen) if own == side), key=speech_s.__getitem__)
        for side in SIDES
    )
    setup = draft_setup(db, plan, [inputs.markings[n] for n in deciding], case.id, sessions)
    require_outside_population(exhibits, setup.selection.sha256s)
    require_current_conditions(db, plan)
    rows = lay_out(inputs.voices, speech_s, combines=setup.selection.combines)
    decides = plan.match is None and "language" in default_match(setup.selection.test, [])
    inputs = inputs.model_copy(
        update={
            "unlike": tuple(unsimulated(db, setup, inputs.markings, qualities)),
            "style_options": setup.selection.style_options,
            "language_decides": decides,
            "deciding": deciding,
        }
    )
    scored = [row for row in rows if not row.pools]
    found = setup.preview({side: max(len(row.voice(side)) for row in scored) for side in SIDES})
    systems = [each.system() for each in setup.settings.systems]
    hopeless = hopeless_pairs(inputs, rows, exhibits, speech_s, systems)
    warnings = [*hopeless, *found.warnings, *mismatches(setup, inputs.markings), *inputs.cautions]
    own = {"warnings": warnings, "arrangement": arrangement(inputs, rows)}
    return Draft(inputs, rows, setup, AnalysisPreview(**dict(found) | own))


def preview_plan(db: Session, case: Case, plan: AnalysisPlan) -> AnalysisPreview:
    """With a method, it also tests the fit of some exhibits."""
    try:
        drafted = draft(db, case, plan)
        if isinstance(drafted.basis, Method):
            from voicecase.app.analyses.serving import try_method  # slow to import

            drafted.preview.warnings[:0] = try_method(
                site_of(db), drafted.basis, drafted.inputs, drafted.comparisons
            )
    except NotFound:
        raise
    except Refusal as refusal:
        return AnalysisPreview(refusal=str(refusal))
    return drafted.preview


def _chosen(db: Session, case: Case, plan: AnalysisPlan) -> list[tuple[Side, Marking]]:
    """In the order of their upload, whatever the order in which they were picked."""
    every, picked = markings_of(db, case.id), (set(plan.questioned), set(plan.known))
    if (picked[0] | picked[1]) - every.keys():
        raise NotFound("This case has no such exhibit or marking.")
    questioned, others = ([each for each in every.values() if each.id in ids] for ids in picked)
    for marking in (*questioned, *others):
        require_no_control(marking.speaker)
    for marking in questioned:
        if marking.speaker.side == "known":
            raise Refusal(f"{marking.title} is a known recording, not a questioned one.")
        if marking.id in picked[1]:
            raise Refusal(f"{marking.title} is on both sides. It cannot be compared with itself.")
    if len({each.speaker.side for each in others}) > 1:
        raise Refusal(
            "Compare with known speakers or with other questioned ones, and not with both."
        )
    return [
        (side, each) for side, own in zip(SIDES, (questioned, others), strict=True) for each in own
    ]


def _inputs(
    db: Session, case: Case, plan: AnalysisPlan, chosen: Sequence[tuple[Side, Marking]]
) -> AnalysisInputs:
    suspects = chosen[-1][1].speaker.side == "known"
    if suspects and not case.declared_at:
        raise Refusal(
            "Declare first, under Propositions, that the suspect is not in the population."
        )
    taken = [
        markings.snapshot_of(db, each).model_copy(update={"side": side}) for side, each in chosen
    ]
    voices = voices_of(taken, pooled=plan.pooled, suspects=suspects)
    if plan.pooled and len(voices["questioned"]) > 1:
        raise Refusal(
            "These questioned markings are named as different speakers, so they cannot be pooled."
        )
    if plan.pooled and len(set(plan.questioned)) > 1 and not plan.pooling_grounds:
        raise Refusal("State your grounds for taking the questioned recordings as one speaker's.")
    if len(voices["known"]) > MOST_SPEAKERS:
        raise Refusal(f"An analysis compares with up to {MOST_SPEAKERS} speakers. Choose fewer.")
    beside = dict.fromkeys(other for _, each in chosen for other in each.exhibit.markings)
    controls = [
        each
        for each in beside
        if each.speaker.control and not markings.not_ready(each, markings.latest(db, each))
    ]
    return AnalysisInputs(
        controls=tuple(markings.snapshot_of(db, each) for each in controls),
        control_ids=tuple(each.id for each in controls),
        plan=plan,
        relevant_population=case.relevant_population,
        markings=tuple(taken),
        marking_ids=tuple(each.id for _, each in chosen),
        extends_declaration=any(
            case.declared_at and each.speaker.created_at > case.declared_at
            for _, each in chosen
            if each.speaker.side == "known"
        ),
        suspects=suspects,
        voices=voices,
    )
