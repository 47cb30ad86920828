"""Seeded claims over every function agree with mpmath, in their values and in their domains.

Each claim compares f(u) with a number just above or below its value. Half of them do so at a
point, and half on a short interval around it.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath as mp

COUNTS = {"sample": 300, "all": 10_000}
LEAST_DECIDED = 0.9
GRID = 20
mp.mp.dps = 50


def xlogy(x: Any, y: Any) -> Any:
    if y < 0 or (y == 0 and x != 0):
        raise ValueError
    return x * mp.log(y) if x else mp.mpf(0)


def divergence(p: Any, q: Any) -> Any:
    return xlogy(p, p) - xlogy(p, q) + xlogy(1 - p, 1 - p) - xlogy(1 - p, 1 - q)


def logarithm(x: Any, base: Any) -> Any:
    if x <= 0 or base <= 0:
        raise ValueError
    return mp.log(x) / mp.log(base)


def geometric_series(x: Any) -> Any:
    if abs(x) >= 1:
        raise ValueError
    return 1 / (1 - x)


FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "ln(U)": lambda u: logarithm(u, mp.e),
    "log2(U)": lambda u: logarithm(u, 2),
    "log10(U)": lambda u: logarithm(u, 10),
    "log(3, U)": lambda u: logarithm(3, u),
    "sin(U)": mp.sin,
    "cos(U)": mp.cos,
    "tan(U)": mp.tan,
    "asin(U)": mp.asin,
    "acos(U)": mp.acos,
    "atan(U)": mp.atan,
    "sinh(U)": mp.sinh,
    "cosh(U)": mp.cosh,
    "tanh(U)": mp.tanh,
    "sigmoid(U)": mp.sigmoid,
    "erf(U)": mp.erf,
    "erfc(U)": mp.erfc,
    "Phi(U)": mp.ncdf,
    "gamma(U)": mp.gamma,
    "xlogx(U)": lambda u: xlogy(u, u),
    "xlogy(2, U)": lambda u: xlogy(2, u),
    "entropy(U)": lambda u: -xlogy(u, u) - xlogy(1 - u, 1 - u),
    "kl(U, 1/4)": lambda u: divergence(u, mp.mpf(1) / 4),
    "kl(1, U)": lambda u: divergence(1, u),
    "prod(k, 0, 3, k + U)": lambda u: mp.rf(u, 4),
    "sum(k, 0, inf, (U)^k)": geometric_series,
}


@dataclass
class Trial:
    form: str
    claim: str
    is_true: bool


def value(form: str, u: Fraction) -> Any:
    """The real value, or None where there is none."""
    try:
        result = FUNCTIONS[form](mp.mpf(u.numerator) / u.denominator)
    except (ValueError, ZeroDivisionError):
        return None
    return result if isinstance(result, mp.mpf) and mp.isfinite(result) else None


def trial(dice: random.Random) -> Trial:
    form = dice.choice(list(FUNCTIONS))
    # Small denominators hit the ends of domains and the poles.
    denominator = dice.choice([1, 2, 4, 10, 100])
    low = Fraction(dice.randint(-2 * denominator, 3 * denominator), denominator)
    if dice.random() < 0.5:
        low = Fraction(dice.randint(0, denominator), denominator)
    width = dice.choice([Fraction(0), Fraction(1, 100)])
    # The grid has every pole and every end of a domain, except the poles of tan.
    values = [value(form, low + width * step / GRID) for step in range(GRID + 1)]
    if form == "tan(U)" and mp.cos(float(low)) * mp.cos(float(low + width)) < 0:
        values.append(None)
    relation, sign = dice.choice([("<", 1), (">", -1)])
    is_defined = all(own is not None for own in values)
    extreme = sign * max(sign * own for own in values) if is_defined else mp.mpf(0)
    margin = (abs(extreme) + 1) * mp.mpf(10) ** -dice.randint(2, 3 if width else 9)
    is_outside = dice.random() < 0.5
    bound = mp.nstr(extreme + sign * (margin if is_outside else -margin), 15)
    if width:
        claim = f"forall x in [{low}, {low + width}]: {form.replace('U', 'x')} {relation} {bound}"
    else:
        claim = f"{form.replace('U', str(low))} {relation} {bound}"
    return Trial(form, claim, is_defined and is_outside)


def main() -> None:
    dice = random.Random(1)
    trials = [trial(dice) for _ in range(COUNTS[sys.argv[1]])]
    command = [os.environ["ORTHANT"], "prove", "--json", "--timeout", "2", "--file", "-"]
    text = "\n".join(own.claim for own in trials)
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode != 2, done.stderr
    verdicts = {r["id"]: r.get("verdict") for r in map(json.loads, done.stdout.splitlines())}
    undecided: Counter[str] = Counter()
    for line, own in enumerate(trials, 1):
        verdict = verdicts.get(f"line-{line}")
        if verdict in ("proved", "refuted"):
            assert (verdict == "proved") == own.is_true, f"{verdict}: {own.claim}"
        else:
            undecided[own.form] += 1
    decided = len(trials) - undecided.total()
    print(f"{decided} of {len(trials)} claims decided, all as mpmath has them")
    print("undecided:", dict(undecided))
    assert decided >= LEAST_DECIDED * len(trials)


main()
