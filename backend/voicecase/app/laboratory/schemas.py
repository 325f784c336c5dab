from voicecase.app.http.schemas import Input, Name, Output
from voicecase.engine.evidence.verbal import VerbalScale


class LaboratoryDetails(Input):
    name: Name
    scale: VerbalScale


class LaboratoryOut(Output):
    name: str
    scale: VerbalScale
    default_scale: VerbalScale
    logo_sha256: str | None
