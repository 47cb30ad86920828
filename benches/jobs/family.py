"""The norm constant, score matching, reading CSV, and the Fisher matrix."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Job, Timing

FIT_SHAPES = [(3, 7, 10**6), (10, 3, 10**6), (6, 5, 10**5)]
AUTO_SHAPES = [(2, 10**6), (4, 5000), (20, 5000)]
FISHER_CASES = [
    (2, 7, "(1 + x1 - x2)^7/200"),
    (3, 3, "(1 + x1 - x2 + x3)^3/6"),
    (10, 3, " + ".join(f"x{i}*x{i + 1}" for i in range(1, 10))),
]


def normal(path: Path, n: int, rows: int, digits: int = 0) -> Path:
    """Normal data, made once and in another process, whose memory the timed ones do not inherit."""
    save = f"savetxt(sys.argv[1], x, '%.{digits}g', ',')" if digits else "save(sys.argv[1], x)"
    draw = f"x = np.random.default_rng(1).normal(0, 0.6, ({rows}, {n}))"
    if not path.exists():
        program = f"import sys, numpy as np; {draw}; np.{save}"
        subprocess.run([sys.executable, "-c", program, path], check=True)
    return path


def norm_job(bench: Bench, n: int) -> Job:
    return Job(
        f"Sharp norm constant, n = {n:,}, d = 7",
        lambda: bench.orthant("norm", "--vars", n, "--degree", 7),
        "FLINT at n = 8",
        lambda: bench.peer("norm", 8, 7),
        target=50,
    )


def fit_job(bench: Bench, n: int, degree: int, rows: int) -> Job:
    def data() -> Path:
        return normal(bench.scratch / f"fit-{n}.npy", n, rows)

    return Job(
        f"Score matching, n = {n}, d = {degree}, N = {rows:,}",
        lambda: bench.orthant("fit", data(), "--degree", degree, "--no-errors"),
        "tuned NumPy",
        lambda: bench.peer("fit", data(), degree),
        target=2,
    )


def auto_job(bench: Bench, n: int, rows: int) -> Job:
    def data() -> Path:
        return normal(bench.scratch / f"auto-{n}.npy", n, rows)

    return Job(
        f"Automatic fit, n = {n}, N = {rows:,}",
        lambda: bench.orthant("fit", data(), "--degree", "auto"),
        "the limit",
        lambda: Timing(30),
        target=1,
    )


def csv_job(bench: Bench, digits: int) -> Job:
    def data() -> Path:
        return normal(bench.scratch / f"rows-{digits}.csv", 5, 400_000, digits)

    return Job(
        f"Read CSV with {digits} digits",
        lambda: bench.orthant("fit", data(), "--degree", 1, "--no-errors"),
        "200 MB/s",
        lambda: Timing(data().stat().st_size / 200e6),
        target=1,
    )


def fisher_job(bench: Bench, n: int, degree: int, theta: str) -> Job:
    return Job(
        f"Fisher matrix to 1e-8, n = {n}, d = {degree}",
        lambda: bench.orthant("fisher", "--vars", n, "--degree", degree, "--theta", theta),
        "the limit",
        lambda: Timing(10),
        target=1,
    )


def jobs(bench: Bench) -> Iterator[Job]:
    yield from (norm_job(bench, n) for n in (8, 10**6))
    yield from (fit_job(bench, *shape) for shape in FIT_SHAPES)
    yield from (auto_job(bench, *shape) for shape in AUTO_SHAPES)
    yield from (csv_job(bench, digits) for digits in (6, 17))
    yield from (fisher_job(bench, *case) for case in FISHER_CASES)
