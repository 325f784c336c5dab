import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

import voicecase as vc
from tests.support.conversations import turns_of_woman, two_women
from voicecase.cli.main import app
from voicecase.engine.audio.segments import total_s, within
from voicecase.formats.annotations import read_speech


@pytest.fixture(scope="module")
def call(shared, tmp_path_factory):
    return two_women(shared, tmp_path_factory.mktemp("call") / "a call.wav")


@pytest.fixture
def networks(shared, segmentation):
    return {"model": shared / "models/campplus.onnx", "segmentation": segmentation}


def run(networks, *arguments):
    options = [text for name, path in networks.items() for text in (f"--{name}", path)]
    return CliRunner().invoke(app, list(map(str, ["diarise", *arguments, *options])))


def test_each_speaker_gets_her_own_turns_in_a_file_that_markings_can_be_read_from(
    call, networks, tmp_path
):
    assert run(networks, call, "--out", tmp_path).exit_code == 0
    found = vc.diarise(call, **networks)
    assert list(found.speakers) == ["speaker1", "speaker2"]
    for number, label in enumerate(found.speakers):
        own = read_speech(tmp_path / "a call.rttm", label=label).regions
        truth = turns_of_woman(number)
        assert total_s(within(own, truth)) > max(0.95 * total_s(own), 0.6 * total_s(truth))
        assert total_s(found.recording(label).marked.regions) == pytest.approx(
            total_s(own), abs=0.01
        )
    assert len(vc.diarise(call, **networks, speakers=1).speakers) == 1


def test_a_bad_file_stops_no_other_and_no_marking_is_overwritten(call, networks, tmp_path):
    (tmp_path / "bad.wav").write_text("not sound")
    soundfile.write(tmp_path / "silent.wav", np.zeros(800), 8000)
    (mine := tmp_path / "a call.rttm").write_text("my own marking")
    done = run(networks, tmp_path / "bad.wav", call, tmp_path / "silent.wav", "--out", tmp_path)
    assert all(words in str(done.exception) for words in ("bad.wav", "--overwrite"))
    assert (mine.read_text(), (tmp_path / "silent.rttm").read_text()) == ("my own marking", "")
    assert run(networks, call, "--out", tmp_path, "--overwrite").exit_code == 0
    assert run(networks, call, "--out", tmp_path).exit_code == 0


def test_a_wrong_network_or_number_is_named(call, networks):
    with pytest.raises(vc.Refusal, match="not the segmentation network"):
        vc.diarise(call, **networks | {"segmentation": networks["model"]})
    with pytest.raises(vc.Refusal, match="from 1 to 20"):
        vc.diarise(call, **networks, speakers=0)
