"""A 2-hour stereo exhibit at 44.1 kHz: from its upload to the editor, on a real server.

Usage: python benchmarks/exhibit.py [wav] [mp3] [m4a]

It needs Linux, the built interface and Chromium on PATH. The WAV file is 1.3 GB.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from uuid import uuid4

import av
import httpx2
import numpy as np
from data import SPEECH
from playwright.sync_api import sync_playwright

from voicecase.app.accounts.access import COOKIE
from voicecase.app.accounts.credentials import start_login
from voicecase.app.accounts.service import create_user
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import open_site
from voicecase.formats.audio import read_audio

AUDIO = SPEECH / "audio"
RATE_HZ, DURATION_S = 44100, 7200
FORMATS = {"wav": ("wav", "pcm_s16le"), "mp3": ("mp3", "libmp3lame"), "m4a": ("ipod", "aac")}


def write_exhibit(path: Path) -> None:
    """Half a minute of two speakers is encoded once, and its packets are repeated."""
    container, codec = FORMATS[path.suffix[1:]]
    samples = np.stack(
        [
            read_audio(AUDIO / f"{name}.opus", sample_rate_hz=RATE_HZ, max_duration_s=30).samples
            for name in ("116-288045", "1272-128104")
        ]
    )
    with av.open(str(path), "w", format=container) as file:
        stream = file.add_stream(codec, rate=RATE_HZ, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = 128_000
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.sample_rate, frame.pts = RATE_HZ, 0
        pieces = [(bytes(packet), packet.duration or 0) for packet in stream.encode(frame)]
        position, tick = 0, Fraction(1, RATE_HZ)
        while position < DURATION_S * RATE_HZ:
            for data, frames in pieces:
                packet = av.Packet(data)
                packet.stream, packet.time_base, packet.duration = stream, tick, frames
                packet.pts = packet.dts = position
                file.mux(packet)
                position += frames


@contextmanager
def server(folder: Path) -> Iterator[tuple[httpx2.Client, int]]:
    """A practitioner's client, and the server's process id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        settings = Settings(data=folder, port=probe.getsockname()[1])
    with open_site(settings).transaction() as db:
        user = create_user(
            db,
            None,
            username="one",
            name="One",
            password=os.urandom(8).hex(),
            roles=["practitioner"],
        )
        cookies = {COOKIE: start_login(db, user, "127.0.0.1")}
    process = subprocess.Popen(
        [sys.executable, "-m", "voicecase", "serve"],
        env=os.environ | settings.environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    url = f"http://127.0.0.1:{settings.port}"
    try:
        with httpx2.Client(base_url=url, cookies=cookies, timeout=300, trust_env=False) as client:
            while process.poll() is None:
                with suppress(httpx2.TransportError):
                    client.get("/api/health")
                    break
                time.sleep(0.1)
            yield client, process.pid
    finally:
        process.terminate()
        process.wait()


def memory_mb(pid: int) -> float:
    """Of a process and all its descendants, with shared pages counted once."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        lists = (each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
        return own * 1024 / 1e6 + sum(memory_mb(int(child)) for child in " ".join(lists).split())
    return 0.0


def upload(client: httpx2.Client, pid: int, exhibits: str, path: Path) -> tuple[str, float, float]:
    """The exhibit's address, the time from its last byte until it is ready, and peak memory."""
    sent_at = peak_mb = 0.0
    with path.open("rb") as file:
        form = client.build_request("POST", exhibits, data={"side": "known"}, files={"file": file})

        def body() -> Iterator[bytes]:
            nonlocal sent_at, peak_mb
            assert isinstance(form.stream, httpx2.SyncByteStream)
            for count, chunk in enumerate(form.stream):
                peak_mb = peak_mb if count % 2000 else max(peak_mb, memory_mb(pid))
                yield chunk
            sent_at = time.perf_counter()

        answer = client.post(exhibits, content=body(), headers=form.headers).raise_for_status()
    url = f"{exhibits}/{answer.json()['id']}"
    while (exhibit := client.get(url).json())["state"] == "reading":
        peak_mb = max(peak_mb, memory_mb(pid))
        time.sleep(0.25)
    if exhibit["refusal"]:
        raise SystemExit(exhibit["refusal"])
    return url, time.perf_counter() - sent_at, peak_mb


def opening_s(client: httpx2.Client, url: str) -> float:
    """From a fresh browser's request for the page until the first view is wholly drawn."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=str(client.base_url))
        cookie = client.cookies[COOKIE]
        page.context.add_cookies([{"name": COOKIE, "value": cookie, "url": str(client.base_url)}])
        start_s = time.perf_counter()
        page.goto(url.removeprefix("/api"))
        page.wait_for_function(
            "() => document.querySelector('[role=application][aria-busy=false]')"
        )
        return time.perf_counter() - start_s


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, server(Path(folder, "data")) as (client, pid):
        details = {"reference": uuid4().hex, "title": "Benchmark", "relevant_population": "anybody"}
        exhibits = f"/api/cases/{client.post('/api/cases', json=details).json()['id']}/exhibits"
        upload(client, pid, exhibits, AUDIO / "84-121123.opus")  # waits for the workers to start
        rest_mb = memory_mb(pid)
        for kind in sys.argv[1:] or FORMATS:
            write_exhibit(path := Path(folder, f"exhibit.{kind}"))
            url, ready_s, peak_mb = upload(client, pid, exhibits, path)
            print(
                f"{kind}: ready in {ready_s:.1f} s (target 20), with {peak_mb:.0f} MB in all, "
                f"{peak_mb - rest_mb:.0f} MB more than at rest (target 500), "
                f"and opens in {opening_s(client, url):.2f} s (target 2)",
                flush=True,
            )
            client.delete(url)
            path.unlink()


if __name__ == "__main__":
    main()
