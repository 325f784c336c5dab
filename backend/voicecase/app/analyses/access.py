"""The analysis in a route's path, and the validation in its query."""

from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query

from voicecase.app.analyses.records import AnalysisRecord
from voicecase.app.analyses.service import get_analysis, get_use
from voicecase.app.analyses.tables import Analysis, ValidationUse
from voicecase.app.cases.access import CaseUser, ReadableCase
from voicecase.app.http.dependencies import Db
from voicecase.app.populations.disclosure import may_see_names

Number = Annotated[int | None, Query(ge=1, le=10**6)]
"""Of one of its validations. By default the first."""


def _analysis(db: Db, case: ReadableCase, analysis_id: UUID) -> Analysis:
    return get_analysis(db, case, analysis_id)


ReadableAnalysis = Annotated[Analysis, Depends(_analysis)]


def _record(db: Db, user: CaseUser, analysis: ReadableAnalysis) -> AnalysisRecord:
    return AnalysisRecord(db, analysis, named=may_see_names(user))


def _use(analysis: ReadableAnalysis, validation: Number = None) -> ValidationUse:
    return get_use(analysis, validation)


ShownRecord = Annotated[AnalysisRecord, Depends(_record)]
ChosenUse = Annotated[ValidationUse, Depends(_use)]
