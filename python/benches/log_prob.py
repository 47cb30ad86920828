"""Times `log_prob` and `grad` beside the same function under `jax.jit`, on one core.

    python python/benches/log_prob.py FORMULA.cnf POINTS...

Prints one JSON object: for each number of points, the CPU seconds of a call on each side. orthant
makes two calls, and JAX gets the value and the gradient from one.
"""

import json
import os
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import numpy as np

import orthant

ALPHA = 1
BETA = 2


def seconds(call: Callable[[], object]) -> float:
    timer = timeit.Timer(call, timer=time.process_time)
    call()  # JAX compiles on the first call.
    count, _ = timer.autorange()
    return min(timer.repeat(5, count)) / count


def compare(clauses: Any, count: int) -> dict[str, float]:
    def log_prob(x: jax.Array) -> Any:
        factors = (x[abs(clauses) - 1] - np.sign(clauses)) ** 2
        violations = (factors[:, 0] * factors[:, 1] * factors[:, 2]).sum()
        return -ALPHA * violations - (x**8 + BETA * (1 - x**2) ** 2).sum()

    target = orthant.Target.from_cnf(clauses, alpha=ALPHA, beta=BETA)
    shape = (target.dim,) if count == 1 else (count, target.dim)
    x = np.random.default_rng(1).uniform(-1.2, 1.2, shape)
    on_device = jax.numpy.asarray(x)
    both = jax.value_and_grad(log_prob)
    compiled = jax.jit(both if count == 1 else jax.vmap(both))

    def ours() -> Any:
        return target.log_prob(x), target.grad(x)

    def theirs() -> Any:
        value, gradient = compiled(on_device)
        return value, gradient.block_until_ready()

    for found, expected in zip(ours(), theirs(), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-9)
    return {"orthant": seconds(ours), "jax": seconds(theirs)}


if __name__ == "__main__":
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    jax.config.update("jax_enable_x64", True)  # type: ignore[no-untyped-call]
    lines = Path(sys.argv[1]).read_text().partition("%")[0].splitlines()
    clauses = np.loadtxt(lines, dtype=int, comments=["c", "p"])[:, :3]
    print(json.dumps({count: compare(clauses, int(count)) for count in sys.argv[2:]}))
