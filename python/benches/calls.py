"""Prints the CPU seconds of each long call, beside those of the command that does the same.

python python/benches/calls.py ORTHANT FORMULA
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import orthant

REPEATS = 3
CLAIM = "forall int n >= 1: (1 + 1/n)^n <= e"
ENERGY = " + ".join(f"x{i}^4 - x{i}*x{i + 1}" for i in range(1, 1000)) + " + x1000^4"

Case = tuple[Callable[[], object], list[object]]
"""A call, and the command's arguments."""


def cases(formula: str, scratch: Path) -> Iterator[Case]:
    certificate = scratch / "certificate.json"
    certificate.write_text(orthant.check(formula, certificate=True).certificates[0])
    yield lambda: orthant.check(formula, jobs=1), ["check", formula]
    yield lambda: orthant.prove(CLAIM, jobs=1), ["prove", CLAIM]
    yield lambda: orthant.verify(certificate, jobs=1), ["verify", certificate]

    energy = ["--energy", ENERGY, "--tol", "1e-6"]
    yield lambda: orthant.Target.from_energy(ENERGY).log_z(1e-6, jobs=1), ["logz", *energy]
    yield lambda: orthant.Target.from_energy(ENERGY).mean(1e-6, jobs=1), ["mean", *energy]
    draws = ["sample", formula, "--count", 100_000, "--output", scratch / "draws.npy"]
    yield lambda: orthant.Target.from_cnf(formula).sample(100_000, jobs=1), draws

    rows = np.random.default_rng(1).normal(size=(1_000_000, 3))
    data, saved = scratch / "rows.npy", scratch / "model.json"
    np.save(data, rows)
    model = orthant.PolynomialDensity(jobs=1).fit(rows)
    saved.write_text(json.dumps(model.result_.json))
    yield lambda: model.score(rows), ["evaluate", saved, data]
    yield lambda: model.fit(rows), ["fit", data, "--degree", "auto"]


def least(work: Callable[[], object], clock: Callable[[], float]) -> float:
    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(REPEATS))


def time_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(program: str, call: Callable[[], object], arguments: list[object]) -> dict[str, float]:
    def run() -> None:
        command = [program, *map(str, arguments), "--jobs", "1"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    return {"orthant": least(call, time.process_time), "command": least(run, time_of_children)}


if __name__ == "__main__":
    program, formula = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        listed = cases(formula, Path(scratch))
        print(json.dumps({line[0]: compare(program, call, line) for call, line in listed}))
