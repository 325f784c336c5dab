"""Everything that an analysis froze when it started, and the pipeline's view of it."""

from pathlib import Path
from uuid import UUID

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from voicecase.app.analyses.schemas import AnalysisPlan
from voicecase.app.analyses.tables import Analysis
from voicecase.app.cases.schemas import Propositions
from voicecase.app.core.site import site_of
from voicecase.app.populations.selections import frozen, selections_of
from voicecase.app.populations.tables import SelectionMember
from voicecase.engine.audio.segments import Segment
from voicecase.engine.conditions.chain import Condition
from voicecase.engine.conditions.presets import INFERRED
from voicecase.engine.settings import Frozen
from voicecase.engine.systems.registry import SystemSettings
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES, Recording, Side
from voicecase.reports.wording import isolated

OWNER_KIND = "analysis"
"""What the populations feature calls the owner of our frozen selections."""

DO_NOT_MULTIPLY = (
    "Each questioned recording has a likelihood ratio of its own. Do not multiply them: they rest "
    "on the same known speech and the same system, so they are not independent evidence."
)
POOLED = (
    "The questioned recordings are pooled, on the assumption that one person speaks on all of "
    "them. The comparison does not test that assumption, and says nothing if it is false."
)


class FrozenExhibit(Frozen):
    exhibit_id: UUID
    name: str
    side: Side
    sha256: str
    marking_version: int
    channel: int | None
    regions: tuple[Segment, ...] | None
    tokens: tuple[Segment, ...]
    attributes: dict[str, str]

    def recording(self, path: Path) -> Recording:
        return Recording(
            name=self.name,
            path=path,
            sha256=self.sha256,
            channel=self.channel,
            regions=self.regions,
            tokens=self.tokens,
            side=self.side,
            attributes=self.attributes,
        )


class FrozenInputs(Frozen):
    plan: AnalysisPlan
    propositions: Propositions
    exhibits: tuple[FrozenExhibit, ...]
    population: str
    selection: tuple[str, ...]
    match: tuple[str, ...]
    conditions: dict[Side, Condition]
    systems: tuple[SystemSettings, ...]
    unlike: tuple[str, ...] = ()
    """How exhibits sound worse than the test recordings, where no condition is simulated."""

    def on(self, side: Side) -> list[FrozenExhibit]:
        return [exhibit for exhibit in self.exhibits if exhibit.side == side]

    @property
    def pooled(self) -> bool:
        return self.plan.pooled and len(self.on("questioned")) > 1

    @property
    def questioned_groups(self) -> list[list[FrozenExhibit]]:
        """Each group gets one LR."""
        questioned = self.on("questioned")
        return [questioned] if self.pooled else [[exhibit] for exhibit in questioned]

    @property
    def combined(self) -> dict[Side, int]:
        """The validation's trials combine as many recordings as the case's comparisons do."""
        return {"questioned": len(self.questioned_groups[0]), "known": len(self.on("known"))}

    @property
    def cautions(self) -> list[str]:
        if self.pooled:
            grounds = isolated(self.plan.pooling_grounds)
            return [*self.unlike, f"{POOLED} The stated grounds: {grounds}"]
        return [*self.unlike, *([DO_NOT_MULTIPLY] if len(self.questioned_groups) > 1 else [])]

    def condition_name(self, side: Side) -> str:
        condition = self.conditions.get(side)
        if condition == INFERRED:
            return "inferred from the exhibits"
        return condition.name if condition else "as recorded"


def inputs_of(analysis: Analysis) -> FrozenInputs:
    return FrozenInputs.model_validate(analysis.inputs)


def selected_recording_ids(db: Session, analysis: Analysis) -> Select[UUID]:
    """The population recordings that it trains or tests on."""
    selection_ids = selections_of(db, OWNER_KIND, analysis.id).values()
    members = select(SelectionMember.recording_id)
    return members.where(SelectionMember.selection_id.in_(selection_ids))


def design_of(db: Session, analysis: Analysis, *, verify: bool) -> Design:
    """`verify` checks each recording against its hash, as must be done before a result."""
    site, amounts = site_of(db), analysis.amounts or {}
    inputs, selections = inputs_of(analysis), selections_of(db, OWNER_KIND, analysis.id)
    located = site.files.path if verify else site.files.location
    return Design(
        train=frozen(db, site, selections["training"], verify=verify).recordings,
        test=frozen(db, site, selections["test"], verify=verify).recordings,
        systems=[each.system() for each in inputs.systems],
        match=inputs.match,
        conditions=inputs.conditions,
        assets={each.sha256: site.files.path(each.sha256) for each in analysis.assets},
        amounts={side: amounts[side] for side in SIDES if side in amounts},
        combined=inputs.combined,
        like={side: [e.recording(located(e.sha256)) for e in inputs.on(side)] for side in SIDES},
        sharing=inputs.plan.sharing,
    )
