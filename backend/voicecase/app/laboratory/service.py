"""Reading and changing the laboratory's details."""

from typing import IO

from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.database import lock
from voicecase.app.core.site import Site
from voicecase.app.http.edits import fields_of, merged
from voicecase.app.laboratory.keys import keys_of
from voicecase.app.laboratory.pictures import LOGO_SIZE, plain_png
from voicecase.app.laboratory.schemas import KeyOut, LaboratoryDetails, LaboratoryOut
from voicecase.app.laboratory.tables import ONLY_ROW, Laboratory
from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.formats.archives.signing import fingerprint_of
from voicecase.reports.document import Imprint


def laboratory(db: Session) -> Laboratory:
    """The stored row, or else the defaults, unsaved."""
    stored = db.get(Laboratory, ONLY_ROW)
    return stored or Laboratory(id=ONLY_ROW, name="", address="", scale=VerbalScale())


def describe(db: Session) -> LaboratoryOut:
    row = laboratory(db)
    return LaboratoryOut(
        name=row.name,
        address=row.address,
        keys=[
            KeyOut(fingerprint=fingerprint_of(k.private_key), created_at=k.created_at)
            for k in keys_of(db)
        ],
        scale=row.scale,
        default_scale=VerbalScale(),
        logo_sha256=row.logo_sha256,
    )


def verbal_scale(db: Session) -> VerbalScale:
    return laboratory(db).scale


def imprint(
    db: Session, identifier: str = "", *, draft: bool = False, synthetic: bool = False
) -> Imprint:
    row = laboratory(db)
    return Imprint(
        laboratory=row.name,
        address=row.address,
        identifier=identifier,
        draft=draft,
        synthetic=synthetic,
    )


def logo(db: Session, site: Site) -> bytes | None:
    sha256 = laboratory(db).logo_sha256
    return site.files.path(sha256).read_bytes() if sha256 else None


def change_details(db: Session, user: User, details: LaboratoryDetails) -> None:
    row = laboratory(db)
    current = fields_of(lock(db, row) if row in db else row, "name", "address")
    details = merged(details, current | {"scale": verbal_scale(db)})
    address = row.address if details.address is None else details.address
    changes = audit.assign(row, name=details.name, address=address, scale=details.scale)
    db.add(row)
    db.flush()
    audit.record(db, user, "laboratory.changed", name=row.name, fields=", ".join(changes))


def change_logo(db: Session, site: Site, user: User, file: IO[bytes] | None) -> None:
    sha256 = site.files.put(db, plain_png(file, LOGO_SIZE)[0]).sha256 if file else None
    row = laboratory(db)
    if row.logo_sha256:
        site.files.discard(db, [row.logo_sha256])
    row.logo_sha256 = sha256
    db.add(row)
    db.flush()
    audit.record(db, user, "logo.changed" if file else "logo.removed")
