"""A laboratory of its own for the demo, with an account for each role."""

import os
import secrets
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from voicecase.app.accounts.service import create_user
from voicecase.app.accounts.tables import Role
from voicecase.app.core.settings import PREFIX, Settings, read_settings
from voicecase.app.core.site import open_site
from voicecase.app.jobs.supervisor import Supervisor
from voicecase.app.laboratory.schemas import LaboratoryDetails
from voicecase.app.laboratory.service import change_details
from voicecase.demo.material import real_material, synthetic_material
from voicecase.demo.worked_case import WorkedCase
from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.engine.progress import Progress

ROLES: tuple[Role, ...] = ("practitioner", "reviewer", "admin")
"""Each is also its account's username."""


@dataclass(frozen=True)
class Demo:
    case_id: UUID
    password: str


def demo_settings(folder: Path, port: int | None) -> Settings:
    """Neither this process nor its workers may reach a real laboratory's database or broker."""
    for name in list(os.environ):
        if name.upper() in (f"{PREFIX}DATABASE_URL", f"{PREFIX}BROKER_URL"):
            del os.environ[name]
    return read_settings(data=folder, port=port, workers=True)


def build_demo(settings: Settings, population: Path | None, progress: Progress) -> Demo:
    password = "-".join(secrets.token_hex(2) for _ in range(4))
    with closing(open_site(settings)) as site, Supervisor(site):
        folder = site.folder / "material"
        if population:
            material = real_material(population, folder)
        else:
            site.mark_synthetic()
            progress("Synthesising voices", 0, 1)
            material = synthetic_material(folder)
            progress("Synthesising voices", 1, 1)
        with site.transaction() as db:
            users = {
                role: create_user(
                    db, None, username=role, name=f"Demo {role}", password=password, roles=[role]
                )
                for role in ROLES
            }
            details = LaboratoryDetails(name="Demonstration laboratory", scale=VerbalScale())
            change_details(db, users["admin"], details)
        user_ids = {role: user.id for role, user in users.items()}
        case_id = WorkedCase(site, user_ids, material, progress).run()
        shutil.rmtree(folder)
    return Demo(case_id, password)
