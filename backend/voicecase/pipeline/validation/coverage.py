"""What a validation covers, for the test of fit, and which audio it has heard."""

from collections import defaultdict

import numpy as np

from voicecase.engine.arrays import Arrays, Floats
from voicecase.engine.evidence import fit
from voicecase.engine.evidence.profile import profiled_frames
from voicecase.engine.evidence.typicality import WITHOUT_SNR
from voicecase.engine.run import Run
from voicecase.pipeline.recording import SIDES, Side
from voicecase.pipeline.validation.scoring import Scored
from voicecase.pipeline.validation.training import strangeness

_FOILED = 8
"""How many test recordings show how further damage moves the traces."""


def fit_arrays(scored: Scored, side: Side, run: Run) -> Arrays:
    """One side's model for the test of fit."""
    facts, tested = scored.corpus.facts, scored.protocol.utterances[side]
    trained = [utterance for utterance in scored.train if utterance.side in (None, side)]
    utterances = [*tested, *(utterance for utterance in trained if utterance.simulated)]
    represented = [each.represent(tested, scored.corpus.for_test, run) for each in scored.trained]
    pitches_hz = defaultdict(list)
    for utterance in (*tested, *trained):
        pitches_hz[utterance.recording.speaker].append(facts[utterance][0].profile["pitch"])
    reference = fit.Reference(
        traces=np.array([facts[utterance][0].profile["traces"] for utterance in utterances]),
        speakers=np.array([utterance.recording.speaker for utterance in utterances]),
        tested=np.arange(len(utterances)) < len(tested),
        shifts=_shifts(scored, side, run),
        strangeness=strangeness(scored.trained, represented, side),
        pitches_hz=np.array([np.median(own) for own in pitches_hz.values()]),
        inferred=side in scored.inferred,
    )
    seats = np.array(
        [facts[utterance][0].profile["ripple"].mean(axis=0) for utterance in tested], np.float32
    )
    return {**fit.learn(reference), "seats": seats, "ripple": seats.mean(axis=0)}


def _shifts(scored: Scored, side: Side, run: Run) -> Floats:
    from voicecase.engine.channels.foils import shifts  # slow to import

    def of_utterance(number: int) -> Floats:
        speech = scored.corpus.for_test.speech(tested[number * len(tested) // _FOILED])
        return shifts(number, speech.waveform, profiled_frames(speech))

    tested = scored.protocol.utterances[side]
    return np.mean(list(run.map(of_utterance, range(_FOILED))), axis=0)


def validation_arrays(scored: Scored) -> Arrays:
    """The hashes, fingerprints and scores that a system's archive keeps."""
    pairs, utterances = scored.protocol.pairs, scored.protocol.utterances
    tested = [utterance.recording for side in SIDES for utterance in utterances[side]]
    every = [*scored.train, *utterances["questioned"], *utterances["known"]]
    peaks = {
        utterance.source: scored.corpus.facts[utterance][0].fingerprint.peaks for utterance in every
    }
    fingerprints = [peaks[source] for source in sorted(peaks)]
    return {
        "train_sha256": np.array([utterance.recording.sha256 for utterance in scored.train], "S64"),
        "test_sha256": np.array([recording.sha256 for recording in tested], "S64"),
        "test_speaker": np.searchsorted(pairs.speakers, [each.speaker for each in tested]),
        **scored.scores.arrays(),
        "fingerprints": np.concatenate(fingerprints).astype(np.int32),
        "fingerprint_ends": np.cumsum([len(each) for each in fingerprints]),
        **{
            f"{side}_profiles": np.array(
                [
                    [f.profile["plain"][WITHOUT_SNR] for f in scored.corpus.facts[t]]
                    for t in utterances[side]
                ]
            )
            for side in SIDES
        },
    }
