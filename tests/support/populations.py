"""Small populations of real speech."""

import csv
from collections import defaultdict

import soundfile

from voicecase.app.populations.local_import import import_local
from voicecase.formats.annotations import read_annotation
from voicecase.formats.annotations.textgrid import write_textgrid
from voicecase.formats.tables.reading import write_csv


def speech_manifest(shared, folder, speakers=24, seconds=20, subset="train", phones=False):
    """Write the start of two sessions of each speaker as WAV files, and give their manifest."""
    speech, sessions = shared / "speech", defaultdict(list)
    with (speech / "recordings.csv").open() as table:
        for row in csv.DictReader(table):
            row["stem"] = f"{row['speaker']}-{row['session']}"
            row["phones"] = speech / "phones" / f"{row['stem']}.TextGrid"
            if row["subset"] == subset and (row["phones"].exists() or not phones):
                sessions[row["speaker"]].append(row)
    pairs = [own[:2] for own in sessions.values() if len(own) > 1][:speakers]
    assert len(pairs) == speakers, f"only {len(pairs)} such speakers have two sessions"
    (folder / "audio").mkdir(parents=True, exist_ok=True)
    rows = []
    for row in (row for pair in pairs for row in pair):
        audio, grid = f"audio/{row['stem']}.wav", f"audio/{row['stem']}.TextGrid"
        samples, rate_hz = soundfile.read(speech / row["file"], frames=round(16000 * seconds))
        soundfile.write(folder / audio, samples, rate_hz)
        if phones:
            tokens = [t for t in read_annotation(row["phones"])["phones"] if t.end_s <= seconds]
            (folder / grid).write_text(write_textgrid({"phones": tokens}, seconds))
        rows.append([audio, row["speaker"], row["session"], row["sex"], "read", grid * phones])
    columns = ["file", "speaker", "session", "sex", "style", "annotation"]
    (folder / "manifest.csv").write_bytes(write_csv(columns, rows))
    return folder / "manifest.csv"


def import_population(lab, manifest, name="Read English"):
    """Give the id of a new population that holds the manifest's recordings."""
    admin, _ = lab.log_in("admin")
    details = {"name": name, "source": "LibriSpeech", "consent": "CC BY 4.0"}
    return str(import_local(lab.site, admin, manifest, **details))
