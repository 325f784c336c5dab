"""Features timed through the HTTP API, from the first request until any job has ended."""

import shutil
import time
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import httpx2
from data import AS_RECORDED
from feature_clock import Clock, Steps
from feature_inputs import Inputs
from served_laboratory import DETAILS, Laboratory, call

from voicecase.app.core.site import Site
from voicecase.pipeline.speech.simulate import load_condition

POLL_S, PATIENCE_S = 0.05, 300
REASON = "The best data that there are."


class Api:
    def __init__(
        self, clock: Clock, inputs: Inputs, laboratory: Laboratory, reviewer: httpx2.Client
    ) -> None:
        self.clock, self.inputs, self.laboratory = clock, inputs, laboratory
        self.client, self.reviewer = laboratory.client, reviewer
        self.population_name = f"By API, {clock.size}"

    def steps(self) -> Steps:
        return {
            "inspect": lambda: self.exhibit,
            "marking": self.mark,
            "population": self.list_population,
            "simulate": self.simulate,
            "validate": lambda: self.analysis,
            "compare": lambda: self.comparison_s,
            "reports": self.download_reports,
            "review": lambda: self.issued,
            "bundle": self.import_bundle,
            "study": lambda: self.study,
        }

    def get(self, path: str) -> Any:
        return call(self.client, "GET", path)

    def post(self, path: str, **options: Any) -> Any:
        return call(self.client, "POST", path, **options)

    def download(self, path: str) -> bytes:
        return self.client.get(path).raise_for_status().content

    def finish(self, started: dict[str, Any]) -> dict[str, Any]:
        for _ in range(round(PATIENCE_S / POLL_S)):
            job = self.get(f"/jobs/{started['job_id']}")
            if job["state"] == "succeeded":
                return job
            if job["error"]:
                raise SystemExit(job["error"])
            time.sleep(POLL_S)
        raise SystemExit(f"{job['title']} did not end.")

    def empty_cache(self) -> None:
        for each in self.laboratory.site.cache_folder.glob("*"):
            shutil.rmtree(each) if each.is_dir() else each.unlink()

    def open_case(self) -> str:
        return f"/cases/{self.post('/cases', json=DETAILS | {'reference': uuid4().hex})['id']}"

    def upload(self, case: str, side: str, path: Path) -> str:
        file = (path.name, path.read_bytes())
        exhibit = self.post(f"{case}/exhibits", data={"side": side}, files={"file": file})
        self.finish(exhibit)
        return exhibit["id"]

    def ready_case(self) -> tuple[str, dict[str, Any]]:
        """A new case with both exhibits confirmed, and the plan of its analysis."""
        case, plan = self.open_case(), dict[str, Any](AS_RECORDED, population_id=self.population_id)
        for side, path in zip(("questioned", "known"), self.inputs.exhibits, strict=True):
            plan[side] = [self.upload(case, side, path)]
            self.post(f"{case}/exhibits/{plan[side][0]}/confirm")
        return case, plan

    @cached_property
    def exhibit(self) -> str:
        case, path = self.open_case(), self.inputs.recording
        with self.clock("Inspect or upload"):
            return f"{case}/exhibits/{self.upload(case, 'questioned', path)}"

    def mark(self) -> None:
        exhibit, marking = self.exhibit, {"base_version": 0, "channel": 1}
        with self.clock("Save a marking"):
            self.post(f"{exhibit}/markings", json=marking | {"speech": self.inputs.regions})

    @cached_property
    def population_id(self) -> str:
        folder = self.inputs.manifests[0].parent
        archive = Path(shutil.make_archive(str(folder), "zip", folder))
        with self.clock("Import a population"):
            created = self.post("/populations", json={"name": self.population_name})
            draft = f"/populations/{created['id']}/import"
            with archive.open("rb") as file:
                self.post(f"{draft}/zip", files={"file": file})
            self.post(f"{draft}/description", json={"manifest": "manifest.csv"})
            self.finish(self.post(f"{draft}/check"))
            self.post(f"{draft}/admission", json={})
        return created["id"]

    def list_population(self) -> None:
        population = f"/populations/{self.population_id}"
        with self.clock("List a population"):
            self.post(f"{population}/coverage", json={})
            self.post(f"{population}/search", json={})

    def simulate(self) -> None:
        steps = load_condition("mobile")[0].model_dump(mode="json")["steps"]
        request = {"steps": steps, "population_id": self.population_id}
        with self.clock("Simulate a sample"):
            self.post("/condition-samples", json=request)

    @cached_property
    def analysis(self) -> str:
        case, plan = self.ready_case()
        self.empty_cache()
        with self.clock("Validate"):
            started = self.post(f"{case}/analyses", json=plan)
            self.finish(started)
        return f"{case}/analyses/{started['id']}"

    @cached_property
    def comparison_s(self) -> float:
        """The worker's share of it."""
        analysis = self.analysis
        self.empty_cache()
        with self.clock("Compare"):
            job = self.finish(self.post(f"{analysis}/acceptance", json={"reason": REASON}))
        if refusal := self.get(analysis)["comparisons"][0]["refusal"]:
            raise SystemExit(refusal)
        start, end = (datetime.fromisoformat(job[each]) for each in ("started_at", "finished_at"))
        return (end - start).total_seconds()

    @cached_property
    def case(self) -> str:
        """With a likelihood ratio."""
        assert self.comparison_s
        return self.analysis.partition("/analyses/")[0]

    @cached_property
    def report(self) -> str:
        reports, text = f"{self.case}/reports", {"analysis_ids": [self.analysis.split("/")[-1]]}
        with self.clock("Draft a case report"):
            self.post(reports, json=text | {"judgement": "One corpus."})
            report = f"{reports}/{self.get(reports)['reports'][0]['id']}"
            self.get(f"{report}/documents/case")
        return report

    def download_reports(self) -> None:
        report = self.report
        with self.clock("Validation report as PDF"):
            self.download(f"{self.analysis}/report.pdf")
        with self.clock("Case report as PDF"):
            self.download(f"{report}/documents/case/pdf")

    @cached_property
    def issued(self) -> str:
        def revision() -> dict[str, int]:
            return {"revision": self.get(f"{self.case}/reports")["reports"][0]["revision"]}

        report, reviewer = self.report, {"reviewer_id": call(self.reviewer, "GET", "/me")["id"]}
        with self.clock("Send for review"):
            self.post(f"{report}/send", json=revision() | reviewer)
        confirmed = {"confirms_judgement": True}
        with self.clock("Approve and issue"):
            call(self.reviewer, "POST", f"{report}/approve", json=revision() | confirmed)
        return self.case

    @cached_property
    def bundle(self) -> Path:
        case, path = self.issued, self.inputs.folder / "bundle.zip"
        with self.clock("Export a bundle"):
            path.write_bytes(self.download(f"{case}/bundle"))
        return path

    def import_bundle(self) -> None:
        with self.bundle.open("rb") as file, self.clock("Import a bundle"):
            self.finish(self.post("/bundles", files={"file": file}))

    @cached_property
    def study(self) -> str:
        plan = {"kind": "sessions", "population_id": self.population_id}
        self.empty_cache()
        with self.clock("Sessions study"):
            started = self.post("/studies", json=plan)
            self.finish(started)
        return f"/studies/{started['id']}"

    @property
    def stocked_site(self) -> Site:
        assert self.issued
        return self.laboratory.site
