"""Where each step of the method is published, and which steps are voicecase's own."""

from collections.abc import Iterator, Sequence

from voicecase.pipeline.results import ValidationResult
from voicecase.reports.document import Block, Column, table

_CONSENSUS = (
    "Morrison, Enzinger, Hughes, Jessen and others (2021), Consensus on validation of forensic "
    "voice comparison, Science & Justice."
)
_SESSIONS = (
    "Enzinger and Morrison, The importance of using between-session test data in evaluating the "
    "performance of forensic-voice-comparison systems."
)
_IVECTORS = (
    "Described in Kenny, A small footprint i-vector extractor, and with PLDA in The IBM speaker "
    "recognition system: recent advances and error analysis (arXiv:1605.01635)."
)
_CALIBRATION = (
    "Morrison (2013), Tutorial on logistic-regression calibration and fusion: converting a score "
    "to a likelihood ratio, Australian Journal of Forensic Sciences 45(2), 173–197."
)
_LIR = (
    "As in lir, the Netherlands Forensic Institute's software library. It credits Cllr to Brümmer "
    "and du Preez (2006), Computer Speech and Language 20(2–3), and the bounds to Vergeer and "
    "others (2016), Science and Justice 56, 482–491."
)
_SYSTEMS = {
    "ivector": ("I-vectors and PLDA", _IVECTORS),
    "thesis": ("I-vectors and PLDA", _IVECTORS),
    "neural": (
        "The speaker embedding",
        "Its publisher's. The validation report identifies the network by its hash.",
    ),
    **dict.fromkeys(
        ("gmm-ubm", "formants", "nasals"), ("The GMM-UBM, formant and nasal systems", _SESSIONS)
    ),
}


def source_blocks(
    results: Sequence[ValidationResult], further: Sequence[str] = ()
) -> Iterator[Block | str | None]:
    """`further` names any more of our own steps that a case used."""
    names = {system.name for result in results for system in result.systems}
    rows = {
        "Validation under the case's conditions": _CONSENSUS,
        "Testing across recording sessions": _SESSIONS,
        **dict(_SYSTEMS[name] for name in sorted(names & _SYSTEMS.keys())),
        "From a score to a likelihood ratio": _CALIBRATION,
        "Cllr, and the bounds": _LIR,
    }
    yield table(
        (Column(label="Step"), Column(label="Where it is published", share=2.6)), rows.items()
    )
    own = {
        "averaging small i-vector systems, with artificial training speakers": "ivector" in names,
        "shrinking PLDA's covariances for a small population": bool(names & {"ivector", "neural"}),
        "inferring a range of conditions from the exhibits, and holding the ratio back for it": any(
            side.inferred for result in results for side in result.sides.values()
        ),
        "allowing for a shared channel": any(result.shared_calibration for result in results),
        "rotating the test speakers": any(result.counts.folds for result in results),
        "the test of fit, and the check for a second voice": True,
        "scoring a long recording in pieces": True,
        "the 95% intervals, and counting each pair of speakers once in the bounds": True,
    }
    steps = "; ".join([*(step for step, used in own.items() if used), *further])
    yield (
        f"These steps are the voicecase software's own, and have not been peer reviewed: {steps}. "
        "Its manual describes them, and its source code is open."
    )
