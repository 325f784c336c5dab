"""Features timed on the command line and in Python, each with an empty cache."""

from functools import cached_property
from pathlib import Path

from commands import VOICECASE, timed
from feature_api import Api
from feature_clock import Clock, Steps
from feature_inputs import Inputs

from voicecase.app.backups.backup import back_up
from voicecase.app.backups.restore import restore
from voicecase.app.backups.verify import verify
from voicecase.app.core.settings import Settings
from voicecase.engine.systems.registry import make_system
from voicecase.engine.validation.evaluate import evaluate
from voicecase.formats.audio import read_audio
from voicecase.formats.tables.trial_table import read_trials
from voicecase.pipeline.bundles.reproduce import reproduce
from voicecase.pipeline.compare import compare
from voicecase.pipeline.design import Design
from voicecase.pipeline.exhibits import amounts_of
from voicecase.pipeline.inputs import file_recording, manifest_recordings
from voicecase.pipeline.speech.inspection import inspect_file
from voicecase.pipeline.speech.simulate import load_condition, simulate
from voicecase.pipeline.studies.run import conduct
from voicecase.pipeline.studies.settings import Study, parse_settings
from voicecase.pipeline.validate import validate
from voicecase.pipeline.validation.concluding import Validation
from voicecase.pipeline.workspace import Workspace
from voicecase.reports.validation import validation_pdf


class CommandLine:
    def __init__(self, clock: Clock, inputs: Inputs, api: Api) -> None:
        self.clock, self.inputs, self.api, self.folder = clock, inputs, api, inputs.folder

    def steps(self) -> Steps:
        inputs, simulated = self.inputs, (self.folder / "simulated.wav", "--condition", "mobile")
        return {
            "help": lambda: self.run("`--help`", "--help", target_s=0.5),
            "inspect": lambda: self.run("Inspect or upload", "inspect", inputs.recording),
            "simulate": lambda: self.run("Simulate", "simulate", inputs.recording, *simulated),
            "validate": lambda: self.system,
            "compare": lambda: self.run("Compare", "compare", self.system, *inputs.exhibits),
            "evaluate": lambda: self.run("Evaluate", "evaluate", inputs.trials),
            "bundle": lambda: self.run("Reproduce a bundle", "reproduce", self.api.bundle),
            "study": lambda: self.run("Sessions study", "study", "sessions", *self.data("study")),
            "backup": self.backup,
        }

    def run(self, row: str, *words: object, target_s: float | None = None) -> None:
        self.clock.note(row, timed(*VOICECASE, *words).seconds, target_s)

    def data(self, out: str) -> tuple[object, ...]:
        _, train, test = self.inputs.manifests
        return ("--train", train, "--test", test, "--out", self.folder / out, "--no-cache")

    @cached_property
    def system(self) -> Path:
        questioned_s, known_s = (
            inspect_file(e).quality[0].net_speech_s for e in self.inputs.exhibits
        )
        amounts = ("--questioned-s", questioned_s, "--known-s", known_s)
        self.run("Validate", "validate", *self.data("validated"), *amounts)
        return self.folder / "validated/system.zip"

    def backup(self) -> None:
        data, backup = ("--data", self.api.stocked_site.folder), self.folder / "backup"
        self.run("Back up", "backup", backup, *data)
        self.run("Verify", "verify", *data)
        self.run("Restore", "restore", backup, "--data", self.folder / "restored")


class Python:
    def __init__(self, clock: Clock, inputs: Inputs, api: Api) -> None:
        self.clock, self.inputs, self.api = clock, inputs, api

    def steps(self) -> Steps:
        return {
            "inspect": self.inspect,
            "simulate": self.simulate,
            "validate": lambda: self.validated,
            "compare": self.compare,
            "evaluate": self.evaluate,
            "reports": self.report,
            "bundle": self.reproduce,
            "study": self.study,
            "backup": self.backup,
        }

    def inspect(self) -> None:
        path = self.inputs.recording
        with self.clock("Inspect or upload"):
            inspect_file(path)

    def simulate(self) -> None:
        path = self.inputs.recording
        with self.clock("Simulate"):
            simulate(read_audio(path), *load_condition("mobile"), seed=0)

    @cached_property
    def validated(self) -> Validation:
        manifests = self.inputs.manifests[1:]
        questioned, known = ([file_recording(path)] for path in self.inputs.exhibits)
        systems = [make_system("ivector")]
        amounts = amounts_of(systems, questioned, known, Workspace())
        with self.clock("Validate"):
            train, test = map(manifest_recordings, manifests)
            design = Design(train=train, test=test, systems=systems, amounts=amounts)
            return validate(design, Workspace())

    def compare(self) -> None:
        system, (questioned, known) = self.validated.system, self.inputs.exhibits
        with self.clock("Compare"):
            compare(system, [file_recording(questioned)], [file_recording(known)], Workspace())

    def evaluate(self) -> None:
        path = self.inputs.trials
        with self.clock("Evaluate"):
            evaluate(read_trials(path))

    def report(self) -> None:
        result = self.validated.result
        with self.clock("Validation report as PDF"):
            validation_pdf(result)

    def reproduce(self) -> None:
        bundle = self.api.bundle
        with self.clock("Reproduce a bundle"):
            if not reproduce(bundle, Workspace()).reproduced:
                raise SystemExit("The bundle was not reproduced.")

    def study(self) -> None:
        manifests = self.inputs.manifests[1:]
        with self.clock("Sessions study"):
            settings = parse_settings({"kind": "sessions", "systems": [{"name": "ivector"}]})
            train, test = map(manifest_recordings, manifests)
            conduct(Study(settings, train, test), Workspace())

    def backup(self) -> None:
        site, backup = self.api.stocked_site, self.inputs.folder / "python-backup"
        with self.clock("Back up"):
            back_up(site, backup)
        with self.clock("Verify"):
            verify(site)
        with self.clock("Restore"):
            verify(restore(Settings(data=self.inputs.folder / "python-restored"), backup))
