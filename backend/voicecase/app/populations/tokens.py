"""A recording's labelled phones, as a file in the store. There can be thousands of them."""

import json
from collections.abc import Sequence

from sqlalchemy.orm import Session

from voicecase.app.core.site import Site
from voicecase.engine.audio.segments import Segment
from voicecase.engine.errors import Refusal

VERSION = 1


def store_tokens(db: Session, site: Site, tokens: Sequence[Segment]) -> str | None:
    if not tokens:
        return None
    return site.files.put(db, json.dumps({"version": VERSION, "tokens": tokens}).encode()).sha256


def load_tokens(site: Site, sha256: str | None) -> tuple[Segment, ...]:
    if sha256 is None:
        return ()
    stored = json.loads(site.files.path(sha256).read_bytes())
    if stored["version"] != VERSION:
        raise Refusal("A newer version of voicecase stored these tokens. Upgrade to read them.")
    return tuple(map(Segment._make, stored["tokens"]))
