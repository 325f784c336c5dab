"""The sessions study (Enzinger and Morrison, §2.3): within against between sessions.

A speaker gives two sessions, 1 and 2, each in halves a and b.

    within     1a–1b   2a–2b
    between    1a–2b   2a–1b   (different-speaker trials too)

Both tests therefore hear the very same halves, and share their different-speaker trials. One
calibration, fitted on the development speakers' between-session trials, serves both.

This is the only place that makes a same-speaker trial within one session.
"""

from collections.abc import Sequence

import numpy as np

from voicecase.engine.calibration.model import calibrate
from voicecase.engine.run import Run
from voicecase.engine.systems.base import System, calibration_of
from voicecase.engine.validation.evaluate import evaluate
from voicecase.pipeline.checks.population import require_enough_training
from voicecase.pipeline.design import Amounts
from voicecase.pipeline.recording import SIDES
from voicecase.pipeline.results import Role
from voicecase.pipeline.speech.utterances import Utterance
from voicecase.pipeline.studies.differences import metric_differences
from voicecase.pipeline.studies.experiment import (
    Conclusion,
    Experiment,
    Part,
    Parts,
    Scores,
    left_out,
)
from voicecase.pipeline.studies.halves import two_sessions_each
from voicecase.pipeline.studies.results import SessionOutcome, SessionsFindings
from voicecase.pipeline.studies.settings import SessionsSettings
from voicecase.pipeline.studies.trainings import Training
from voicecase.pipeline.validation.protocol import Protocol

FUSION = "fusion"
_METRICS = ("cllr", "cllr_same", "ci95", "ci95_same")


class Sessions(Experiment[SessionsSettings]):
    """Asks how much testing within one session flatters a system."""

    def _lay_out(self, parts: Parts) -> None:
        self.protocol = self._between(parts[Part("test")], "test")
        self.development = self._between(parts[Part("development")], "development")
        self.development_speakers = len(self.development.pairs.speakers)
        self.train = parts[Part("train")]
        require_enough_training(self.train)

    def _between(self, offered: Sequence[Utterance], role: Role) -> Protocol:
        utterances = two_sessions_each(offered)
        kept = set(utterances)
        self.exclusions += left_out(
            [utterance for utterance in offered if utterance not in kept],
            "Another half of the speaker's two sessions could not be used.",
        )
        every = self._trials(
            utterances,
            f"{role} speakers",
            "Each of the two sessions must serve on both sides, and speakers are needed for "
            "training, development and testing. Add speakers or sessions.",
        )
        later = {
            utterance.recording.speaker: utterance.recording.session for utterance in utterances
        }
        questioned, known = (
            np.array([later[t.recording.speaker] == t.recording.session for [t] in groups])
            for groups in (every.groups[side] for side in SIDES)
        )
        crossed = questioned[every.chosen["questioned"]] != known[every.chosen["known"]]
        chosen = {side: every.chosen[side][crossed] for side in SIDES}
        return Protocol(every.groups, chosen, (), halved=True)

    def _within(self) -> Protocol:
        between, known = self.protocol, self.protocol.chosen["known"].copy()
        place = {
            (utterance.recording.speaker, utterance.recording.session): number
            for number, [utterance] in enumerate(between.groups["known"])
        }
        for trial in np.flatnonzero(between.pairs.same):
            [utterance] = between.groups["questioned"][between.chosen["questioned"][trial]]
            known[trial] = place[utterance.recording.speaker, utterance.recording.session]
        return Protocol(between.groups, {**between.chosen, "known": known}, ())

    @property
    def training_count(self) -> int:
        return len(self.systems)

    def trainings(self) -> list[Training]:
        halves = {system.label: self._half(system) for system in self.systems}
        amounts: Amounts = dict.fromkeys(SIDES, halves)
        tests = {
            "development": (self.development, amounts),
            "between": (self.protocol, amounts),
            "within": (self._within(), amounts),
        }
        return [Training(system, 0, self.train, tests) for system in self.systems]

    def _half(self, system: System) -> float:
        """What the median half holds on the poorer side."""
        amount = min(self.amounts[side][system.label] for side in SIDES)
        return amount if system.unit == "seconds" else int(amount)

    def conclude(self, scores: Scores, run: Run) -> Conclusion:
        trainings = self.trainings()
        choices = {training.system.label: [training] for training in trainings}
        choices |= {FUSION: trainings} if len(trainings) > 1 else {}
        outcomes, tables = list[SessionOutcome](), {}
        for name, chosen in choices.items():
            run.progress("Comparing the two tests", len(outcomes) + 1, len(choices))
            calibration = calibrate(
                scores(chosen, "development"),
                self.development.pairs,
                calibration_of([training.system for training in chosen]),
            )
            trials = {}
            for test in ("between", "within"):
                own, protocol = scores(chosen, test), chosen[0].tests[test][0]
                trials[test] = protocol.named(own, calibration.log10_lr(own))
                tables[f"{name}-{test}-sessions"] = trials[test]
            (between, within), first = trials.values(), chosen[0].system
            outcomes.append(
                SessionOutcome(
                    system=name,
                    half=None if name == FUSION else (self._half(first), first.unit),
                    between=evaluate(between),
                    within=evaluate(within),
                    differences=metric_differences(within, between, _METRICS, len(choices)),
                )
            )
        return Conclusion(SessionsFindings(outcomes=tuple(outcomes)), tables)
