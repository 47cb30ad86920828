"""The well's integral beside Arb, and the times promised for cubature and sampling."""

import json
import subprocess
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from harness import Bench, Job, Timing

DEPTHS = ("1", "151", "10000", "10000000", "1000000000000")
ROOT = Path(__file__).resolve().parents[2]


@cache
def wells() -> dict[str, float]:
    command = ["cargo", "bench", "--quiet", "--bench", "well", "--", *DEPTHS]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True, text=True)
    return {row["beta"]: row["seconds"] for row in map(json.loads, done.stdout.splitlines())}


def jobs(bench: Bench) -> Iterator[Job]:
    yield Job(
        f"I(β) to 128 bits, {len(DEPTHS)} values of β",
        lambda: Timing(sum(wells().values())),
        "Arb",
        lambda: Timing(sum(bench.peer("integral", beta, 128).seconds for beta in DEPTHS)),
        target=3,
    )

    def slowest(*shape: object) -> Timing:
        formula = bench.generate(f"{shape[0]}-cubature.cnf", *shape)
        corners = [("--alpha", 2, "--beta", beta) for beta in ("1/2", 20)]
        runs = [bench.orthant("logz", formula, "--tol", "1e-8", *at) for at in [(), *corners]]
        return max(runs, key=lambda timing: timing.seconds)

    for title, shape in [
        ("n = 4, m = 12", ("random", "--vars", 4, "--clauses", 12)),
        ("a chain with n = 60", ("chain", "--vars", 60)),
    ]:
        name = f"log Z to 1e-8, {title}, slowest α and β"
        yield Job(name, partial(slowest, *shape), "none: the time allowed", lambda: Timing(10), 1)

    def draws() -> Timing:
        formula, output = bench.files("uf100-430")[0], bench.scratch / "draws.npy"
        return bench.orthant("sample", formula, "--count", 1_000_000, "--output", output)

    yield Job("A million draws of uf100-01", draws, "none: the time allowed", lambda: Timing(5), 1)
