import shutil

import pytest

from tests.support.lab import ok
from tests.support.populations import import_population, speech_manifest


@pytest.fixture(scope="session")
def clips(shared, tmp_path_factory):
    """Three speakers, in two sessions each, with phone labels."""
    folder = tmp_path_factory.mktemp("clips")
    speech_manifest(shared, folder, speakers=3, seconds=12, phones=True)
    return folder


@pytest.fixture
def corpus(clips, tmp_path):
    """A folder to change: a1.wav to c2.wav with TextGrids, and manifest.csv."""
    folder = tmp_path / "root" / "corpus"
    folder.mkdir(parents=True)
    rows = ["file,speaker,session,sex,age,date,style,annotation"]
    for place, wav in enumerate(sorted(clips.glob("audio/*.wav"))):
        speaker, session = "abc"[place // 2], place % 2 + 1
        sex, age = (("F", 9), ("F", 30), ("M", 45))[place // 2]
        shutil.copy(wav, folder / f"{speaker}{session}.wav")
        shutil.copy(wav.with_suffix(".TextGrid"), folder / f"{speaker}{session}.TextGrid")
        rows.append(
            f"{speaker}{session}.wav,{speaker},{session},{sex},{age},"
            f"2024-0{place + 1}-15,{('call', 'interview')[place % 2]},{speaker}{session}.TextGrid"
        )
    (folder / "manifest.csv").write_text("\n".join(rows) + "\n")
    return folder


@pytest.fixture
def population(lab, corpus):
    """The id of a population that holds the corpus."""
    return import_population(lab, corpus / "manifest.csv")


@pytest.fixture
def search(admin):
    def recordings(population, **wanted):
        page = ok(admin.post(f"/api/populations/{population}/search", json=wanted))
        return {each["name"]: each for each in page["items"]}

    return recordings
