"""Installing the networks, and making the systems that an analysis asks for."""

from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import IO, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from voicecase.app.accounts.tables import User
from voicecase.app.audit import service as audit
from voicecase.app.core.errors import Conflict
from voicecase.app.core.site import Site, site_of
from voicecase.app.jobs import service as jobs
from voicecase.app.jobs.tables import UNFINISHED, Job
from voicecase.app.networks.schemas import InstalledModel, ModelState, SystemChoice
from voicecase.app.networks.tables import NeuralModel, Role
from voicecase.engine.diarisation.segmentation import is_segmentation
from voicecase.engine.errors import Refusal
from voicecase.engine.systems.audition import auditioned
from voicecase.engine.systems.base import System
from voicecase.engine.systems.registry import default_systems, make_system, system_types

NEURAL = "neural"
DOWNLOAD = "models.download"
MAX_MODEL_MB = 500
ROLES: tuple[Role, ...] = get_args(Role)
SEGMENTATION_REPOSITORY = "onnx-community/pyannote-segmentation-3.0"
SEGMENTATION_FILE = "onnx/model.onnx"
NO_MODEL = (
    "The neural system needs a pretrained model. A lab admin can download one, or install one "
    "from a file, on the page “Neural model”."
)


def current_model(db: Session, role: Role = "embedding") -> NeuralModel | None:
    own = select(NeuralModel).filter_by(role=role)
    return db.scalar(own.order_by(NeuralModel.created_at.desc()).limit(1))


def default_names(db: Session) -> list[str]:
    return default_systems(with_model=current_model(db) is not None)


def system_choices(db: Session) -> list[SystemChoice]:
    defaults = default_names(db)
    return [
        SystemChoice(
            name=name,
            description=kind.description,
            is_default=name in defaults,
            labels=kind().model_dump().get("labels"),
            unavailable=NO_MODEL if name == NEURAL and not current_model(db) else None,
        )
        for name, kind in system_types().items()
    ]


def systems_for(
    db: Session,
    names: Sequence[str] | None,
    token_labels: Mapping[str, Sequence[str]] | None = None,
) -> tuple[list[System], list[str]]:
    """The systems, in an order that does not depend on the one given, and their files' hashes."""
    settings = {name: {"labels": labels} for name, labels in (token_labels or {}).items()}
    systems = [
        _neural(db) if name == NEURAL else make_system(name, settings.get(name))
        for name in sorted(set(names or default_names(db)))
    ]
    return systems, [sha256 for system in systems for sha256 in system.assets()]


def _neural(db: Session) -> System:
    if model := current_model(db):
        if model.settings is None:
            model.settings = auditioned(site_of(db).files.path(model.sha256).read_bytes())
        return make_system(NEURAL, model.settings)
    raise Refusal(NO_MODEL)


def describe(db: Session, site: Site) -> ModelState:
    models, job = {role: current_model(db, role) for role in ROLES}, _last_download(db)
    if job and job.state not in UNFINISHED:
        wanted = (models[role] for role in job.arguments.get("roles", ROLES))
        if all(model and model.created_at > job.created_at for model in wanted):
            job = None
    shown = {role: own and InstalledModel.model_validate(own) for role, own in models.items()}
    return ModelState(
        installed=shown["embedding"],
        segmentation=shown["segmentation"],
        repository=site.settings.model_repository,
        file=site.settings.model_file,
        segmentation_repository=SEGMENTATION_REPOSITORY,
        segmentation_file=SEGMENTATION_FILE,
        download_job_id=job.id if job and job.state != "succeeded" else None,
    )


def start_download(db: Session, user: User, role: Role | None = None) -> None:
    """Of both networks, unless one is named."""
    if (job := _last_download(db)) and job.state in UNFINISHED:
        raise Conflict("The model is being downloaded already.")
    job = jobs.submit(
        db,
        user,
        DOWNLOAD,
        {"roles": [role] if role else ROLES},
        title="Model download",
        link="/model",
    )
    audit.record(db, user, "model.download_started", job.id)


def _last_download(db: Session) -> Job | None:
    return db.scalar(select(Job).filter_by(kind=DOWNLOAD).order_by(Job.created_at.desc()).limit(1))


def install(
    db: Session, site: Site, user: User, file: IO[bytes], *, name: str, source: str
) -> None:
    """Replace one of the networks, if the file is seen to find turns or to tell voices apart."""
    content = file.read(MAX_MODEL_MB * 2**20 + 1)
    require_size(len(content))
    role: Role = "segmentation" if is_segmentation(content) else "embedding"
    settings = auditioned(content) if role == "embedding" else None
    stored = site.files.put(db, content)
    _delete_all(db, site, role)
    model = NeuralModel(
        role=role,
        name=PureWindowsPath(name.replace("\0", "")).name[-200:] or "model.onnx",
        source=source,
        sha256=stored.sha256,
        size_bytes=stored.size_bytes,
        settings=settings,
        installed_by=user,
    )
    db.add(model)
    db.flush()
    audit.record(db, user, "model.installed", model.id, name=model.name, sha256=model.sha256)


def require_size(size_bytes: int) -> None:
    if size_bytes > MAX_MODEL_MB * 2**20:
        raise Refusal(f"A model can be {MAX_MODEL_MB} MB at most. Speaker models are far smaller.")


def remove(db: Session, site: Site, user: User, role: Role) -> None:
    for model in _delete_all(db, site, role):
        audit.record(db, user, "model.removed", model.id, name=model.name, sha256=model.sha256)


def _delete_all(db: Session, site: Site, role: Role) -> Sequence[NeuralModel]:
    models = db.scalars(select(NeuralModel).filter_by(role=role)).all()
    for model in models:
        db.delete(model)
    site.files.discard(db, [model.sha256 for model in models])
    return models
