"""One installation: its settings, data folder, database and broker."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from filelock import FileLock
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from voicecase.app.core import database, features
from voicecase.app.core.broker import Broker
from voicecase.app.core.migration import migrate
from voicecase.app.core.pairing import pair, require_own_database
from voicecase.app.core.settings import Settings
from voicecase.app.storage.file_store import FileStore
from voicecase.engine.errors import Refusal

FOLDER_VERSION = "1"


class Site:
    def __init__(self, settings: Settings) -> None:
        """Attach to a data folder that `open_site` has prepared."""
        features.load_all()
        self.folder = settings.data.expanduser().resolve()
        self.settings = settings.model_copy(update={"data": self.folder})
        self.cache_folder = self.folder / "cache"
        self.scratch_folder = self.folder / "scratch"
        self.version_file = self.folder / "version"
        self.engine = database.connect(self.settings)
        self.files = FileStore(self.folder / "files", self.scratch_folder, self.engine)
        self.broker = Broker(self.settings)

    def transaction(self) -> AbstractContextManager[Session]:
        return database.transaction(self.engine, site=self)

    @property
    def synthetic(self) -> bool:
        """Whether the voices here are synthetic, which every page and report must then say."""
        return (self.folder / "synthetic").exists()

    def mark_synthetic(self) -> None:
        (self.folder / "synthetic").write_text("The voices in this folder are synthetic.\n")

    def close(self) -> None:
        self.engine.dispose()
        self.broker.close()


def site_of(db: Session) -> Site:
    return db.info["site"]


def open_site(settings: Settings, prepare: Callable[[Site], None] | None = None) -> Site:
    """Create or upgrade the data folder and the database. `prepare` may fill them first."""
    site = Site(settings)
    site.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    site.folder.chmod(0o700)
    with FileLock(site.folder / "opening.lock"):
        _check_version(site)
        for folder in (site.cache_folder, site.scratch_folder, site.files.folder):
            folder.mkdir(exist_ok=True)
        try:
            if prepare:
                prepare(site)
            require_own_database(site.folder, site.engine, used=site.version_file.exists())
            migrate(site.engine)
            pair(site.folder, site.engine, site.files, restored=prepare is not None)
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise Refusal(f"The database cannot be opened: {cause}") from error
        if not site.version_file.exists():
            site.version_file.write_text(f"{FOLDER_VERSION} {site.engine.name}\n")
    return site


def _check_version(site: Site) -> None:
    if not site.version_file.exists():
        return
    version, _, kind = site.version_file.read_text().strip().partition(" ")
    if version != FOLDER_VERSION:
        raise Refusal(f"Another version of voicecase wrote {site.folder}. Upgrade to open it.")
    if kind != site.engine.name:
        raise Refusal(
            f"{site.folder} belongs with {kind}, not {site.engine.name}. Check "
            "VOICECASE_DATABASE_URL. To change database, restore a backup into a new folder."
        )


def open_existing_site(settings: Settings) -> Site:
    """For commands that would do no good in a new, empty folder."""
    if not (settings.data.expanduser() / "version").is_file():
        raise Refusal(
            f"{settings.data} is not a voicecase data folder. "
            "Name the server's folder with --data or VOICECASE_DATA."
        )
    return open_site(settings)
