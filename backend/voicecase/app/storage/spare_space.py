"""Some disk space held back, so that the embedded database can still say that the disk is full."""

import secrets
import shutil

from voicecase.app.core.site import Site

SPARE_BYTES = 16 << 20


def keep_spare_space(site: Site) -> None:
    path = site.folder / "reserve"
    has_room = shutil.disk_usage(site.folder).free > 4 * SPARE_BYTES
    if site.engine.name == "sqlite" and has_room and not path.exists():
        path.write_bytes(secrets.token_bytes(SPARE_BYTES))  # which no file system can compress


def release_spare_space(site: Site) -> None:
    (site.folder / "reserve").unlink(missing_ok=True)
