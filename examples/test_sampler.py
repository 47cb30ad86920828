#!/usr/bin/env python3
"""Tests a sampler against certified means and exact draws. Replace `my_sampler` with your own.

    python examples/test_sampler.py --beta 1     # passes
    python examples/test_sampler.py --beta 50    # fails: the chains stay where they start

It needs NumPy, and `orthant` on the path.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
CHAINS, SWEEPS, EXACT_DRAWS = 2000, 200, 100_000
MOST_STANDARD_ERRORS = 5


def my_sampler(log_density: Callable[[Points], Points], n: int) -> Points:
    """Metropolis, one coordinate at a time. Each row is the end of its own chain."""
    random = np.random.default_rng(1)
    x = np.ones((CHAINS, n))
    height = log_density(x)
    for i in np.tile(np.arange(n), SWEEPS):
        proposal = x.copy()
        proposal[:, i] += 0.5 * random.standard_normal(CHAINS)
        new_height = log_density(proposal)
        moves = random.exponential(size=CHAINS) > height - new_height
        x[moves], height[moves] = proposal[moves], new_height[moves]
    return x


def orthant(*arguments: object) -> str:
    command = ["orthant", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alpha", default="1/8")
    parser.add_argument("--beta", default="1")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        formula, draws = Path(folder, "chain.cnf"), Path(folder, "exact.npy")
        orthant("generate", "chain", "--vars", 10, "--output", formula)
        target = (formula, "--alpha", options.alpha, "--beta", options.beta)
        truth = json.loads(orthant("mean", *target, "--tol", "1e-6", "--json"))
        orthant("sample", *target, "--count", EXACT_DRAWS, "--output", draws)
        exact = np.load(draws)
        clauses = np.loadtxt(formula, dtype=int, comments=["c", "p"])[:, :3]

    alpha, beta = (float(Fraction(truth[name])) for name in ("alpha", "beta"))

    def log_density(x: Points) -> Points:
        energy = ((x[:, abs(clauses) - 1] - np.sign(clauses)) ** 2).prod(axis=2).sum(axis=1)
        square = x * x
        wells = ((square * square) ** 2 + beta * (1 - square) ** 2).sum(axis=1)
        return np.asarray(-wells - alpha * energy)

    mine = my_sampler(log_density, truth["n"])

    # The distance from each sample mean to its certified enclosure, in standard errors.
    lo, hi = (np.array([float(mean[end]) for mean in truth["mean"]]) for end in ("lo", "hi"))
    gaps = abs(mine.mean(axis=0) - mine.mean(axis=0).clip(lo, hi))
    errors = {"means": (gaps / exact.std(axis=0)).max() * len(mine) ** 0.5}

    # Any other statistic is compared with the exact draws.
    statistics: dict[str, Callable[[Points], Points]] = {
        "log density": log_density,
        "neighbours' signs": lambda x: np.sign(x[:, 1:] * x[:, :-1]).mean(axis=1),
    }
    for name, statistic in statistics.items():
        ours, theirs = statistic(mine), statistic(exact)
        spread = theirs.std() * (1 / len(ours) + 1 / len(theirs)) ** 0.5
        errors[name] = abs(ours.mean() - theirs.mean()) / spread

    for name, error in errors.items():
        print(f"{name:20}{error:6.1f} standard errors off")
    has_passed = max(errors.values()) < MOST_STANDARD_ERRORS
    print("PASS" if has_passed else "FAIL")
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
