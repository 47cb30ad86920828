"""The whole audit of small formulas, and the expansion of a large one."""

from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Job


def jobs(bench: Bench) -> Iterator[Job]:
    small = bench.files("uf20-91", sample=200)
    yield Job(
        f"Whole audit of uf20, {len(small)} files",
        lambda: bench.orthant("check", *small),
        "Python pipeline",
        lambda: bench.peer("pipeline", *small),
        target=14,
    )

    def large() -> Path:
        return bench.generate("large.cnf", "random", "--vars", 100_000, "--clauses", 426_000)

    yield Job(
        "Expand F_C, n = 100,000",
        lambda: bench.orthant("poly", "--stats", large()),
        "Python dictionary",
        lambda: bench.peer("expand", large()),
        target=60,
        most_mib=100,
    )
