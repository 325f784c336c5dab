"""How much independent material some trials hold."""

import numpy as np

from voicecase.engine.arrays import Ints
from voicecase.engine.validation.results import DistinctPairs
from voicecase.engine.validation.trials import SpeakerPairs, unordered


def distinct_pairs(pairs: SpeakerPairs, recordings: tuple[Ints, Ints] | None) -> DistinctPairs:
    """`recordings` numbers each trial's two recordings, if they are known."""

    def counted(numbers: Ints) -> tuple[int, int]:
        same, different = (np.bincount(numbers[c]) for c in (pairs.same, ~pairs.same))
        return int(np.count_nonzero(same)), int(np.count_nonzero(different))

    speakers = counted(pairs.unordered_pair)
    same, different = counted(unordered(*recordings)) if recordings else (None, None)
    return DistinctPairs(
        same_speakers=speakers[0],
        different_speakers=speakers[1],
        same_recordings=same,
        different_recordings=different,
    )
