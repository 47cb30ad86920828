"""Tests blackjax's Hamiltonian Monte Carlo against a target's certified moments.

With shallow wells the chains mix, and pass. With deep wells they stay where they start, and fail.
It needs `pip install blackjax`.
"""

from typing import Any

import blackjax
import jax
import numpy as np

import orthant

CLAUSES = [[1, -2], [-1, 3], [2, -3, -1]]
CHAINS = 400
STEPS = 40
MOST_STANDARD_ERRORS = 5


def ends_of_chains(target: orthant.Target, step_size: float) -> Any:
    """The last point of each chain. They are independent, and all start from (1, …, 1)."""
    hmc = blackjax.hmc(target.log_prob, step_size, np.ones(target.dim), num_integration_steps=15)

    def chain(key: jax.Array) -> Any:
        def step(state: Any, key: jax.Array) -> tuple[Any, None]:
            return hmc.step(key, state)[0], None

        start = hmc.init(jax.numpy.ones(target.dim))
        return jax.lax.scan(step, start, jax.random.split(key, STEPS))[0].position

    return np.asarray(jax.jit(jax.vmap(chain))(jax.random.split(jax.random.key(1), CHAINS)))


def standard_errors_off(beta: int, step_size: float) -> float:
    """How far the chains' mean is from the true mean, in the worst coordinate."""
    target = orthant.Target.from_cnf(CLAUSES, alpha="1/8", beta=beta)
    truth = target.moments(tol=0.005)
    assert truth.shortfall is None, "wide enclosures would pass any sampler"
    variance = np.asarray(truth.second_moment) - np.asarray(truth.mean) ** 2
    mean = ends_of_chains(target, step_size).mean(axis=0)
    gap = abs(mean - mean.clip(truth.mean.lo, truth.mean.hi))
    return float((gap / np.sqrt(variance / CHAINS)).max())


if __name__ == "__main__":
    shallow = standard_errors_off(beta=1, step_size=0.08)
    print(f"beta = 1:  {shallow:.1f} standard errors off")
    deep = standard_errors_off(beta=50, step_size=0.02)
    print(f"beta = 50: {deep:.1f} standard errors off")
    assert shallow < MOST_STANDARD_ERRORS < deep
