"""What an analysis compares, in words."""

from collections.abc import Sequence

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.methods.tables import Method
from voicecase.app.validations.schemas import SetupSettings
from voicecase.pipeline.recording import SIDES, Snapshot
from voicecase.reports.wording import counted, isolated, listed

EXTENDS_DECLARATION = (
    "A suspect was added after the declaration. By starting, you declare that none of these "
    "suspects is in the population."
)
_MOST_NAMED = 4


def arrangement(inputs: AnalysisInputs, rows: Sequence[StoredComparison]) -> list[str]:
    """How many ratios it gives, and which recordings are taken together."""
    ones, others = (len(inputs.voices[side]) for side in SIDES)
    other = "known speaker" if inputs.suspects else "other questioned voice"
    said = [
        f"{counted(ones, 'questioned voice')} against {counted(others, other)}: "
        f"{counted(ones * others, 'likelihood ratio')}."
    ]
    for side in SIDES:
        whole = {row.voice(side) for row in rows if not row.pools}
        for voice in inputs.voices[side]:
            said += [
                f"{_named(parts)} are joined as one session."
                for parts in inputs.snapshots(voice)
                if parts[1:]
            ]
            how = "combined, as in the validation"
            if voice not in whole:
                how = "compared one by one, and the geometric mean of their ratios is reported"
            if voice[1:]:
                speaker = isolated(inputs.markings[voice[0][0]].speaker)
                said.append(f"The {len(voice)} sessions of {speaker} are {how}.")
    return [*said, EXTENDS_DECLARATION] if inputs.extends_declaration else said


def summary_of(inputs: AnalysisInputs, settings: SetupSettings, method: Method | None) -> str:
    questioned, known = (_named([m for m in inputs.markings if m.side == side]) for side in SIDES)
    pairs = f"{questioned}{', pooled,' if inputs.pooled else ''} against {known}."
    if method:
        return f"{pairs} Method: {isolated(method.title)}."
    conditions = " against ".join(
        dict.fromkeys(isolated(settings.condition_name(s)) for s in SIDES)
    )
    return (
        f"{pairs} Population: {isolated(settings.population)}. Conditions: {conditions}. "
        f"System: {listed(each.system().label for each in settings.systems)}."
    )


def _named(markings: Sequence[Snapshot]) -> str:
    names = [isolated(each.name) for each in markings]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more"]
    return listed(names)
