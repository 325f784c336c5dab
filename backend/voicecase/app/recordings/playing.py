"""A channel as a WAV file that is never written: browsers ask for the byte ranges they need."""

import re
from collections.abc import Iterator

from fastapi import Response
from fastapi.responses import StreamingResponse

from voicecase.app.recordings.copies import ChannelCopy
from voicecase.formats.audio.writing import WAV_HEADER_BYTES, pcm16, wav_header

_STEP_BYTES = 1 << 19
_MOST_FRAMES = (2**32 - WAV_HEADER_BYTES) // 2 - 1
"""What a WAV header can count: 12.4 hours at 48 kHz."""


def wav_response(copy: ChannelCopy, wanted_range: str | None) -> Response:
    frames = min(copy.frames, _MOST_FRAMES)
    size = WAV_HEADER_BYTES + 2 * frames
    start, stop, status = 0, size, 200
    headers = {"Accept-Ranges": "bytes"}
    found = re.fullmatch(r"bytes=([0-9]{0,18})-([0-9]{0,18})", wanted_range or "")
    if found and any(found.groups()):
        first, last = found.groups()
        start = int(first) if first else max(0, size - int(last))
        stop = min(size, int(last) + 1) if first and last else size
        if start >= stop:
            return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"], status = f"bytes {start}-{stop - 1}/{size}", 206
    headers["Content-Length"] = str(stop - start)

    def content() -> Iterator[bytes]:
        yield wav_header(frames, copy.sample_rate_hz)[start:stop]
        end = stop - WAV_HEADER_BYTES
        for begin in range(max(0, start - WAV_HEADER_BYTES), end, _STEP_BYTES):
            count = min(_STEP_BYTES, end - begin)
            data = pcm16(copy.samples(begin // 2, (begin + count + 1) // 2))
            yield data[begin % 2 :][:count]

    return StreamingResponse(content(), status, headers, "audio/wav")
