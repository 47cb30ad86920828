#!/usr/bin/env python3
"""Times orthant beside the fastest other tool for each job, and prints a Markdown table.

    cargo build --release && python benches/peers.py [--sample] [WORD...]

A WORD keeps the jobs whose module or name contains it. Each module in benches/jobs defines
`jobs(bench: Bench) -> Iterator[Job]`. The Python that runs this needs .ci/requirements.txt.
"""

import argparse
import importlib
import os
import pkgutil
import sys
import tempfile
from pathlib import Path

from harness import Bench, Job

HERE = Path(__file__).resolve().parent
COLUMNS = ("Job", "orthant", "Memory", "Peer", "Peer's time", "Ratio", "Target", "Met")


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def measure(job: Job) -> tuple[list[str], bool]:
    ours, theirs = job.ours(), job.theirs()
    ratio = theirs.seconds / ours.seconds
    is_met = ratio >= job.target and (job.most_mib is None or ours.mib < job.most_mib)
    target = f"{job.target:g}×" + (f", under {job.most_mib:g} MiB" if job.most_mib else "")
    memory = f"{ours.mib:.0f} MiB" if ours.mib else ""
    cells = [job.name, duration(ours.seconds), memory, job.peer, duration(theirs.seconds)]
    return [*cells, f"{ratio:.1f}×", target, "yes" if is_met else "no"], is_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--sample", action="store_true", help="use a few files of each family")
    arguments = parser.parse_args()
    binary = Path(os.environ.get("ORTHANT", HERE.parent / "target/release/orthant"))
    shared = Path(os.environ.get("SHARED", HERE.parent.parent / "shared"))

    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    all_met = True
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(binary.resolve(), shared.resolve(), Path(scratch), arguments.sample)
        for module in pkgutil.iter_modules([str(HERE / "jobs")]):
            for job in importlib.import_module(f"jobs.{module.name}").jobs(bench):
                title = f"{module.name} {job.name}"
                if not arguments.words or any(word in title for word in arguments.words):
                    cells, is_met = measure(job)
                    all_met &= is_met
                    print("|", " | ".join(cells), "|", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
