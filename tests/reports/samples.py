"""A validation of drawn ratios, and a case around it, with awkward names throughout."""

import io
import re
import zipfile
from datetime import UTC, datetime
from functools import cache
from xml.etree import ElementTree

import numpy as np
from pypdf import PdfReader

from voicecase.engine.audio.segments import Segment
from voicecase.engine.conditions.presets import PRESETS
from voicecase.engine.evidence.verbal import VerbalScale
from voicecase.engine.validation.evaluate import evaluate
from voicecase.engine.validation.trials import ScoredTrials
from voicecase.pipeline.results import Comparison, ValidationResult
from voicecase.reports.case_facts import (
    Basis,
    CaseFacts,
    Commission,
    ExhibitFacts,
    OtherAnalysis,
    Outcome,
    Support,
)
from voicecase.reports.validation import ValidationContext
from voicecase.reports.wording import Step

CHINESE, ARABIC, POLISH = "王小明", "محمد الخطيب", "Łucja Żółkiewska-Gręś"
MARKUP = '<b>bold</b> #panic("x") $x^2$ *a* _b_ @c =SUM(A1) \\ // -- ~'
NOON = datetime(2026, 3, 5, 12, tzinfo=UTC)


@cache
def sample_trials(separation=1.1):
    speakers = np.array([f"voice-{n}" for n in range(24)])
    questioned, known = np.repeat(speakers, 48), np.tile(speakers, 48)
    log10_lr = np.random.default_rng(0).normal(np.where(questioned == known, 1, -1) * separation)
    return ScoredTrials(
        questioned_speaker=questioned,
        known_speaker=known,
        log10_lr=log10_lr,
        questioned=np.char.add(questioned, "-call.wav"),
        known=np.char.add(known, "-room.wav"),
        score=3 * log10_lr,
    )


@cache
def sample_result(separation=1.1):
    trials = sample_trials(separation)
    evaluation = evaluate(trials)
    side = {"combined": 1, "styles": ["read"], "languages": []}
    return ValidationResult(
        evaluation=evaluation,
        verdict="acceptable",
        counts={
            "train_speakers": 80,
            "train_recordings": 160,
            "test_speakers": 24,
            "test_speakers_with_two_sessions": 24,
            "questioned_recordings": 48,
            "known_recordings": 24,
            "same_trials": 48,
            "different_trials": 1104,
        },
        systems=[
            {
                "name": "ivector",
                "description": "An i-vector PLDA system, sized from the data.",
                "version": 1,
                "settings": {"cepstra": {"filters": 26, "low_hz": 300}, "gaussians": 64},
                "choices": {"rank": "100"},
                "unit": "seconds",
                "cllr": evaluation.metrics.cllr,
                "amounts": {"questioned": 15, "known": 30},
            }
        ],
        calibration={"weights": [0.77], "offset": -0.1, "kappa": 1, "balanced": True},
        sides={
            "questioned": side | {"condition": PRESETS["landline"]},
            "known": side | {"condition": None},
        },
        gap_days=(3, 40),
        match=["sex"],
        seed=0,
        exclusions=[{"name": "voice-3-short.wav", "reason": "It has 1.2 s of speech."}],
        warnings=["Only 24 test speakers have two sessions."],
        inputs=[
            {
                "name": f"{speaker}-{kind}.wav",
                "sha256": f"{n:032x}{place:032x}",
                "role": "test",
                "speaker": speaker,
                "session": f"visit-{place}",
            }
            for n, speaker in enumerate(trials.speakers.tolist())
            for place, kind in enumerate(("call", "room", "short"))
        ],
        versions={"voicecase": "0.1.0"},
    )


def sample_case(**changes):
    result, call, interview = sample_result(), f"{CHINESE}.wav", f"{ARABIC} 2.wav"
    bounds = result.evaluation.metrics.bounds
    amounts = [{"system": "ivector", "unit": "seconds", "available": 21.5, "used": 15}]
    use = {"side": "questioned", "sha256": "ab" * 32, "channel": 1, "regions": None}
    comparison = Comparison(
        log10_lr=bounds[1],
        log10_lr_unbounded=3.21,
        bounds=bounds,
        scores={"ivector": 9.1},
        exhibits=[use | {"name": name, "amounts": amounts} for name in (call, interview)],
        notes=["The questioned recording was cut to 15 s."],
        differences=["The exhibit is conversation, and the validation data are read speech."],
        system_sha256="cd" * 32,
        versions={"voicecase": "0.1.0"},
    )
    basis = Basis(
        number=2,
        validations=[
            Support(
                result=result,
                context=ValidationContext(population="City archive", selection=("Men only.",)),
                identifier="R-1-V2",
                marks=[("This case", bounds[1])],
            )
        ],
        outcomes=[
            Outcome(
                questioned=[call], known=[interview], speaker="the suspect", comparison=comparison
            )
        ],
    )
    regions = (Segment(1.5, 20), Segment(61, 64.25))
    facts = {
        "reference": "2026/117",
        "title": MARKUP,
        "commission": Commission(author=POLISH, qualifications="PhD", customer="County court"),
        "judgement": "The archive holds men of the same town, on telephones.",
        "propositions": [
            ("The caller is the suspect.", "The caller is another speaker from the population.")
        ],
        "relevant_population": "Adult men who speak English",
        "exhibits": [
            ExhibitFacts(
                name=call, side="questioned", sha256="ab" * 32, channel=2, regions=regions
            ),
            ExhibitFacts(name=interview, side="known", sha256="ef" * 32, channel=1, regions=None),
        ],
        "bases": [basis],
        "others": [
            OtherAnalysis(
                number=1,
                started=Step(action="Started", person=ARABIC, at=NOON),
                method="thesis",
                outcome="Likelihood ratio 0.31",
            )
        ],
        "in_other_cases": 3,
        "background": f"Received from {POLISH}.\n\nاستلمنا التسجيلين، وفحصناهما في 5 مارس.",
        "remarks": "First line\nSecond line " + "x" * 150,
        "scale": VerbalScale(),
        "history": [Step(action="Opened the case", person=POLISH, at=NOON)],
    }
    return CaseFacts(**facts | changes)


def pages(pdf):
    """Each page's text, with every run of white space as one space."""
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def word_text(docx):
    """All the words of a Word file, with its header and footer."""
    with zipfile.ZipFile(io.BytesIO(docx)) as archive:
        names = [n for n in archive.namelist() if re.match(r"word/(document|header|footer)", n)]
        roots = [ElementTree.fromstring(archive.read(name)) for name in names]
    own = (
        e.text or "" if e.tag.endswith("}t") else " " * e.tag.endswith(("}p", "}br"))
        for r in roots
        for e in r.iter()
    )
    return " ".join(re.sub("[\u200b\u2066-\u2069]", "", "".join(own)).split())
