"""An analysis as it may leave the laboratory, in a report or a bundle: under pseudonyms."""

from sqlalchemy.orm import Session

from voicecase.app.analyses.inputs import inputs_of
from voicecase.app.analyses.records import AnalysisRecord, record_of
from voicecase.app.analyses.tables import Analysis
from voicecase.app.populations.filters import Filter, describe_filter
from voicecase.pipeline.pseudonyms import Pseudonyms

NAMING_ATTRIBUTES = ("speaker", "session")
WITHHELD = "name withheld"


def disclosed(db: Session, analysis: Analysis) -> tuple[AnalysisRecord, Pseudonyms | None]:
    """A failure's cause and the lookalikes can name speakers too, so they stay behind."""
    record = record_of(db, analysis)
    pseudonyms = Pseudonyms(record.validation) if record.validation else None
    plan, selection = inputs_of(analysis).plan, record.selection
    filters = (plan.filter, plan.test_filter, plan.training_filter)
    for rule in (rule for each in filters if each for rule in each.rules):
        if rule.attribute in NAMING_ATTRIBUTES and rule.values:
            known = pseudonyms.speakers if pseudonyms and rule.attribute == "speaker" else {}
            names = sorted(known.get(value, WITHHELD) for value in rule.values)
            hidden = rule.model_copy(update={"values": names})
            before, after = (describe_filter(Filter(rules=[each]))[0] for each in (rule, hidden))
            selection = tuple(sentence.replace(before, after) for sentence in selection)
    changes = {
        "selection": (*selection, "Speakers and their recordings appear here under pseudonyms."),
        "validation": pseudonyms.result() if pseudonyms else None,
        "failure": None,
        "lookalikes": (),
    }
    return record.model_copy(update=changes), pseudonyms
