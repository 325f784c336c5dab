"""What a validation covers, for the test of fit, and which audio it has heard."""

from collections import defaultdict

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.evidence import fit
from voicecase.engine.evidence.profile import profiled_frames
from voicecase.engine.evidence.typicality import WITHOUT_SNR
from voicecase.engine.run import Run
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.scoring import Scored
from voicecase.pipeline.training import strangeness

_FOILED = 8
"""How many test recordings show how further damage moves the traces."""


def fit_arrays(scored: Scored, side: Side, run: Run) -> Arrays:
    facts, tested = scored.facts, scored.protocol.takes[side]
    trained = [take for take in scored.train if take.side in (None, side)]
    takes = [*tested, *(take for take in trained if take.passage)]
    represented = [each.represent(tested, scored.measurer, run) for each in scored.trained]
    pitches_hz = defaultdict(list)
    for take in (*tested, *trained):
        pitches_hz[take.recording.speaker].append(facts[take][0].profile["pitch"])
    reference = fit.Reference(
        traces=np.array([facts[take][0].profile["traces"] for take in takes]),
        speakers=np.array([take.recording.speaker for take in takes]),
        tested=np.arange(len(takes)) < len(tested),
        shifts=_shifts(scored, side, run),
        strangeness=strangeness(scored.trained, represented, side),
        pitches_hz=np.array([np.median(own) for own in pitches_hz.values()]),
        inferred=side in scored.inferred,
    )
    seats = np.array([facts[take][0].profile["ripple"].mean(axis=0) for take in tested], np.float32)
    return {**fit.learn(reference), "seats": seats, "ripple": seats.mean(axis=0)}


def _shifts(scored: Scored, side: Side, run: Run) -> Floats:
    from voicecase.engine.channels.foils import shifts  # slow to import

    def of_take(number: int) -> Floats:
        speech = scored.measurer.speech(tested[number * len(tested) // _FOILED])
        return shifts(number, speech.waveform, profiled_frames(speech))

    tested = scored.protocol.takes[side]
    return np.mean(list(run.map(of_take, range(_FOILED))), axis=0)


def validation_arrays(scored: Scored) -> Arrays:
    pairs, takes = scored.protocol.pairs, scored.protocol.takes
    tested = [take.recording for side in SIDES for take in takes[side]]
    every = [*scored.train, *takes["questioned"], *takes["known"]]
    peaks = {take.source: scored.facts[take][0].fingerprint.peaks for take in every}
    fingerprints = [peaks[source] for source in sorted(peaks)]
    return {
        "train_sha256": np.array([take.recording.sha256 for take in scored.train], "S64"),
        "test_sha256": np.array([recording.sha256 for recording in tested], "S64"),
        "test_speaker": np.searchsorted(pairs.speakers, [each.speaker for each in tested]),
        **scored.for_calibration.arrays(),
        "fingerprints": np.concatenate(fingerprints).astype(np.int32),
        "fingerprint_ends": np.cumsum([len(each) for each in fingerprints]),
        **{
            f"{side}_profiles": np.array(
                [[f.profile["plain"][WITHOUT_SNR] for f in scored.facts[t]] for t in takes[side]]
            )
            for side in SIDES
        },
    }
