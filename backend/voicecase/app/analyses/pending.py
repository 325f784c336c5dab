"""Some of an analysis's comparisons, as the pipeline's pairs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from voicecase.app.analyses.inputs import AnalysisInputs
from voicecase.app.comparisons.service import settle
from voicecase.app.comparisons.tables import StoredComparison
from voicecase.app.validations.tables import Validation
from voicecase.pipeline.casework.pairs import Pair, Pairs
from voicecase.pipeline.casework.voices import controls_of
from voicecase.pipeline.recording import SIDES, Recording, Side


class Pending:
    """`path_of` finds a file by its hash. A damaged one fails the job, until it is restored."""

    def __init__(
        self,
        inputs: AnalysisInputs,
        rows: Iterable[StoredComparison],
        path_of: Callable[[str], Path],
    ) -> None:
        own = list(rows)
        self.controls = controls_of(inputs.controls, path_of)
        self.voices = {side: sorted({row.voice(side) for row in own}) for side in SIDES}
        self.groups: dict[Side, Sequence[list[Recording]]] = {
            side: [inputs.recordings(voice, path_of) for voice in self.voices[side]]
            for side in SIDES
        }
        one, other = ({voice: n for n, voice in enumerate(self.voices[side])} for side in SIDES)
        self.places: dict[Pair, int] = {
            (one[row.voice("questioned")], other[row.voice("known")]): row.place for row in own
        }

    def screened(self, pairs: Pairs) -> tuple[set[Pair], dict[Pair, str | None]]:
        """The pairs that some validation could serve, and the refusals of the others."""
        refusals = {pair: why for pair in self.places if (why := pairs.refusal(pair))}
        return self.places.keys() - refusals.keys(), dict(refusals)

    def assign(
        self,
        rows: Sequence[StoredComparison],
        pairs: Mapping[Pair, str | None],
        validation: Validation | None = None,
    ) -> None:
        """Put pairs under a validation, or refuse them. `rows` are all of the analysis's."""
        for pair, refusal in pairs.items():
            row = rows[self.places[pair]]
            row.validation = validation
            if validation and validation.verdict == "unusable":
                refusal = refusal or USELESS.format(validation.number)
            if refusal:
                settle(row, refusal)


USELESS = "Validation {} shows no useful performance for this amount of speech in these conditions."


def unassigned(rows: Iterable[StoredComparison]) -> list[StoredComparison]:
    """Those that have neither a validation nor a refusal yet."""
    return [row for row in rows if not (row.pools or row.validation or row.settled_at)]
