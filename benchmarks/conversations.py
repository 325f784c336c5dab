"""Are LRs from uncorrected proposals as good as those from the true turns?

Usage: python benchmarks/conversations.py TALK SCENES SEGMENTATION.onnx [--neural]

TALK is what the test data's bench/make_conversations.py wrote, and SCENES what mock_cases.py has
worked on. Every speaker of every conversation is a questioned voice. The proposal that holds most
of their speech stands for them, as it would for a practitioner who picks a lane and corrects
nothing. The known recordings are the test speakers' other sessions, in a room.
"""

import argparse
from pathlib import Path

import numpy as np
from data import SHARED, SPEECH
from mock_cases import table

import voicecase as vc
from voicecase.engine.audio.segments import Segment, total_s, within, without
from voicecase.engine.errors import Refusal
from voicecase.pipeline.compare import compare_all
from voicecase.pipeline.workspace import Workspace

NETWORK = SHARED / "models/campplus.onnx"
WAYS = ("True turns", "Proposed")


def markings(path: Path, segmentation: Path) -> dict[str, list[vc.Recording]]:
    """For each speaker, a marking in each of the two ways."""
    lines = map(str.split, path.with_suffix(".rttm").read_text().splitlines())
    truth = [Segment(float(f[3]), float(f[3]) + float(f[4]), f[7]) for f in lines]
    found, marked = vc.diarise(path, model=NETWORK, segmentation=segmentation), {}
    lanes = [[each for each in found.turns if each.label == label] for label in found.speakers]
    for speaker in sorted({each.label for each in truth}):
        own = without(*([t for t in truth if (t.label == speaker) == his] for his in (True, False)))
        lane = max(lanes, key=lambda each: total_s(within(each, own)))
        marked[speaker] = [vc.Recording(path, regions=[t[:2] for t in way]) for way in (own, lane)]
    return marked


def trials(
    kind: str, talk: Path, scenes: Path, segmentation: Path, *, neural: bool
) -> list[tuple[bool, list[float]]]:
    """For the calls or the rooms: whether it is one speaker, and the log10 LR in each way."""
    paths = sorted(talk.glob(f"{kind}-*.wav"))
    voices = [pair for path in paths for pair in markings(path, segmentation).items()]
    rows = [r for r in table(scenes / "call-and-room/exhibits.csv") if r["condition"] == "known"]
    known = [vc.Recording(scenes / "call-and-room" / row["file"]) for row in rows]
    system = vc.validate(
        scenes / "population/everyone.csv",
        like=(voices[0][1][0], known[0]),
        model=NETWORK if neural else None,
        questioned_s=12,
        known_s=35,
    ).system.validated
    questioned = [[own.marked] for _, ways in voices for own in ways]
    results = compare_all(system, questioned, [[each.marked] for each in known], Workspace())
    ratios = [[np.nan if isinstance(c, Refusal) else c.log10_lr for c in own] for own in results]
    for way, name in enumerate(WAYS):
        lost = (own for own in results[way::2] if all(isinstance(c, Refusal) for c in own))
        for reason in {str(own[0]) for own in lost}:
            print(f"{name}, refused: {reason[:110]}")
    talking = {row["speaker"]: row for row in table(SPEECH / "recordings.csv")}
    return [
        (row["speaker"] == speaker, [ratios[2 * n + way][place] for way in (0, 1)])
        for n, (speaker, _) in enumerate(voices)
        for place, row in enumerate(rows)
        if row["sex"] == talking[speaker]["sex"]
        and (row["speaker"], row["session"]) != (speaker, talking[speaker]["session"])
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("talk", "scenes", "segmentation"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--neural", action="store_true")
    given = vars(parser.parse_args())
    every = [each for kind in ("phone", "room") for each in trials(kind, **given)]
    same, both = np.array([each[0] for each in every]), np.array([each[1] for each in every])
    print(f"{same.sum()} same-speaker and {(~same).sum()} different-speaker cases")
    rated = ~np.isnan(both).any(axis=1)
    print("| Marking | Real Cllr | Accused | Refused | Cllr where both ways give an LR |")
    for way, log10_lrs in zip(WAYS, both.T, strict=True):
        costs = np.log2(1 + 10 ** (np.where(same, -1, 1) * np.nan_to_num(log10_lrs)))
        cllr, shared = (
            (costs[same & m].mean() + costs[~same & m].mean()) / 2 for m in (True, rated)
        )
        accused, refused = np.mean(log10_lrs[~same] >= 1), np.isnan(log10_lrs).mean()
        print(f"| {way} | {cllr:.3f} | {accused:.1%} | {refused:.1%} | {shared:.3f} |")
