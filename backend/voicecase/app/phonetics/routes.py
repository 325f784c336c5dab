from typing import Annotated

from fastapi import APIRouter, Query

from voicecase.app.accounts.access import Anyone
from voicecase.app.exhibits.access import HeardExhibit
from voicecase.app.http.dependencies import CurrentSite
from voicecase.app.phonetics import service
from voicecase.app.phonetics.schemas import FormantPoint, FormantQuery, TokenRule

router = APIRouter(tags=["tokens"])


@router.get("/token-rules")
def list_token_rules(user: Anyone) -> list[TokenRule]:
    return service.token_rules()


@router.get("/cases/{case_id}/exhibits/{exhibit_id}/formants")
def track_formants(
    site: CurrentSite, exhibit: HeardExhibit, query: Annotated[FormantQuery, Query()]
) -> list[FormantPoint]:
    return service.formant_points(site, exhibit, query)
