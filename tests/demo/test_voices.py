import numpy as np

from voicecase.demo.population import write_population
from voicecase.demo.voices import Voices
from voicecase.engine.audio.speech import detect_speech
from voicecase.formats.annotations import read_annotation
from voicecase.formats.audio import read_audio
from voicecase.formats.tables.manifest import read_manifest


def distance(voices, first, second):
    a, b = (voices.traits(*each) for each in (first, second))
    return np.linalg.norm(np.log(a["accent"] / b["accent"]))


def test_sessions_differ_less_than_speakers_and_style_as_much_as_asked():
    voices = Voices()
    assert (
        0 < distance(voices, (1, 1, "a"), (1, 2, "a")) < distance(voices, (1, 1, "a"), (3, 1, "a"))
    )
    none, usual, strong = (
        distance(Voices(style_effect=effect), (1, 1, "a"), (1, 1, "b")) for effect in (0, 1, 2)
    )
    assert none == 0 < usual < strong


def test_recordings_repeat_exactly_and_no_two_are_the_same():
    def samples(*occasion):
        return Voices(style_effect=0).speak(*occasion, 3).waveform.samples

    assert np.array_equal(samples(1, 1, "a"), samples(1, 1, "a"))
    for other in ((1, 1, "b"), (1, 2, "a"), (3, 1, "a")):
        assert abs(np.corrcoef(samples(1, 1, "a"), samples(*other))[0, 1]) < 0.2


def test_a_written_population_has_speech_where_its_labels_say(tmp_path):
    manifest = write_population(tmp_path / "voices.csv", Voices(), [1, 2], duration_s=10)
    rows = read_manifest(manifest)
    assert [(row.session, row.attributes["sex"]) for row in rows] == [
        ("1", "F"),
        ("2", "F"),
        ("1", "M"),
        ("2", "M"),
    ]
    for row in rows:
        active = detect_speech(read_audio(row.path))
        tokens = read_annotation(row.annotation)["phones"]
        assert {"AY", "M"} <= {token.label for token in tokens}
        assert all(active[int(50 * (start + end))] for start, end, label in tokens if label == "AY")
        assert 0.6 < active.mean() < 0.97
