"""Mock cases by the defaults: is the LR right for exhibits whose channel we are not told?

Usage: python benchmarks/mock_cases.py SCENES [NAME ...] [--neural] [--pair N] [--men]
       [--small split|rotated]

SCENES is what the test data's bench/make_scenes.py, or other_scenes.py, wrote. The training
speakers, clean, are the population. One pair of a scene's exhibits is given as `--like`, and then
every pair gets an LR. `--men` keeps only the men of the population, to see what women then get.
`--small` keeps 24 speakers with two sessions each, and either splits them or rotates them.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import soundfile
from commands import VOICECASE, timed
from data import SHARED, SPEECH

from voicecase.pipeline.inputs import manifest_recordings
from voicecase.pipeline.validation.split import split_speakers

Row = dict[str, str]


def table(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def population(folder: Path, *, men: bool) -> Path:
    """As WAV files, which is how laboratories keep them."""
    folder.mkdir(exist_ok=True)
    lines = ["file,speaker,session,sex"]
    for row in table(SPEECH / "recordings.csv"):
        if row["subset"] == "train" and (row["sex"] == "M" or not men):
            path = folder / Path(row["file"]).with_suffix(".wav").name
            if not path.exists():
                soundfile.write(path, *soundfile.read(SPEECH / row["file"]))
            lines.append(f"{path.name},{row['speaker']},{row['session']},{row['sex']}")
    manifest = folder / ("men.csv" if men else "everyone.csv")
    manifest.write_text("\n".join(lines))
    return manifest


def small_population(everyone: Path, way: str) -> list[str | Path]:
    """The options that give 12 women and 12 men, with two sessions each."""
    sessions: dict[tuple[str, str], list[Row]] = {}
    for row in table(everyone):
        sessions.setdefault((row["sex"], row["speaker"]), []).append(row)
    able = [key for key, own in sessions.items() if len(own) > 1]
    chosen = [key for sex in "FM" for key in [each for each in able if each[0] == sex][:12]]
    rows = [row for key in chosen for row in sessions[key][:2]]

    def written(name: str, own: Sequence[Row]) -> Path:
        path = everyone.with_name(f"small-{name}.csv")
        path.write_text("\n".join([",".join(rows[0]), *(",".join(r.values()) for r in own)]))
        return path

    if way == "rotated":
        return ["--population", written("all", rows)]
    tested = {each.speaker for each in split_speakers(manifest_recordings(written("all", rows)))[1]}
    train, test = ([r for r in rows if (r["speaker"] in tested) == own] for own in (False, True))
    return ["--train", written("train", train), "--test", written("test", test)]


def like(exhibits: Sequence[Row], seed: str, *, men: bool) -> tuple[str, str]:
    """Two speakers of one sex."""
    chance = random.Random(seed)
    sex = "M" if men else chance.choice("FM")
    sides = [
        [row for row in exhibits if (row["condition"], row["sex"]) == (side, sex)]
        for side in ("questioned", "known")
    ]
    one = chance.choice(sides[0])
    other = chance.choice([row for row in sides[1] if row["speaker"] != one["speaker"]])
    return one["file"], other["file"]


def by_sex(exhibits: Sequence[Row], comparisons: Path) -> str:
    rows = {row["file"]: row for row in exhibits}
    women, men = [], []
    for pair in table(comparisons):
        one, other = rows[pair["questioned"]], rows[pair["known"]]
        if one["sex"] == other["sex"] == "F" and one["speaker"] != other["speaker"]:
            women.append(float(pair["log10_lr"] or 0) >= 1)
        elif one["sex"] == other["sex"] == "M" and one["session"] != other["session"]:
            men.append(not pair["log10_lr"])
    return f"{sum(women) / len(women):.1%} | {sum(men) / len(men):.1%}"


def as_one_voice(manifest: Path) -> Path:
    """The exhibits, each with the reason that lifts a false alarm of a second voice."""
    head, *lines = manifest.read_text().splitlines()
    path = manifest.with_name("one-voice.csv")
    path.write_text("\n".join([f"{head},one_voice", *(f"{line},One reader" for line in lines)]))
    return path


def compared(out: Path, manifest: Path) -> Path:
    comparisons = out / f"{manifest.stem}-compared.csv"
    timed(*VOICECASE, "compare", out / "system.zip", "--exhibits", manifest, "--out", comparisons)
    return comparisons


def judged(out: Path, manifest: Path) -> dict[str, float]:
    scorer = [sys.executable, SHARED / "bench/score_cases.py", manifest, compared(out, manifest)]
    return dict(json.loads(subprocess.check_output(list(map(str, scorer)))))


def run(scene: Path, *, neural: bool, pair: int, men: bool, small: str | None) -> str:
    manifest, exhibits = scene / "exhibits.csv", table(scene / "exhibits.csv")
    out = scene / f"{'neural' if neural else 'ivector'}-{pair}{'-men' * men}{small or ''}"
    files = [scene / name for name in like(exhibits, f"{scene.name} {pair}", men=men)]
    everyone = population(scene.parent / "population", men=men)
    speakers = small_population(everyone, small) if small else ["--population", everyone]
    cost = timed(
        *(*VOICECASE, "validate", *speakers),
        *("--like", *files, "--questioned-s", 18, "--known-s", 35, "--out", out),
        *(("--model", SHARED / "models/campplus.onnx") if neural else ()),
    )
    if men:
        return f"| {scene.name} | {by_sex(exhibits, compared(out, manifest))} |"
    real, with_reasons = judged(out, manifest), judged(out, as_one_voice(manifest))
    claimed = json.loads((out / "metrics.json").read_text())
    cllrs = (claimed["cllr"], claimed["cllr_reported"], real["cllr"])
    cells = [f"{each:.2f}" for each in cllrs]
    cells += [f"{real[name]:.1%}" for name in ("accused", "cleared", "refused")]
    cells += [f"{with_reasons['cllr']:.2f}", f"{with_reasons['refused']:.1%}"]
    return f"| {scene.name} | {' | '.join(cells)} | {cost.seconds:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("scenes", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--neural", action="store_true")
    parser.add_argument("--pair", type=int, default=0)
    parser.add_argument("--men", action="store_true")
    parser.add_argument("--small", choices=["split", "rotated"])
    asked = parser.parse_args()
    names = asked.names or sorted(each.parent.name for each in asked.scenes.glob("*/exhibits.csv"))
    if asked.men:
        print("| Scene | Different women at LR 10 or more | Pairs of men refused |")
    else:
        print(
            "| Scene | Claimed | Claimed, capped | Real | Accused | Cleared | Refused | "
            "With reasons | Refused | Seconds |"
        )
    for name in names:
        row = run(
            asked.scenes / name,
            neural=asked.neural,
            pair=asked.pair,
            men=asked.men,
            small=asked.small,
        )
        print(row, flush=True)


if __name__ == "__main__":
    main()
