"""25 users at once, with 1,000 cases and 20,000 recordings stored and a validation running.

Each user asks for something about twice a second, far oftener than a person does.

Usage: python benchmarks/load.py [POSTGRESQL_URL REDIS_URL]
"""

import random
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from uuid import UUID

import httpx2
import numpy as np
from populations import invent_recordings
from served_laboratory import DETAILS, Laboratory, call, running, served

from voicecase.app.accounts.tables import User
from voicecase.app.cases.schemas import CaseDetails
from voicecase.app.cases.service import open_case
from voicecase.app.conditions.service import preset_id

USERS, CASES = 25, 1000
DURATION_S, MEAN_PAUSE_S = 20, 0.5
Requests = dict[str, tuple[str, str, Any]]


def large_population(laboratory: Laboratory) -> str:
    with laboratory.site.transaction() as db:
        db.get_one(User, laboratory.owner.id).roles = ["practitioner", "admin"]
    created = call(laboratory.client, "POST", "/populations", json={"name": "Large"})
    invent_recordings(laboratory.site, UUID(created["id"]))
    return f"/populations/{created['id']}"


def enrol(laboratory: Laboratory, number: int) -> httpx2.Client:
    user, client = laboratory.person(f"user-{number}")
    with laboratory.site.transaction() as db:
        for each in range(CASES // USERS):
            details = CaseDetails.model_validate(DETAILS | {"reference": f"{number}/{each}"})
            open_case(db, db.get_one(User, user.id), details)
    call(laboratory.client, "PUT", f"{laboratory.case}/colleagues/{user.id}")
    return client


def browse(client: httpx2.Client, requests: Requests, seed: int) -> list[tuple[str, float, bool]]:
    generator = random.Random(seed)
    answers: list[tuple[str, float, bool]] = []
    end_s = time.perf_counter() + DURATION_S
    while time.perf_counter() < end_s:
        time.sleep(generator.uniform(0, 2 * MEAN_PAUSE_S))
        name, (method, path, body) = generator.choice(list(requests.items()))
        if name == "open a case":
            body = body | {"reference": f"new {seed}/{len(answers)}"}
        start_s = time.perf_counter()
        answer = client.request(method, path, json=body)
        answers.append((name, 1000 * (time.perf_counter() - start_s), answer.is_success))
    return answers


def main() -> None:
    with served(40, sys.argv[1:]) as laboratory:
        case, population = laboratory.case, large_population(laboratory)
        clients = [enrol(laboratory, number) for number in range(USERS)]
        analysis = laboratory.start_validation()
        laboratory.plan["known_condition_id"] = str(preset_id("mobile"))  # to outlast the users
        last = laboratory.start_validation()
        requests: Requests = {
            "list cases": ("GET", "/cases", None),
            "search cases": ("GET", "/cases?search=1", None),
            "open a case": ("POST", "/cases", DETAILS),
            "read a case": ("GET", case, None),
            "its exhibits": ("GET", f"{case}/exhibits", None),
            "its analysis": ("GET", f"{case}/analyses/{analysis['id']}", None),
            "its history": ("GET", f"{case}/history", None),
            "its job": ("GET", f"/jobs/{analysis['job_id']}", None),
            "list populations": ("GET", "/populations", None),
            "list recordings": ("POST", f"{population}/search", {}),
        }
        with running(laboratory.site, "worker"), ThreadPoolExecutor(USERS) as pool:
            while laboratory.job_state(analysis) == "queued":
                time.sleep(0.3)
            visits = pool.map(lambda n: browse(clients[n], requests, n), range(USERS))
            answers = [answer for visit in visits for answer in visit]
            if laboratory.job_state(last) == "succeeded":
                print("The validations ended before the users did, so these figures flatter.")
    times = defaultdict(list)
    for name, taken_ms, _ in answers:
        times[name].append(taken_ms)
    for name in requests:
        print(f"{name:<18} median {np.median(times[name]):5.0f} ms")
    slow_ms = np.percentile([taken_ms for _, taken_ms, _ in answers], 95)
    print(f"{len(answers)} requests, {sum(not ok for *_, ok in answers)} errors (target: none)")
    print(f"95% answered within {slow_ms:.0f} ms (target: 300 or less)")


if __name__ == "__main__":
    main()
