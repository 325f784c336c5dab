"""A small validation on real speech, shared by the pipeline's and the command line's tests."""

from dataclasses import replace
from types import SimpleNamespace

import soundfile

from tests.support.populations import speech_manifest
from voicecase.engine.systems.registry import make_system
from voicecase.formats.files import file_sha256
from voicecase.pipeline.design import Design
from voicecase.pipeline.inputs import manifest_recordings
from voicecase.pipeline.recording import Recording
from voicecase.pipeline.validate import validate
from voicecase.pipeline.workspace import Workspace


def real_corpus(shared, base):
    """24 training speakers, 12 test speakers and two outsiders, with two sessions each."""
    folder = base / "corpus"
    train = speech_manifest(shared, folder / "train", speakers=24, seconds=20)
    everyone = speech_manifest(shared, folder / "test", speakers=14, seconds=20, subset="test")
    test = everyone.with_name("test.csv")
    test.write_text("".join(everyone.read_text("utf-8-sig").splitlines(True)[:25]))
    design = Design(
        manifest_recordings(train), manifest_recordings(test), [make_system("ivector")], match=()
    )
    workspace = Workspace(folder / "cache")
    return SimpleNamespace(
        train=train,
        test=test,
        design=design,
        workspace=workspace,
        validated=validate(design, workspace),
        outsiders=manifest_recordings(everyone)[24:],
    )


def written(path, samples, rate_hz=16000, like=None):
    """A recording of these samples, described like another."""
    soundfile.write(path, samples, rate_hz)
    like = like or Recording("", path, "")
    return replace(like, name=path.name, path=path, sha256=file_sha256(path))
