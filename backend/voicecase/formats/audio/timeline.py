"""Where each decoded frame belongs in time, when some of what came before it is lost.

Most containers carry a clock, and a frame that comes late shows how much is missing. A bare run of
frames, as in MP3, carries none: there the bytes lost are turned into time at the file's bit rate.
"""

import av

from voicecase.formats.audio.content import id3_bytes
from voicecase.formats.audio.info import Findings, check_duration

_BARE = {"aac", "ac3", "amr", "eac3", "loas", "mp3", "wav"}
_JITTER_S = {"asf": 0.4, "avi": 0.2, "rm": 2.0}
_USUAL_JITTER_S = 0.035
_MOST_DRIFT = 0.05
"""A camera's clock may run this much faster or slower than its samples."""
_EXACT_S, _STEADY_FRAMES = 0.0015, 10
_LONGEST_GAP_S = 3600
_OLD_TAG_BYTES = 128
_AMR_FRAME_S = 0.02
_AMR_NO_DATA = 0x78
_AMR_SMALLEST_SPEECH = 13


class Timeline:
    def __init__(
        self, stream: av.AudioStream, container: str, findings: Findings, version: int
    ) -> None:
        self._follows_drift = version > 1
        self._findings, self._bare = findings, container in _BARE
        self._tick_s = float(stream.time_base or 0)
        self._jitter_s = _JITTER_S.get(container, _USUAL_JITTER_S)
        self._codec = stream.codec_context.codec.canonical_name
        self._has_positions = container == "aac"
        self._amr, self._mpeg = self._codec.startswith("amr"), self._codec in ("mp2", "mp3")
        self._origin_s: float | None = None
        self._next_position: int | None = None
        self._lost_s, self._lost_bytes = 0.0, 0
        self._good_s, self._good_bytes, self._usual_bytes = 0.0, 0, 0
        self._zeros = self._tag_bytes = self._steady = 0
        self.time_s = 0.0

    def admits(self, packet: "av.Packet[av.AudioStream]") -> bool:
        """Count any bytes that the reader or the decoder passes over in silence."""
        if self._has_positions and packet.pos is not None:
            if self._next_position is not None:
                self._lost_bytes += max(0, packet.pos - self._next_position)
            self._next_position = packet.pos + packet.size
        swollen = self._mpeg and self._bare and packet.size > 2 * self._usual_bytes
        self._zeros = packet.size - len(bytes(packet).lstrip(b"\0")) if swollen else 0
        # The first byte of an AMR frame has three bits that are always 0, and one for "undamaged".
        if self._amr and (first := bytes(packet)[0]) & 0x87 != 0x04 and first != _AMR_NO_DATA:
            self.lose(packet)
            return False
        return True

    def lose(self, packet: "av.Packet[av.AudioStream]") -> None:
        if self._mpeg and self._bare:
            self._tag_bytes += _tag_bytes(bytes(packet))
        excused = min(self._tag_bytes, packet.size)
        self._tag_bytes -= excused
        self._lost_s += (packet.duration or 0) * self._tick_s
        self._lost_bytes += packet.size - excused

    def keep(self, size: int) -> None:
        size -= self._zeros
        self._good_bytes += size
        self._usual_bytes = max(size, self._usual_bytes) if self._amr else size

    def place(self, frame: av.AudioFrame) -> float:
        """Move past a frame. Gives the time that is missing just before it."""
        self._lost_bytes += self._zeros
        duration_s = frame.samples / frame.sample_rate
        gap_s = (
            self._gap_from_bytes() if self._bare else self._gap_from_clock(frame.pts, duration_s)
        )
        if gap_s or (self._lost_bytes and self._good_s):
            check_duration(self.time_s + gap_s)
            self._findings.lose(self.time_s, self.time_s + gap_s)
        self.time_s += gap_s + duration_s
        self._good_s += duration_s
        self._lost_s, self._lost_bytes, self._tag_bytes = 0.0, 0, 0
        return gap_s

    def finish(self) -> None:
        # The tag that ends many MP3 files is undecodable too, but counts as one frame at most.
        if self._lost_s > 0.1 and self._good_s:
            self._findings.warn(f"The last {self._lost_s:.1f} s of the file cannot be decoded.")

    def _gap_from_bytes(self) -> float:
        if not self._lost_bytes or self._good_bytes <= 0:
            return 0.0
        self._findings.warn(
            "This format has no clock, so the length of what is lost is estimated from its size."
        )
        if self._amr:
            return self._lost_bytes * _AMR_FRAME_S / max(_AMR_SMALLEST_SPEECH, self._usual_bytes)
        return self._lost_bytes * self._good_s / self._good_bytes

    def _gap_from_clock(self, pts: int | None, frame_s: float) -> float:
        if pts is None:
            return self._lost_s
        if self._origin_s is None:
            self._origin_s = pts * self._tick_s - self.time_s - self._lost_s
        late_s = pts * self._tick_s - self._origin_s - self.time_s
        if not -1 < late_s < _LONGEST_GAP_S:
            self._origin_s += late_s - self._lost_s
            self._findings.warn(
                f"The file's clock jumps at {self.time_s:.1f} s: "
                "recordings may have been joined there."
            )
            return self._lost_s
        # On a clock that has been exact, even one frame can be seen to be missing.
        one_lost = self._steady >= _STEADY_FRAMES and abs(late_s - frame_s) < _EXACT_S < late_s
        if late_s > self._jitter_s or self._lost_bytes or one_lost:
            return max(0.0, late_s)
        if not self._follows_drift:
            return 0.0
        self._steady = self._steady + 1 if abs(late_s) < _EXACT_S else 0
        self._origin_s += min(max(late_s, -_MOST_DRIFT * frame_s), _MOST_DRIFT * frame_s)
        return 0.0


def _tag_bytes(data: bytes) -> int:
    """The size of the ID3 tags that start here, as where two MP3 files were joined."""
    start = _OLD_TAG_BYTES if data.startswith(b"TAG") else 0
    return start + id3_bytes(data[start:])
