"""The Python package's `log_prob` with `grad`, beside the same function under `jax.jit`."""

import json
import subprocess
import venv
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from harness import Bench, Job, Timing

POINTS = ("1", "1024")
ROOT = Path(__file__).resolve().parents[2]


@cache
def timings(bench: Bench) -> dict[str, dict[str, float]]:
    """Installs the checkout's package and JAX in an environment of their own, and times both."""
    environment = bench.scratch / "python"
    venv.create(environment, with_pip=True)
    python = str(environment / "bin/python")
    install = [python, "-m", "pip", "install", "--quiet", "-c", "python/requirements.txt", ".[jax]"]
    subprocess.run(install, cwd=ROOT, check=True)
    command = [python, "python/benches/log_prob.py", str(bench.files("uf100-430")[0]), *POINTS]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def jobs(bench: Bench) -> Iterator[Job]:
    def timing(points: str, side: str) -> Timing:
        return Timing(timings(bench)[points][side])

    for points in POINTS:
        name = f"`log_prob` with `grad` on uf100-01, N = {points}"
        ours = partial(timing, points, "orthant")
        yield Job(name, ours, "`jax.jit`", partial(timing, points, "jax"), target=2)
