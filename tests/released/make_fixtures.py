"""Has a release store one of everything, and notes what it gave. See README.md before running it.

Both `voicecase` and `tests.support` must be imported from a checkout of that release.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile
from voicecase.app.settings import Settings
from voicecase.pipeline.simulate import simulate

import voicecase
from tests.support.cases import open_case
from tests.support.exhibits import read_exhibit
from tests.support.lab import PASSWORD, Lab, ok
from tests.support.reports import CaseReport
from voicecase.app.accounts.service import create_user
from voicecase.app.populations.local_import import import_local
from voicecase.demo.voices import Voices
from voicecase.engine.conditions.presets import PRESETS
from voicecase.formats.tables import write_csv

RATE_HZ = 8000
VOICES = Voices()
TRAIN, TEST = range(2, 22, 2), range(22, 52, 2)
POPULATION_S = 7
EXHIBITS = {  # side, speaker, session, duration, marked speech
    "short-call.wav": ("questioned", 0, 2, 8, [(0.2, 3.8), (5.0, 6.6)]),
    "long-call.wav": ("questioned", 0, 4, 18, [(0.2, 2.8), (4.1, 11.1), (12.9, 17.7)]),
    "interview.flac": ("known", 0, 1, 9, [(2.2, 8.95)]),
}
TINY = {
    "ivector": "most_gaussians = 2\nmost_rank = 12",
    "thesis": "gaussians = 4\nrank = 12\nlda_dimensions = 6",
}
UNCHECKED = "A script made, accepted and approved this. No person has checked it."


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def command(*arguments):
    return python("-m", "voicecase", *arguments)


def write_population(folder):
    """As Opus, listed in all.csv, train.csv and test.csv.

    Each training recording serves one side only. With under 128 s of training speech, `ivector`
    takes 8 Gaussians, and its archive a quarter of the room.
    """
    rows = {}
    for speaker in (*TRAIN, *TEST):
        for session, side in enumerate(("known", "questioned"), 1):
            name = f"voice-{speaker:03}-{session}.opus"
            speech = VOICES.speak(speaker, session, "conversation", POPULATION_S)
            samples = speech.waveform.resampled(RATE_HZ).samples
            coding = {"format": "OGG", "subtype": "OPUS", "compression_level": 0.97}
            soundfile.write(folder / name, samples, RATE_HZ, **coding)
            use = [side, "train"] if speaker in TRAIN else ["", "test"]
            rows.setdefault(speaker, []).append([name, f"voice-{speaker:03}", str(session), *use])
    for name, speakers in {"all": rows, "train": TRAIN, "test": TEST}.items():
        listed = [row for speaker in speakers for row in rows[speaker]]
        table = write_csv(["file", "speaker", "session", "condition", "subset"], listed)
        (folder / f"{name}.csv").write_bytes(table)


def write_exhibits(folder):
    """Each with its marked speech beside it, as Audacity labels."""
    folder.mkdir()
    for name, (side, speaker, session, duration_s, regions) in EXHIBITS.items():
        waveform = VOICES.speak(speaker, session, "conversation", duration_s).waveform
        if side == "questioned":
            waveform = simulate(waveform, PRESETS["landline"], {}, session)
        subtype = "ALAW" if side == "questioned" else "PCM_16"
        soundfile.write(folder / name, waveform.resampled(RATE_HZ).samples, RATE_HZ, subtype)
        labels = "".join(f"{start_s}\t{end_s}\tspeech\n" for start_s, end_s in regions)
        (folder / name).with_suffix(".txt").write_text(labels)


def stock(lab, manifest):
    """Create an account for each role, and give the imported population's id."""
    lab.site.mark_synthetic()
    with lab.site.transaction() as db:
        users = {
            role: create_user(
                db, None, username=role, name=f"Demo {role}", password=PASSWORD, roles=[role]
            )
            for role in ("admin", "practitioner", "reviewer")
        }
    source = "Made by the demo's synthesiser. None is a real person's voice."
    return import_local(lab.site, users["admin"], manifest, name="Synthetic voices", source=source)


def add_exhibits(lab, client, case_id, folder):
    exhibits = {}
    for name, (side, *_, regions) in EXHIBITS.items():
        url = read_exhibit(lab, client, case_id, folder / name, side)
        speech = [{"start_s": start_s, "end_s": end_s} for start_s, end_s in regions]
        ok(client.post(f"{url}/markings", json={"base_version": 0, "channel": 1, "speech": speech}))
        exhibit = ok(client.get(url))
        exhibits[name] = {key: exhibit[key] for key in ("id", "side", "sha256")}
        exhibits[name]["speech"] = regions
    return exhibits


def accept(lab, client, url):
    ok(client.post(f"{url}/acceptance", json={"reason": UNCHECKED}))
    lab.run_jobs()


def results_of(client, url):
    analysis = ok(client.get(url))
    if refusals := [each["refusal"] for each in analysis["comparisons"] if each["refusal"]]:
        sys.exit(" ".join(refusals))
    ratios = {
        each["questioned"][0]: {
            key: each["ratio"][key]
            for key in ("log10_lr", "log10_lr_unbounded", "lr", "bounds", "notes")
        }
        for each in analysis["comparisons"]
    }
    trials = hashlib.sha256(client.get(f"{url}/trials.csv").content).hexdigest()
    facts = {key: analysis[key] for key in ("id", "number", "status", "cllr")}
    return facts | {"trials_sha256": trials, "ratios": ratios}


def work_case(lab, population_id, out):
    client = lab.client(username="practitioner")
    details = {"reference": "RELEASED-1", "title": "Two calls and an interview"}
    case_id = open_case(client, **details, relevant_population="synthetic male voices")["id"]
    url, exhibits = f"/api/cases/{case_id}", add_exhibits(lab, client, case_id, out / "exhibits")
    short, long, known = (each["id"] for each in exhibits.values())
    condition = ok(client.post(f"{url}/exhibits/{long}/condition"))
    presets = {each["name"]: each["id"] for each in ok(client.get("/api/conditions"))}
    plan = {"questioned": [short, long], "known": [known], "population_id": str(population_id)}
    plan["test_filter"] = {"rules": [{"attribute": "subset", "values": ["test"]}]}

    def validate(condition_id):
        chosen = plan | {"questioned_condition_id": condition_id}
        started = ok(client.post(f"{url}/analyses", json=chosen))
        lab.run_jobs()
        return f"{url}/analyses/{started['id']}"

    compared, waiting = validate(condition["id"]), validate(presets["landline"])
    accept(lab, client, compared)
    analyses = {"compared": results_of(client, compared), "waiting": results_of(client, waiting)}
    report = CaseReport(client, case_id)
    report.start(analysis_ids=[analyses["compared"]["id"]], remarks=UNCHECKED)
    report.issue(lab.client(username="reviewer"))
    names = [each["name"] for each in report.now["documents"]]
    (out / "bundle.zip").write_bytes(client.get(f"{url}/bundle").content)
    return {
        "password": PASSWORD,
        "case": {"id": case_id, **details},
        "exhibits": exhibits,
        "condition": condition["name"],
        "analyses": analyses,
        "report": {
            "id": report.now["id"],
            "identifier": report.now["identifier"],
            "pdf_sha256": {name: hashlib.sha256(report.pdf(name)).hexdigest() for name in names},
        },
    }


def once_accepted(data, expected):
    """What the waiting analysis goes on to give, in a copy of the data folder."""
    url = f"/api/cases/{expected['case']['id']}/analyses/{expected['analyses']['waiting']['id']}"
    with closing(Lab(Settings(data=data))) as lab:
        client = lab.client(username="practitioner")
        accept(lab, client, url)
        return results_of(client, url)["ratios"]


def validate_and_compare(work, out, name, *systems):
    command(
        *("validate", "--train", work / "train.csv", "--test", work / "test.csv"),
        *("--questioned-condition", "landline", "--questioned-s", 4, "--known-s", 4.5),
        *("--out", work / name, "--no-cache", *systems),
    )
    archive = out / "systems" / f"{name}.zip"
    archive.parent.mkdir(exist_ok=True)
    shutil.copy(work / name / "system.zip", archive)
    *calls, known = (out / "exhibits" / each for each in EXHIBITS)
    results = {}
    for call in calls:
        printed = command(
            *("compare", archive, call, known, "--json"),
            *("--questioned-marking", call.with_suffix(".txt")),
            *("--known-marking", known.with_suffix(".txt")),
        )
        result = json.loads(printed)
        keys = ("log10_lr", "log10_lr_unbounded", "bounds", "scores", "notes")
        results[call.name] = {key: result[key] for key in keys}
    return results


def pack(folder, archive):
    """One solid stream, so that a file that several fixtures hold takes its room only once."""

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:xz", preset=8) as tar:
        for path in sorted(folder.iterdir()):
            tar.add(path, path.name, filter=anonymous)


def make(work, target):
    out = work / "out"
    out.mkdir()
    write_population(work)
    write_exhibits(out / "exhibits")
    with closing(Lab(Settings(data=out / "data"))) as lab:
        expected = work_case(lab, stock(lab, work / "all.csv"), out)
    command("backup", out / "backup", "--data", out / "data")
    shutil.rmtree(out / "data/cache")
    copy = shutil.copytree(out / "data", work / "copy")
    expected["ratios_once_accepted"] = once_accepted(copy, expected)

    fused = []
    for name, settings in TINY.items():
        (work / f"{name}.toml").write_text(f'system = "{name}"\n{settings}\n')
        fused += ["--system", work / f"{name}.toml"]
    expected["systems"] = {
        "ivector": validate_and_compare(work, out, "ivector"),
        "fused": validate_and_compare(work, out, "fused", *fused),
    }
    target.mkdir()
    pack(out, target / "stored.tar.xz")
    (target / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


def main(release, target):
    if target.exists():
        sys.exit(f"{target} exists, and a release's fixtures are never made again.")
    in_commands = python("-c", "import voicecase; print(voicecase.__file__)").strip()
    for source in (voicecase.__file__, in_commands, sys.modules[Lab.__module__].__file__):
        if not Path(source).resolve().is_relative_to(release.resolve()):
            sys.exit(f"{source} is not in {release}. Set PYTHONPATH as README.md says.")
    with TemporaryDirectory() as work:
        make(Path(work), target)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
