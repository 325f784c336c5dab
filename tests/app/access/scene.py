"""A laboratory that holds one of everything that an address can name."""

import io
from uuid import UUID

import numpy as np
from PIL import Image

from tests.app.access.expectations import CALLERS
from tests.support.analyses import AS_RECORDED
from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.reports import CaseReport, compared_case
from tests.support.studies import voices_manifest
from voicecase.app.analyses.tables import Analysis
from voicecase.app.proposals.tables import Proposal
from voicecase.engine.diarisation.turns import Heard, Lanes
from voicecase.formats.archives.arrays import array_chunks
from voicecase.reports.document import Document

REFERENCE = "Private-4711"


class Scene:
    def __init__(self, stock, folder):
        self.lab, population_id, voices = stock
        self.clients = {
            caller: self.lab.client(*roles, username=f"the-{caller}" if roles else None)
            for caller, roles in CALLERS.items()
        }
        owner, admin = self.clients["owner"], self.clients["admin"]
        case, analysis = compared_case(stock, "the-owner", reference=REFERENCE, title=REFERENCE)
        ok(owner.put(f"{case.url}/colleagues/{self.clients['colleague'].user_id}"))

        logo = io.BytesIO()
        Image.new("RGB", (9, 9)).save(logo, "PNG")
        ok(admin.post("/api/laboratory/logo", files={"file": ("logo.png", logo.getvalue())}))
        picture = ok(owner.post(f"{case.url}/pictures", files={"file": ("a.png", logo.getvalue())}))
        standing = {"name": "Court", "sections": [{"title": "Truth", "text": "So."}]}
        template = ok(admin.post("/api/laboratory/templates", json=standing))
        report = CaseReport(owner, case.id).start(analysis_ids=[analysis["id"]])
        ok(report.send(self.clients["checker"]))

        population = f"/api/populations/{population_id}"
        recording = ok(admin.post(f"{population}/search", json={}))["items"][0]
        with self.lab.site.transaction() as db:
            stored = db.get(Analysis, UUID(analysis["id"]))
            tested = dict(stored.uses[0].validation.result.inputs[0])
            keys = ("name", "sha256", "speaker")
            stored.lookalikes = [{key: tested[key] for key in keys} | {"log10_lr": 2}]
        importing = ok(admin.post("/api/populations", json={"name": "Being imported"}))["id"]
        listing = {"files": [{"path": "a.wav", "size_bytes": 1}]}
        ok(admin.post(f"/api/populations/{importing}/import/folder", json=listing))

        def conditions(**params):
            files = {"file": ("hum.wav", voices["stranger"].read_bytes())}
            sound = owner.post("/api/sounds", params=params, data={"kind": "noise"}, files=files)
            chain = {"name": REFERENCE if params else "Level", "steps": [{"kind": "level"}]}
            condition = owner.post("/api/conditions", params=params, json=chain)
            return {"sound_id": ok(sound)["id"], "condition_id": ok(condition)["id"]}

        studied = import_population(self.lab, voices_manifest(folder, range(32), duration_s=9), "A")
        plan = {"kind": "sessions", "population_id": studied, "systems": ["gmm-ubm"]}
        study_id = ok(owner.post("/api/studies", json=plan))["id"]
        method = {"name": "Calls", "scope": "Calls", **AS_RECORDED, "rotate": False}
        method |= {
            f"{side}_speech": {"least_s": 10, "most_s": 10} for side in ("questioned", "known")
        }
        method_id = ok(owner.post("/api/methods", json=method | {"population_id": population_id}))[
            "id"
        ]
        self.lab.run_jobs()
        study = ok(owner.get(f"/api/studies/{study_id}"))
        assert study["status"] == "finished", study["failure"]
        document = Document.model_validate(ok(owner.get(f"/api/studies/{study_id}/report")))
        self.names = {
            "download_analysis_figure": "tippett",
            "download_method_figure": "tippett",
            "download_study_figure": document.figures()[0].name,
            "download_study_file": study["downloads"][0],
        }
        exhibit = f"{case.url}/exhibits/{case.plan['known'][0]}"
        note = ok(owner.post(f"{exhibit}/notes", json={"time_s": 1, "text": REFERENCE}))
        with self.lab.site.transaction() as db:
            heard = b"".join(array_chunks(Heard([], [], np.zeros(0)).arrays()))
            own = {"heard": heard, "steps": (Lanes(),), "revision": 1}
            db.add(Proposal(exhibit_id=UUID(case.plan["known"][0]), channel=1, **own))
        self.within_the_case = conditions(case_id=case.id)
        self.importing = importing
        self.values = conditions() | {
            "case_id": case.id,
            "exhibit_id": case.plan["known"][0],
            "analysis_id": analysis["id"],
            "job_id": analysis["job_id"],
            "report_id": report.now["id"],
            "population_id": population_id,
            "recording_id": recording["id"],
            "speaker": recording["speaker"],
            "user_id": self.clients["colleague"].user_id,
            "credential_id": ok(owner.get("/api/me/credentials"))[0]["id"],
            **{
                "version": 1,
                "place": 0,
                "side": "known",
                "number": 0,
                "channel": 1,
                "level": 0,
                "index": 0,
            },
            **{"start_s": 1, "end_s": 2, "root": "none", "format": "svg", "kind": "svg"},
            "figure_name": "tippett-1",
            "sha256": picture["sha256"],
            "template_id": template["id"],
            "note_id": note["id"],
            "study_id": study_id,
            "method_id": method_id,
            "speaker_id": ok(owner.get(case.url))["speakers"][0]["id"],
        }
        self.bodies = {
            "create_first_admin": {
                "invitation": "none",
                "username": "usurper",
                "name": "Usurper",
                "password": "a long enough password",
            },
            "return_report": {"revision": report.now["revision"], "text": "No"},
            "edit_condition": {"name": "Other", "steps": [{"kind": "level"}], "revision": 1},
            "rename_speaker": {"name": "Another"},
            "comment_on_report": {"text": "So"},
        }

    def request(self, caller, operation, **changes):
        """With the scene's own ids. Most bodies are empty, so a caller who gets in is told that."""
        method, path, definition = operation
        values = self.values | changes
        if "/import" in path:
            values["population_id"] = self.importing
        values["name"] = self.names.get(definition["operationId"], "case")
        wanted = [each for each in definition.get("parameters", []) if each["in"] == "query"]
        query = {
            each["name"]: values[each["name"]]
            for each in wanted
            if each["required"] or each["name"] in changes
        }
        body = self.bodies.get(definition["operationId"], {})
        json = body if "requestBody" in definition else None
        return self.clients[caller].request(method, path.format(**values), params=query, json=json)
