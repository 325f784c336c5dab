"""Which recordings a study's circumstances take, and which role each speaker has."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from voicecase.engine.errors import Refusal
from voicecase.formats.tables.cells import label_key
from voicecase.pipeline.cache import key_of
from voicecase.pipeline.checks.population import MIN_TRAINING_SPEAKERS, some_of
from voicecase.pipeline.recording import SIDES, Recording
from voicecase.pipeline.studies.settings import Sources, Study, StudySettings
from voicecase.pipeline.validation.protocol import MIN_TEST_SPEAKERS
from voicecase.pipeline.validation.split import on_their_sides, split_speakers

_AMPLE_TEST_SPEAKERS = 100
_AMPLE_DEVELOPMENT_SPEAKERS = 40


def speakers_of(recordings: Iterable[Recording]) -> set[str]:
    """Their distinct speakers."""
    return {recording.speaker for recording in recordings}


def sources_of(settings: StudySettings) -> list[Sources]:
    """The case's circumstances, and any others that the study uses."""
    return [settings.case, settings.other] if settings.kind == "mismatch" else [settings.case]


def needs_development(settings: StudySettings) -> bool:
    """Whether the study needs speakers besides those who train and test."""
    return settings.kind == "sessions" or (settings.kind == "mismatch" and len(settings.grid) > 1)


def require_values(recordings: Sequence[Recording], settings: StudySettings) -> None:
    """Refuse a circumstance that no recording has."""
    attribute = settings.attribute
    offered = {each.attributes[attribute] for each in recordings if attribute in each.attributes}
    for value in (each.on(side).value for each in sources_of(settings) for side in SIDES):
        if value and not offered:
            names = {name for recording in recordings for name in recording.attributes}
            raise Refusal(
                f"The recordings have no attribute '{attribute}'. "
                f"They have: {', '.join(sorted(names)) or 'none'}."
            )
        if value and label_key(value) not in set(map(label_key, offered)):
            raise Refusal(f"No recording has the {attribute} '{value}'. Use {some_of(offered)}.")


def split_population(
    recordings: Sequence[Recording], settings: StudySettings
) -> tuple[list[Recording], list[Recording]]:
    """The training and the test recordings, leaving room for any development speakers."""
    shares = 3 if needs_development(settings) else None
    return _set_apart(recordings, settings, shares, _AMPLE_TEST_SPEAKERS)


def with_development(study: Study) -> Study:
    """Set some training speakers apart for development, if it needs them and has none."""
    if study.development or not needs_development(study.settings):
        return study
    train, development = _set_apart(study.train, study.settings, 2, _AMPLE_DEVELOPMENT_SPEAKERS)
    if (left := len(speakers_of(train))) < MIN_TRAINING_SPEAKERS and development:
        raise Refusal(
            f"Setting {len(speakers_of(development))} speakers apart for development leaves {left} "
            f"for training. This study needs {MIN_TRAINING_SPEAKERS} training, {MIN_TEST_SPEAKERS} "
            f"development and {MIN_TEST_SPEAKERS} test speakers at least. Add speakers."
        )
    return replace(study, train=train, development=development)


def drawn(recordings: Iterable[Recording], count: int, draw: int) -> set[str]:
    """Within a draw, a larger count holds all the speakers of a smaller one."""
    return set(shuffled(recordings, draw)[:count])


def shuffled(recordings: Iterable[Recording], draw: int) -> list[str]:
    """The speakers, with those who have several sessions spread evenly among the rest."""
    sessions: dict[str, set[str]] = {}
    for recording in recordings:
        sessions.setdefault(recording.speaker, set()).add(recording.session)
    places = []
    for repeated in (True, False):
        names = [name for name, own in sessions.items() if (len(own) > 1) == repeated]
        names.sort(key=lambda name: key_of(draw, name))
        places += [((place + 0.5) / len(names), name) for place, name in enumerate(names)]
    return [name for _, name in sorted(places)]


def _set_apart(
    recordings: Sequence[Recording], settings: StudySettings, shares: int | None, most: int
) -> tuple[list[Recording], list[Recording]]:
    """One share of the speakers who could be tested, or as many as a validation would take."""
    apart: set[str] = set()
    for sources in sources_of(settings):
        usable, count = on_their_sides(recordings, settings.attribute, sources.values), None
        if shares:
            able = len(speakers_of(split_speakers(usable, test_speakers=len(usable))[1]))
            count = min(max(able // shares, MIN_TEST_SPEAKERS), most)
        apart |= speakers_of(split_speakers(usable, test_speakers=count)[1])
    return (
        [recording for recording in recordings if recording.speaker not in apart],
        [recording for recording in recordings if recording.speaker in apart],
    )
