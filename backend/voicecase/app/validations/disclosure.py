"""Validations for a report, a bundle or a reviewer: under pseudonyms."""

from functools import cached_property
from typing import TypeVar

from voicecase.app.core.site import Site
from voicecase.app.populations.disclosure import FAILURE_WITHHELD, unnamed_filter, unnamed_selection
from voicecase.app.validations.schemas import SetupPlan
from voicecase.app.validations.tables import Setup, Validation
from voicecase.pipeline.bundles.pseudonyms import Pseudonyms
from voicecase.pipeline.results import ValidationResult

Plan = TypeVar("Plan", bound=SetupPlan)


class Disclosure:
    """How much of a setup somebody is shown. All its validations have the same pseudonyms."""

    def __init__(self, setup: Setup, plan: SetupPlan, *, named: bool) -> None:
        self._setup, self._plan, self.named = setup, plan, named

    @cached_property
    def pseudonyms(self) -> Pseudonyms | None:
        made = self._setup.validations
        return Pseudonyms(made[0].result.inputs) if made and not self.named else None

    @property
    def selection(self) -> tuple[str, ...]:
        sentences = self._setup.settings.selection
        if self.named:
            return sentences
        speakers = self.pseudonyms.speakers if self.pseudonyms else {}
        return unnamed_selection(sentences, self._plan.filters.values(), speakers)

    def plan(self, plan: Plan) -> Plan:
        unnamed = {name: unnamed_filter(own, {}) for name, own in plan.filters.items()}
        return plan if self.named else plan.model_copy(update=unnamed)

    def failure(self, cause: str | None) -> str | None:
        return cause if self.named else cause and FAILURE_WITHHELD

    def result(self, result: ValidationResult) -> ValidationResult:
        return self.pseudonyms.result(result) if self.pseudonyms else result

    def trials(self, site: Site, validation: Validation) -> bytes:
        content = site.files.path(validation.trials_sha256).read_bytes()
        return self.pseudonyms.trials(content) if self.pseudonyms else content
