"""Decoder processes: started when needed, reused, and ended if they hang.

They are plain subprocesses, because a Celery worker may not have `multiprocessing` children.
An idle one exits by itself when its parent does, since its standard input closes.
"""

import atexit
import json
import os
import selectors
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path

import numpy as np

from voicecase.formats.audio.info import Block, Damage, Findings, Header, Unreadable

MEMORY_LIMIT_BYTES = 2 << 30
PATIENCE_S = 120.0
"""The longest wait for a decoder, which earns it back at a second for each second of audio."""
PREFIX = struct.Struct("<BI")
_MAX_MESSAGE_BYTES = 64 << 20
_MAX_IDLE = 8


class Message(IntEnum):
    HEADER = 1
    BLOCK = 2
    END = 3
    REFUSAL = 4


class Decoder:
    def __init__(self) -> None:
        # The child handles hostile bytes, so it gets none of the application's settings.
        wanted = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH")
        environment = {name: os.environ[name] for name in wanted if name in os.environ}
        environment |= {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "voicecase.formats.audio.decoder_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            bufsize=0,
        )
        assert self.process.stdin and self.process.stdout
        self._requests, self._answers = self.process.stdin, self.process.stdout
        self._selector = selectors.PollSelector()
        self._selector.register(self._answers, selectors.EVENT_READ)
        self._patience_s = PATIENCE_S
        self.busy = False

    def start(self, path: Path, until_s: float | None, version: int) -> Header:
        self.busy, self._patience_s = True, PATIENCE_S
        with suppress(BrokenPipeError):  # reading the answer reports the crash
            self._requests.write(
                json.dumps([str(path.resolve()), until_s, version]).encode() + b"\n"
            )
        return Header(*json.loads(self._receive()[1].tobytes())).checked()

    def blocks(self, header: Header, findings: Findings) -> Iterator[Block]:
        while (message := self._receive())[0] == Message.BLOCK:
            block = np.frombuffer(message[1], np.float32).reshape(header.channels, -1)
            earned_s = block.shape[1] / header.sample_rate_hz
            self._patience_s = min(PATIENCE_S, self._patience_s + earned_s)
            yield block
        warnings, damage = json.loads(message[1].tobytes())
        findings.warnings += warnings
        findings.damage = [Damage(*each) for each in damage]
        self.busy = False

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._requests.close()
        self._answers.close()

    def _receive(self) -> tuple[int, memoryview]:
        kind, size = PREFIX.unpack(self._read(PREFIX.size))
        if size > _MAX_MESSAGE_BYTES:
            raise _crashed()
        payload = self._read(size)
        if kind == Message.REFUSAL:
            self.busy = False
            raise Unreadable(json.loads(payload.tobytes()))
        return kind, payload

    def _read(self, size: int) -> memoryview:
        data, filled = np.empty(size, np.uint8).data, 0
        while filled < size:
            started = time.monotonic()
            if not self._selector.select(max(0.0, self._patience_s)):
                raise Unreadable("takes too long to decode. It may be damaged: export it again.")
            self._patience_s -= time.monotonic() - started
            count = os.readv(self._answers.fileno(), [data[filled:]])
            if not count:
                raise _crashed()
            filled += count
        return data


def _crashed() -> Unreadable:
    return Unreadable(
        "made the decoder crash or run out of memory. It may be damaged: export it again."
    )


_idle: list[Decoder] = []
os.register_at_fork(after_in_child=_idle.clear)


@contextmanager
def borrowed_decoder() -> Iterator[Decoder]:
    """A decoder for this thread alone. One that is left in the middle of a file is ended."""
    decoder = _take_idle() or Decoder()
    try:
        yield decoder
    finally:
        if decoder.busy or len(_idle) >= _MAX_IDLE:
            decoder.stop()
        else:
            _idle.append(decoder)


def _take_idle() -> Decoder | None:
    with suppress(IndexError):
        while (decoder := _idle.pop()).process.poll() is not None:
            decoder.stop()
        return decoder
    return None


@atexit.register
def stop_idle_decoders() -> None:
    while decoder := _take_idle():
        decoder.stop()
