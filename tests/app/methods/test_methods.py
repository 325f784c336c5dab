"""A method is built once, approved by somebody else, and then serves the cases in its scope."""

import json
from uuid import UUID

import numpy as np
import pytest
import soundfile

import voicecase as vc
from tests.reports.samples import pages
from tests.support.analyses import AS_RECORDED, INFERRED, ready_case
from tests.support.cases import reference_of
from tests.support.lab import ok
from tests.support.populations import import_population
from tests.support.reports import CaseReport
from tests.support.voices import SUSPECT, spoken, synthetic_population, synthetic_recordings
from voicecase.app.methods.tables import Method
from voicecase.pipeline.bundles.reproduce import reproduce
from voicecase.pipeline.workspace import Workspace

pytestmark = pytest.mark.slow

NOTE = {"note": "The best data that there are."}


@pytest.fixture(scope="module")
def voices(tmp_path_factory):
    return synthetic_recordings(tmp_path_factory.mktemp("exhibits"))


@pytest.fixture(scope="module")
def lab(new_lab):
    return new_lab()


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return synthetic_population(tmp_path_factory.mktemp("population"))


@pytest.fixture(scope="module")
def plan(lab, manifest):
    return AS_RECORDED | {
        "name": "Calls",
        "scope": "Clean calls of synthetic voices",
        "population_id": import_population(lab, manifest),
        "questioned_speech": {"least_s": 7, "most_s": 11},
        "known_speech": {"least_s": 11, "most_s": 11},
    }


@pytest.fixture(scope="module")
def builder(lab):
    return lab.client("practitioner", "reviewer")


@pytest.fixture
def build(lab, builder, plan):
    def built(*, approved=True, **changes):
        url = f"/api/methods/{ok(builder.post('/api/methods', json=plan | changes))['id']}"
        lab.run_jobs()
        if approved:
            ok(lab.client("reviewer").post(f"{url}/approval", json=NOTE))
        return url

    return built


@pytest.fixture
def case_for(lab, practitioner, voices):
    def make(url, questioned=voices["call"]):
        case = ready_case(lab, practitioner, None, questioned, voices["interview"])
        case.plan["method_id"] = url.rpartition("/")[2]
        return case

    return make


def test_only_an_independent_reviewer_approves_and_only_then_is_it_used(
    build, builder, reviewer, case_for
):
    url = build(approved=False, name="Unapproved")
    assert "has not been approved" in case_for(url).preview()["refusal"]
    assert "own work" in builder.post(f"{url}/approval", json=NOTE).json()["detail"]
    printed = " ".join(pages(reviewer.get(f"{url}/report.pdf").content))
    assert all(words in printed for words in ("Clean calls", "has not been approved", "dealt into"))
    assert "voice-0" not in printed + reviewer.get(f"{url}/trials.csv").text
    ok(reviewer.post(f"{url}/approval", json=NOTE))
    assert "already" in reviewer.post(f"{url}/approval", json=NOTE).json()["detail"]
    assert builder.delete(url).status_code == 409
    second = build(approved=False, name="UNAPPROVED")
    assert [ok(builder.get(second))[key] for key in ("name", "version")] == ["Unapproved", 2]
    ok(builder.delete(second))
    assert builder.get(f"{url}/trials.csv").is_success


def test_a_case_gets_its_ratios_at_once_and_keeps_them_after_retirement(
    build, builder, reviewer, case_for, tmp_path
):
    url = build()
    case = case_for(url)
    for seconds in (11, 4):
        case.plan["questioned"].append(
            case.add(spoken(tmp_path / f"{seconds}.wav", SUSPECT, seconds, seconds), "questioned")
        )
    assert "so little speech" in case.preview()["warnings"][0]
    address = case.validate()
    analysis, rows = (
        ok(case.client.get(address)),
        ok(case.client.get(f"{address}/comparisons"))["rows"],
    )
    assert (analysis["status"], analysis["acceptance"]["by"]) == ("compared", "Practitioner")
    assert [row["validations"] for row in rows] == [[1], [2], []]
    assert rows[0]["log10_lr"] > 0 < rows[1]["log10_lr"]
    assert "the method starts at 7" in rows[2]["refusal"]
    assert "call.wav fit" in analysis["validation"]["fit"]["fitting"][0]
    assert "only where both conditions are inferred" in analysis["validation"]["fit"]["sharing"]
    assert "call.wav" not in builder.get(f"{url}/report").text

    ok(builder.post(f"{url}/retirement", json={"note": "Replaced."}))
    assert "retired" in case.client.post(f"{case.url}/analyses", json=case.plan).json()["detail"]
    report = CaseReport(case.client, case.id).start(analysis_ids=[analysis["id"]]).issue(reviewer)
    assert "approved by Reviewer" in json.dumps(report.document())
    (tmp_path / "case.zip").write_bytes(case.client.get(f"{case.url}/bundle").content)
    assert reproduce(tmp_path / "case.zip", Workspace()).reproduced
    ok(case.client.post(f"{case.url}/close"))
    ok(
        case.client.post(
            f"{case.url}/purge", json={"reference": reference_of(case.client, case.id)}
        )
    )
    assert builder.get(f"{url}/trials.csv").is_success


def test_an_exhibit_outside_the_scope_is_told_why_and_gets_no_ratio(
    build, case_for, voices, tmp_path
):
    samples, rate_hz = soundfile.read(voices["call"])
    spectrum = np.fft.rfft(samples) * (np.fft.rfftfreq(len(samples), 1 / rate_hz) < 1000)
    soundfile.write(tmp_path / "muffled.wav", np.fft.irfft(spectrum), rate_hz)
    case = case_for(build(), tmp_path / "muffled.wav")
    refusal = case.preview()["refusal"]
    assert "muffled.wav is unlike" in refusal
    [comparison] = ok(case.client.get(case.validate()))["comparisons"]
    assert (comparison["ratio"], comparison["refusal"]) == (None, refusal)


def test_a_recording_that_trained_a_method_gets_no_ratio_from_it(lab, build, case_for, manifest):
    own = manifest.with_name("voice-002-1-conversation.wav")
    case = case_for(url := build(), own)
    assert "one of the population's recordings" in case.preview()["refusal"]
    with lab.site.transaction() as db:
        sha256 = db.get(Method, UUID(url[-36:])).setup.validations[0].system_sha256
    with pytest.raises(vc.Refusal, match="one of the population's recordings"):
        vc.load(lab.site.files.path(sha256)).compare(
            own, own.with_name("voice-002-2-conversation.wav")
        )


def test_a_method_holds_no_cases_audio(
    lab, builder, plan, case_for, voices, practitioner, tmp_path
):
    assert (
        "no exhibits to infer"
        in ok(builder.post("/api/methods/preview", json=plan | INFERRED))["refusal"]
    )
    ready_case(lab, practitioner, None, voices["call"], voices["interview"])
    (tmp_path / "call.wav").write_bytes(voices["call"].read_bytes())
    (tmp_path / "examples.csv").write_text("file,speaker,session\ncall.wav,a,1\n")
    examples = {
        "examples_population_id": import_population(lab, tmp_path / "examples.csv", "Examples")
    }
    assert (
        "no case's audio"
        in builder.post("/api/methods", json=plan | INFERRED | examples).json()["detail"]
    )


def test_a_withdrawal_lists_the_method_and_stops_its_use(build, admin, plan, case_for):
    """It comes last, since it changes the population."""
    case = case_for(url := build(name="Last"))
    waiting = case.start()
    withdrawals = f"/api/populations/{plan['population_id']}/withdrawals"
    uses = ok(admin.post(withdrawals, json={"speaker": "voice-003"}))["uses"]
    assert "Method “Last”, version 1" in [use["title"] for use in uses]
    assert ok(admin.get(url))["status"] == "suspended"
    assert "withdrawn" in case.preview()["refusal"]
    case.lab.run_jobs()
    analysis = ok(case.client.get(waiting))
    assert ("withdrawn" in analysis["failure"], analysis["comparisons"]) == (True, [])
