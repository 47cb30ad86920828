"""The Python package: `log_prob` with `grad` beside `jax.jit`, and other calls beside the command."""

import json
import subprocess
import venv
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from harness import Bench, Job, Timing

POINTS = ("1", "1024")
CALLS = ("check", "prove", "verify", "logz", "mean", "sample", "evaluate", "fit")
ROOT = Path(__file__).resolve().parents[2]


@cache
def interpreter(bench: Bench) -> str:
    """Installs the checkout's package and JAX in an environment of their own."""
    environment = bench.scratch / "python"
    venv.create(environment, with_pip=True)
    python = str(environment / "bin/python")
    install = [python, "-m", "pip", "install", "--quiet", "-c", "python/requirements.txt", ".[jax]"]
    subprocess.run(install, cwd=ROOT, check=True)
    return python


@cache
def timings(bench: Bench, script: str, *arguments: object) -> dict[str, dict[str, float]]:
    """The seconds of each side of each case, from one of the package's scripts."""
    command = [interpreter(bench), f"python/benches/{script}.py", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def jobs(bench: Bench) -> Iterator[Job]:
    formula = bench.files("uf100-430")[0]

    def of_points(points: str, side: str) -> Timing:
        return Timing(timings(bench, "log_prob", formula, *POINTS)[points][side])

    def of_call(call: str, side: str) -> Timing:
        return Timing(timings(bench, "calls", bench.binary, formula)[call][side])

    for points in POINTS:
        name = f"`log_prob` with `grad` on uf100-01, N = {points}"
        ours = partial(of_points, points, "orthant")
        yield Job(name, ours, "`jax.jit`", partial(of_points, points, "jax"), target=2)
    for call in CALLS:
        # Both sides run the same code, so the target allows only for noise.
        ours, theirs = partial(of_call, call, "orthant"), partial(of_call, call, "command")
        yield Job(f"`{call}` from Python", ours, "the command", theirs, target=0.8)
