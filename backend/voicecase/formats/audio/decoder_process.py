"""The decoder process. It reads one request a line and answers each with a run of messages."""

import json
import os
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import av.subtitles.codeccontext  # PyAV imports these on first use, when no file may be opened
import av.subtitles.stream  # noqa: F401
import numpy as np

from voicecase.formats.audio.content import Content
from voicecase.formats.audio.decoder_pool import MEMORY_LIMIT_BYTES, PREFIX, Message
from voicecase.formats.audio.decoding import decode
from voicecase.formats.audio.info import Findings, Unreadable


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS refuses this limit, and a lower one may be in force
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    # Some codec libraries print, so the answers get standard output to themselves.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def send(kind: Message, payload: Any) -> None:
        data = payload if kind is Message.BLOCK else json.dumps(payload).encode()
        answers.write(PREFIX.pack(kind, len(data)))
        answers.write(data)
        answers.flush()

    for line in sys.stdin:
        path, until_s, version = json.loads(line)
        findings, frames = Findings(), 0
        try:
            with open(path, "rb") as file, _no_other_files(), ExitStack() as stack:  # noqa: PTH123
                header, blocks = decode(Content.of(file.fileno(), version), findings, stack)
                send(Message.HEADER, header)
                for block in blocks:
                    send(Message.BLOCK, np.ascontiguousarray(block).data.cast("B"))
                    frames += block.shape[1]
                    if until_s is not None and frames >= until_s * header.sample_rate_hz:
                        break
        except Unreadable as cause:
            send(Message.REFUSAL, str(cause))
        else:
            send(Message.END, [findings.warnings, findings.damage])


@contextmanager
def _no_other_files() -> Iterator[None]:
    """Have the kernel refuse every new file and socket, whatever a decoder asks for."""
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


if __name__ == "__main__":
    serve()
