"""Small synthetic populations and quick systems for the tests of studies."""

from functools import cache

from voicecase.demo.population import write_population
from voicecase.demo.voices import Voices
from voicecase.pipeline.inputs import manifest_recordings
from voicecase.pipeline.studies.run import conduct
from voicecase.pipeline.studies.settings import Study, parse_settings
from voicecase.pipeline.workspace import Workspace

QUICK = {"name": "gmm-ubm", "settings": {"max_gaussians": 16, "ubm_frames": 20_000}}
SMALL_THESIS = {
    "name": "thesis",
    "settings": {"gaussians": 8, "rank": 12, "lda_dimensions": 6, "ubm_frames": 5000},
}
STYLES = {
    "case": {"questioned": {"value": "call"}, "known": {"value": "interview"}},
    "other": {"questioned": {"value": "chat"}, "known": {"value": "chat"}},
}


def voices_manifest(folder, speakers, styles=("chat",), duration_s=8, name="all", **effects):
    """Speakers of one sex, in two sessions."""
    voices = Voices(sample_rate_hz=8000, **effects)
    numbers = [2 * speaker for speaker in speakers]
    manifest = folder / f"{name}.csv"
    return write_population(manifest, voices, numbers, styles=styles, duration_s=duration_s)


def split_at(manifest, training_speakers):
    recordings = manifest_recordings(manifest)
    first = sorted({each.speaker for each in recordings})[:training_speakers]
    return [[r for r in recordings if (r.speaker in first) == own] for own in (True, False)]


def study_of(kind, train, test, systems=(QUICK,), **settings):
    return Study(parse_settings({"kind": kind, "systems": systems, **settings}), train, test)


class Examples:
    """One finished study of each kind, on 24 training and 12 test speakers."""

    def __init__(self, folder):
        self.manifest = voices_manifest(folder, range(36), session_effect=2)
        self.train, self.test = split_at(self.manifest, 24)
        self.workspace = Workspace(folder / "cache", threads=2)
        self.studied = cache(lambda kind: conduct(self.study(kind), self.workspace))

    def study(self, kind):
        narrow = {"name": "narrow", "steps": [{"kind": "bandpass", "low_hz": 900, "high_hz": 2000}]}
        settings = {
            "mismatch": {
                "systems": [SMALL_THESIS],
                "other": {"questioned": {"condition": narrow}},
                "grid": [{"gaussians": 2}, {"rank": 300}, {"rank_iterations": 7}],
                "seeds": 2,
            },
            "sessions": {"systems": [QUICK, SMALL_THESIS]},
            "enough-data": {"systems": [SMALL_THESIS], "calibration_speakers": [8], "draws": 2},
        }
        return study_of(kind, self.train, self.test, **settings[kind])


@cache
def examples_in(base):
    """Shared by every test module of a run."""
    return Examples(base / "studies")
