"""Importing the test speech through the API, and lists and filters at 20,000 recordings.

Usage: python benchmarks/populations.py [import | lists]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import numpy as np
from data import SPEECH
from fastapi.testclient import TestClient
from sqlalchemy import insert

from voicecase.app.accounts.access import COOKIE
from voicecase.app.accounts.credentials import start_login
from voicecase.app.accounts.service import create_user
from voicecase.app.core.settings import Settings
from voicecase.app.core.site import Site, open_site
from voicecase.app.http.main import create_app
from voicecase.app.jobs.runner import run_queued
from voicecase.app.populations.attributes import index_attributes
from voicecase.app.populations.tables import PopulationRecording

SPEAKERS, SESSIONS = 4000, 5
REPEATS = 7


def call(client: TestClient, method: str, url: str, body: Any = None) -> Any:
    answer = client.request(method, f"/api{url}", json=body)
    if not answer.is_success:
        raise SystemExit(f"{url}: {answer.text}")
    return answer.json()


def time_import(site: Site, client: TestClient) -> None:
    url = f"/populations/{call(client, 'POST', '/populations', {'name': 'Speech'})['id']}/import"
    start_s = time.perf_counter()
    call(client, "POST", f"{url}/server", {"root": str(SPEECH)})
    call(client, "POST", f"{url}/description", {"manifest": "recordings.csv"})
    call(client, "POST", f"{url}/check")
    run_queued(site)
    result = call(client, "POST", f"{url}/admission", {})
    print(
        f"{result['recordings']} recordings imported, {result['flagged']} flagged as copies, "
        f"in {time.perf_counter() - start_s:.0f} s (target: under 90)"
    )


def invent_recordings(site: Site, population_id: UUID) -> None:
    """Rows like those of an import, with seven attributes each and no audio behind them."""
    generator = np.random.default_rng(0)
    quality = {
        "net_speech_s": 80,
        "snr_db": 20,
        "level_dbfs": -26,
        "clipping": 0,
        "bandwidth_hz": 4000,
    }
    rows: list[dict[str, Any]] = []
    for speaker in range(SPEAKERS):
        own = {
            "sex": "FM"[speaker % 2],
            "age": str(generator.integers(18, 80)),
            "accent": f"accent {generator.integers(12)}",
            "language": "English",
        }
        for session in range(SESSIONS):
            style = ("call", "interview", "read")[session % 3]
            date = str(np.datetime64("2020-01-01") + generator.integers(1500))
            rows.append(
                {
                    "id": uuid4(),
                    "population_id": population_id,
                    "name": f"audio/{speaker}-{session}.wav",
                    "speaker": str(speaker),
                    "session": str(session),
                    "condition": "questioned" if style == "call" else "known",
                    "style": style,
                    "attributes": own | {"style": style, "date": date, "take": str(len(rows))},
                    "sha256": generator.bytes(32).hex(),
                    "channel": 1,
                    "token_count": 0,
                    "duration_s": 120.0,
                    "net_speech_s": generator.uniform(20, 100),
                    "codec": "pcm_s16le",
                    "quality": quality,
                    "warnings": [],
                }
            )
    with site.transaction() as db:
        db.connection().execute(insert(PopulationRecording), rows)
        index_attributes(db, population_id, {row["id"]: row["attributes"] for row in rows})


def time_lists(site: Site, client: TestClient) -> None:
    population_id = call(client, "POST", "/populations", {"name": "Large"})["id"]
    invent_recordings(site, UUID(population_id))
    url = f"/populations/{population_id}"
    narrow = {
        "rules": [
            {"attribute": "sex", "values": ["M"]},
            {"attribute": "age", "at_least": 20, "at_most": 60},
            {"attribute": "style", "values": ["read"], "exclude": True},
        ],
        "min_sessions": 2,
    }
    requests: dict[str, tuple[Any, ...]] = {
        "populations": ("GET", "/populations"),
        "attributes and their values": ("GET", f"{url}/attributes"),
        "recordings": ("POST", f"{url}/search", {}),
        "recordings, last page": ("POST", f"{url}/search?offset=19950", {}),
        "recordings by text": ("POST", f"{url}/search", {"text": "123"}),
        "recordings, three rules": ("POST", f"{url}/search", {"filter": narrow}),
        "speakers": ("POST", f"{url}/coverage", {}),
        "speakers, three rules": ("POST", f"{url}/coverage", narrow),
    }
    for name, request in requests.items():
        times = []
        for _ in range(REPEATS):
            start_s = time.perf_counter()
            call(client, *request)
            times.append(time.perf_counter() - start_s)
        print(f"{name:<28} {1000 * statistics.median(times):4.0f} ms (target: 200 or less)")


def main(*parts: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        site = open_site(Settings(data=Path(folder), import_roots=[SPEECH]))
        with site.transaction() as db:
            admin = create_user(
                db, None, username="admin", name="Admin", password=uuid4().hex, roles=["admin"]
            )
            secret = start_login(db, admin, "127.0.0.1")
        client = TestClient(create_app(site), base_url="http://127.0.0.1", cookies={COOKIE: secret})
        for part in parts or ("import", "lists"):
            {"import": time_import, "lists": time_lists}[part](site, client)
        site.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
