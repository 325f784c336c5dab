"""Giving an analysis validations of its own, a round at a time."""

from collections.abc import Sequence
from uuid import UUID

from sqlalchemy.orm import Session

from voicecase.app.analyses.changes import markings_now
from voicecase.app.analyses.copies import require_no_copy
from voicecase.app.analyses.pending import Pending, unassigned
from voicecase.app.analyses.recognition import recognise
from voicecase.app.analyses.tables import Analysis, ValidationUse
from voicecase.app.analyses.voices import keep_findings
from voicecase.app.comparisons.service import comparisons_of, conclude_all
from voicecase.app.core.database import find
from voicecase.app.exhibits.markings import require_read_alike
from voicecase.app.jobs.attempt import Attempt
from voicecase.app.jobs.tables import Job
from voicecase.app.validations.running import add_validation, share_measuring, stored_validation
from voicecase.app.validations.schemas import Aim
from voicecase.app.validations.setups import aimed, design_of
from voicecase.engine.errors import Refusal
from voicecase.pipeline.casework.grouping import MOST_ROUNDS, UNGROUPED, Covered, cover, design_for
from voicecase.pipeline.casework.pairs import Pairs
from voicecase.pipeline.design import Design
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Lookalike
from voicecase.pipeline.validation.lookalikes import lookalikes
from voicecase.pipeline.validation.scoring import prepare


def analysis_of(db: Session, job: Job | Attempt) -> Analysis:
    return find(db, Analysis, UUID(job.arguments["analysis_id"]))


def read_exhibits(job: Attempt) -> None:
    """What comes before any validation is made or chosen."""
    with job.transaction() as db:
        for marking in markings_now(db, analysis_of(db, job)):
            require_read_alike(job.site, marking.exhibit)
    recognise(job)


class Round:
    """The pairs that still need a validation."""

    def __init__(self, job: Attempt, *, verify: bool) -> None:
        with job.transaction() as db:
            analysis = analysis_of(db, job)
            self.inputs, self.number = analysis.inputs, analysis.rounds + 1
            self.design = design_of(db, analysis.setup, verify=verify)
            rows = unassigned(comparisons_of(db, analysis.id))
            self.pending = Pending(self.inputs, rows, job.site.files.path)
        self.job, self.workspace = job, job.workspace()
        self.pairs = Pairs(self.pending.groups, self.design.systems, self.workspace)
        self.open, self.refused = self.pending.screened(self.pairs)
        if not self.open:
            raise Refusal(next(filter(None, self.refused.values())))

    def share_out(self) -> None:
        """End this step. The workers measure the population as the round will hear it."""
        design = design_for(self.design, self.pairs, self.open)
        with self.job.transaction() as db:
            analysis = analysis_of(db, self.job)
            require_no_copy(db, analysis.setup, self.pairs.exhibits, self.pairs.fingerprints)
            analysis.aim = self._aim(design)
        share_measuring(self.job, design, "analyses.prepare", then="analyses.finish")

    def validate(self) -> None:
        """Train and test. Questioned and known recordings are not scored against each other."""
        covered = list(cover(self.design, self.pairs, self.open, self.workspace))
        found = self._lookalikes(covered)
        left = self.open - {pair for each in covered for pair in each.pairs}
        if self.number >= MOST_ROUNDS:
            self.refused |= dict.fromkeys(left, UNGROUPED)
            left = set()
        with self.job.transaction() if left else self.job.finishing() as db:
            made = [
                stored_validation(db, own, self._aim(each.design))
                if (own := each.validation)
                else None
                for each in covered
            ]
            analysis = analysis_of(db, self.job)
            rows = comparisons_of(db, analysis.id)
            self.pending.assign(rows, self.refused)
            for each, validation in zip(covered, made, strict=True):
                if validation:
                    keep_findings(db, self.inputs, validation.result.fits or ())
                    add_validation(db, analysis.setup, validation, analysis.id, analysis.case_id)
                    analysis.uses.append(
                        ValidationUse(validation=validation, number=validation.number)
                    )
                self.pending.assign(rows, each.pairs, validation)
            conclude_all(rows)
            analysis.rounds, analysis.grouped, analysis.aim = self.number, not left, None
            every = (*analysis.lookalikes, *found)
            analysis.lookalikes = tuple(
                {(each.like, each.speaker): each for each in every}.values()
            )
        if left:
            Round(self.job, verify=False).share_out()

    def _aim(self, design: Design) -> Aim:
        longest = zip(SIDES, self.pairs.longest_first(self.open)[0], strict=True)
        like = {side: self.inputs.snapshots(self.pending.voices[side][n]) for side, n in longest}
        return Aim.model_validate(
            {"like": like, "amounts": design.amounts, "combined": design.combined}
        )

    def _lookalikes(self, covered: Sequence[Covered]) -> list[Lookalike]:
        """Each speaker is looked for under the first validation that their recordings fit."""
        self.job.progress("Looking for the case's speakers in the population", 0, 0)
        found, searched = [], set[int]()
        for each in covered:
            places = {known for (_, known), refusal in each.pairs.items() if not refusal} - searched
            searched |= places
            for place in sorted(places):
                assert each.validation, "a pair that is not refused has one"
                marking = self.inputs.markings[self.pending.voices["known"][place][0][0]]
                like = {"like": marking.name if self.inputs.voices["known"][1:] else ""}
                own = self.pending.groups["known"][place]
                alike = lookalikes(each.validation.system, each.design, own, self.workspace)
                found += [one.model_copy(update=like) for one in alike]
        return found


def measure_share(job: Attempt) -> None:
    with job.transaction() as db:
        analysis = analysis_of(db, job)
        design, aim = design_of(db, analysis.setup, verify=False), analysis.aim
    if aim:
        prepare(aimed(design, aim, job.site.files.location), job.workspace(), *job.share)
