"""Time every feature through each interface that offers it, and print a Markdown table.

The large size is ten times the usual one. One server, with SQLite and its workers, does for all
sizes, so it holds the small size's data too by the time of the large one. Each figure is one run.
"""

import argparse
import sys
import tempfile
import traceback
from contextlib import ExitStack
from pathlib import Path
from uuid import UUID

from feature_api import Api
from feature_browser import Browser, chromium
from feature_clock import INTERFACES, Clock, Timings
from feature_inputs import FULL_LENGTH, SIZES, USUAL, Inputs
from feature_local import CommandLine, Python
from served_laboratory import running, served

from voicecase.app.accounts.access import COOKIE
from voicecase.app.accounts.tables import User
from voicecase.app.analyses.tables import Analysis

FEATURES = (
    *("help", "inspect", "marking", "population", "simulate", "validate", "compare", "evaluate"),
    *("reports", "review", "bundle", "study", "backup", "pages", "full-length"),
)


def time_full_length(timings: Timings, api: Api) -> None:
    """The system is trained and validated on recordings of those lengths too."""
    row, size = "Compare with `ivector`", f"{FULL_LENGTH.questioned_s} s, {FULL_LENGTH.known_s} s"
    Clock(timings, size, "api").note(row, api.comparison_s, target_s=1)
    site = api.laboratory.site
    with site.transaction() as db:
        analysis = db.get_one(Analysis, UUID(api.analysis.split("/")[-1]))
        sha256 = analysis.uses[0].validation.system_sha256
    system = site.files.path(sha256)
    commands = CommandLine(Clock(timings, size, "cli"), api.inputs, api)
    commands.run(row, "compare", system, *api.inputs.exhibits, target_s=3)


def measure(timings: Timings, sizes: list[str], features: list[str], interfaces: list[str]) -> int:
    """Gives the number of steps that failed. The others go on."""
    failures = 0
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        laboratory = stack.enter_context(served(1, []))
        stack.enter_context(running(laboratory.site, "worker"))
        user, reviewer = laboratory.person("reviewer")
        with laboratory.site.transaction() as db:
            db.get_one(User, user.id).roles = ["reviewer"]
            db.get_one(User, laboratory.owner.id).roles = ["practitioner", "admin"]
        secrets = [client.cookies[COOKIE] for client in (laboratory.client, reviewer)]
        page, reviewer_page = stack.enter_context(chromium(laboratory, *secrets))
        for size in sizes:
            inputs = Inputs(SIZES[size], folder / size)
            api = Api(Clock(timings, size, "api"), inputs, laboratory, reviewer)
            offered = {
                "api": api.steps(),
                "cli": CommandLine(Clock(timings, size, "cli"), inputs, api).steps(),
                "python": Python(Clock(timings, size, "python"), inputs, api).steps(),
                "browser": Browser(
                    Clock(timings, size, "browser"), api, page, reviewer_page
                ).steps(),
            }
            for feature in features:
                for interface, steps in offered.items():
                    if interface not in interfaces or feature not in steps:
                        continue
                    try:
                        steps[feature]()
                    except (Exception, SystemExit):
                        failures += 1
                        print(f"FAILED: {size}, {interface}, {feature}", file=sys.stderr)
                        traceback.print_exc(limit=3)
                page.goto("about:blank")
        if "full-length" in features:
            inputs = Inputs(FULL_LENGTH, folder / "full-length")
            clock = Clock(Timings(), "set-up", "api")
            time_full_length(timings, Api(clock, inputs, laboratory, reviewer))
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, choices in (("sizes", SIZES), ("features", FEATURES), ("interfaces", INTERFACES)):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=list(choices))
    chosen, timings = parser.parse_args(), Timings()
    try:
        failures = measure(timings, chosen.sizes, chosen.features, chosen.interfaces)
    finally:
        print(f"Seconds. Bold misses its target.\n\n- Usual: {USUAL}.")
        print(*(f"- {size.capitalize()}: {SIZES[size]}." for size in chosen.sizes), sep="\n")
        print(f"\n{timings.markdown()}")
    if failures:
        raise SystemExit(f"{failures} steps failed, and have no figure.")


if __name__ == "__main__":
    main()
