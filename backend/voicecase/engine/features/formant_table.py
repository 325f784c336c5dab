"""Formants that somebody measured, in place of the tracker's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from voicecase.engine.arrays import Floats
from voicecase.engine.audio.segments import Segment, merged

MIN_POINTS = 5
_LONGEST_GAP = 0.3  # of a token
_ROUNDING_S = 0.0005


@dataclass(frozen=True, repr=False, eq=False)
class FormantTable:
    """A recording's measured formants, by time."""

    times_s: Floats
    """Rising."""
    formants_hz: Floats
    """F2 and F3 at each time."""

    def joined(self, regions: Sequence[Segment]) -> "FormantTable":
        """The measurements in the regions, timed as in the regions joined end to end."""
        times, values, elapsed_s = [self.times_s[:0]], [self.formants_hz[:0]], 0.0
        for region in merged(regions):
            rows = self._rows(region)
            times.append(self.times_s[rows] - region.start_s + elapsed_s)
            values.append(self.formants_hz[rows])
            elapsed_s += region.duration_s
        return FormantTable(np.concatenate(times), np.concatenate(values))

    def covers(self, token: Segment) -> bool:
        """Whether the measurements give the token's shape: enough of them, and no long gap."""
        times_s = self.times_s[self._rows(token)]
        gaps_s = np.diff(times_s, prepend=token.start_s, append=token.end_s)
        return len(times_s) >= MIN_POINTS and gaps_s.max() <= _LONGEST_GAP * token.duration_s

    def track(self, token: Segment, points: int) -> Floats:
        """(points, formants), evenly spaced from the token's first measurement to its last."""
        rows = self._rows(token)
        times_s = self.times_s[rows]
        grid_s = np.linspace(times_s[0], times_s[-1], points)
        return np.column_stack([np.interp(grid_s, times_s, hz) for hz in self.formants_hz[rows].T])

    def _rows(self, stretch: Segment) -> slice:
        limits_s = stretch.start_s - _ROUNDING_S, stretch.end_s + _ROUNDING_S
        return slice(*self.times_s.searchsorted(limits_s))
