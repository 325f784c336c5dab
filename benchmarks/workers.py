"""One validation with simulated conditions, on one single-thread worker and then on two.

Usage: python benchmarks/workers.py [POSTGRESQL_URL REDIS_URL]
"""

import shutil
import sys
import time
from contextlib import ExitStack

from served_laboratory import Laboratory, running, served

SPEAKERS = 48
STARTING_S = 8


def validate(laboratory: Laboratory, workers: int) -> tuple[float, bytes]:
    shutil.rmtree(laboratory.site.cache_folder)
    with ExitStack() as stack:
        for _ in range(workers):
            stack.enter_context(running(laboratory.site, "worker", "--queue=long", "--threads=1"))
        time.sleep(STARTING_S)
        start_s = time.perf_counter()
        analysis = laboratory.start_validation()
        laboratory.wait_for(analysis)
        taken_s = time.perf_counter() - start_s
    trials = laboratory.client.get(f"{laboratory.case}/analyses/{analysis['id']}/trials.csv")
    print(f"{workers} worker(s): {taken_s:.1f} s")
    return taken_s, trials.raise_for_status().content


def main() -> None:
    with served(SPEAKERS, sys.argv[1:]) as laboratory:
        (one_s, first), (two_s, second) = validate(laboratory, 1), validate(laboratory, 2)
    print(f"Two workers are {one_s / two_s:.2f} times as fast (target: 1.6 or more)")
    print(f"The same likelihood ratios: {first == second} (target: True)")


if __name__ == "__main__":
    main()
