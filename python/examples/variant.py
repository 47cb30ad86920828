"""Cross-checks a variant of the reduction on a batch of random formulas.

The variant's literal factor is (x - 1)^4 in place of (x - 1)^2. On each formula, the verdict from
the variant's partition function must be the SAT solver's.
"""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import orthant

VARIABLES = 12
CLAUSES = 58  # About half of such formulas are satisfiable.
FORMULAS = 20


def random_formula(seed: int) -> list[list[int]]:
    source = random.Random(seed)
    triples = [source.sample(range(1, VARIABLES + 1), 3) for _ in range(CLAUSES)]
    return [[source.choice([-1, 1]) * variable for variable in triple] for triple in triples]


def check(seed: int) -> orthant.Check:
    return orthant.check(random_formula(seed), literal="(x-1)^4", solver="varisat", jobs=1)


if __name__ == "__main__":
    # Calls release the GIL, so threads use all the cores.
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(check, range(FORMULAS)))

    print(results[0], end="\n\n")
    for (by_z, by_solver), count in Counter((r.partition, r.solver) for r in results).items():
        print(f"Z says {by_z} and the solver says {by_solver}: {count} formulas")
    assert all(r.partition == r.solver != "unknown" and r.independent for r in results)
