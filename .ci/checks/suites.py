"""`prove` on public suites of inequalities: no wrong verdict, and a floor on the share decided.

A sample takes every eighth claim.
"""

import csv
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

SECONDS = "10"
SAMPLE_STRIDE = 8
VERDICTS = {"true": "proved", "false": "refuted"}
# The least shares that must be decided. One hard claim weighs more in a sample.
FLOORS = {"all": {"olympiad": 0.7, "other": 0.95}, "sample": {"olympiad": 0.6, "other": 0.8}}


def decide(claim: str) -> tuple[str, float]:
    command = [os.environ["ORTHANT"], "prove", "--json", "--timeout", SECONDS, claim]
    start = time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1, 3), f"{claim}\n{done.stderr}"
    verdict = json.loads(done.stdout)["verdict"] if done.stdout else "undecided"
    return verdict, time.monotonic() - start


def main() -> None:
    with (Path(os.environ["SHARED"]) / "claims/suites.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if sys.argv[1] == "sample":
        rows = rows[::SAMPLE_STRIDE]
    floors = FLOORS[sys.argv[1]]
    decided: dict[str, list[bool]] = {group: [] for group in floors}
    times = []
    for row in rows:
        verdict, seconds = decide(row["claim"])
        assert verdict in (VERDICTS[row["truth"]], "undecided"), f"{verdict}: {row['claim']}"
        group = "olympiad" if row["suite"].startswith("lips") else "other"
        decided[group].append(verdict != "undecided")
        if verdict == "undecided":
            print(f"undecided: {row['suite']} {row['id']}")
        else:
            times.append(seconds)
    print(f"the median decided claim takes {statistics.median(times):.3f} s")
    for group, results in decided.items():
        print(f"{group}: {sum(results)} of {len(results)} decided")
    assert all(statistics.mean(decided[group]) >= floor for group, floor in floors.items())


main()
