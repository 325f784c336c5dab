"""An analysis for a report, a bundle or a reviewer: under pseudonyms."""

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.analyses.inputs import inputs_of
from voicecase.app.analyses.records import AnalysisRecord, record_of
from voicecase.app.analyses.tables import Analysis
from voicecase.app.populations.disclosure import may_see_names, unnamed_selection
from voicecase.pipeline.bundles.pseudonyms import Pseudonyms


def disclosed(db: Session, analysis: Analysis) -> tuple[AnalysisRecord, Pseudonyms | None]:
    """A failure's cause and the lookalikes can name speakers too, so they stay behind."""
    record, plan = record_of(db, analysis), inputs_of(analysis).plan
    result = record.validation
    pseudonyms = Pseudonyms(result.inputs) if result else None
    filters = (plan.filter, plan.test_filter, plan.training_filter)
    speakers = pseudonyms.speakers if pseudonyms else {}
    changes = {
        "selection": unnamed_selection(record.selection, filters, speakers),
        "validation": pseudonyms.result(result) if pseudonyms and result else None,
        "failure": None,
        "lookalikes": (),
    }
    return record.model_copy(update=changes), pseudonyms


def record_for(
    db: Session, user: User, analysis: Analysis
) -> tuple[AnalysisRecord, Pseudonyms | None]:
    return (record_of(db, analysis), None) if may_see_names(user) else disclosed(db, analysis)
