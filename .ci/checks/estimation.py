"""norm, fisher and fit against references, mpmath and NumPy; efficiency's page in Chromium."""

import json
import os
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

import mpmath as mp
import numpy as np

SHARED = Path(os.environ["SHARED"])
IS_SAMPLE = sys.argv[1] == "sample"
FISHER_FIELDS = ("log_z_theta", "lambda_min", "lambda_max", "poincare", "gamma_norm")


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, check=True, text=True).stdout


def orthant(*arguments: object) -> Any:
    return json.loads(output(os.environ["ORTHANT"], *arguments, "--json"))


def references(name: str) -> list[Any]:
    lines = (SHARED / "reference" / name).read_text().splitlines()
    assert lines, name
    return [json.loads(line) for line in lines]


def assert_encloses(enclosure: dict[str, str], value: str, digits: int, width: str) -> None:
    """The value is right to `digits` digits, and the relative width is at most `width`."""
    lo, hi, exact = Fraction(enclosure["lo"]), Fraction(enclosure["hi"]), Fraction(value)
    error = abs(exact) / 10**digits
    assert lo - error <= exact <= hi + error, (enclosure, value)
    assert hi - lo <= abs(exact) * Fraction(width), enclosure


def check_norm(scratch: Path) -> None:
    for row in references("norm-constant.jsonl"):
        size = ("--vars", row["vars"], "--degree", row["degree"])
        report = orthant("norm", *size, "--certificate", scratch / "norm")
        assert_encloses(report["sharp"], row["sharp"], digits=29, width="1e-25")
    output(os.environ["ORTHANT"], "verify", scratch / "norm")


def check_fisher() -> None:
    for row in references("fisher.jsonl"):
        size = ("--vars", row["vars"], "--degree", row["degree"])
        report = orthant("fisher", *size, "--theta", row["theta"])
        for field in FISHER_FIELDS:
            assert_encloses(report[field], row[field], digits=12, width="1e-8")


def by_definition(theta: list[int]) -> dict[str, Any]:
    """The quantities of `fisher` for one variable, by the trapezoid rule at 150 digits."""
    mp.mp.dps, d = 150, len(theta)
    powers, log_p = range(1, d + 1), [-1, *theta[::-1], 0]
    z, mean, second = mp.mpf(0), mp.zeros(d, 1), [mp.zeros(d, d) for _ in range(3)]
    nodes = [(x, *mp.polyval(log_p, x, derivative=True)) for x in mp.arange(-9, 9, 2**-9)]
    top = max(height for _, height, _ in nodes)
    for x, height, slope in (node for node in nodes if node[1] > top - 250):
        weight = mp.exp(height) * 2**-9
        t = mp.matrix([x**k for k in powers])
        j = mp.matrix([k * x ** (k - 1) for k in powers])
        u = j * slope + mp.matrix([k * (k - 1) * x ** max(k - 2, 0) for k in powers])
        z, mean = z + weight, mean + weight * t
        second = [total + weight * v * v.T for total, v in zip(second, (t, j, u), strict=True)]
    fisher, inverse = second[0] / z - mean * mean.T / z**2, (second[1] / z) ** -1
    gamma = inverse * (second[2] / z) * inverse
    root, spectrum = mp.cholesky((inverse + inverse.T) / 2), mp.eigsy(fisher)[0]
    return {
        "log_z_theta": mp.log(z),
        "lambda_min": min(spectrum),
        "lambda_max": max(spectrum),
        "poincare": max(mp.eigsy(root.T * fisher * root)[0]),
        "gamma_norm": max(mp.eigsy(gamma)[0]),
        "score_trace": sum(gamma[k, k] for k in range(d)),
        "mle_trace": sum(1 / value for value in spectrum),
    }


def check_ill_conditioned_fisher() -> None:
    random = np.random.default_rng(2)
    for degree in [3, 5, 7] * (1 if IS_SAMPLE else 8):
        theta = random.integers(-5, 6, degree).tolist()
        text = " + ".join(f"({entry})*x1^{k}" for k, entry in enumerate(theta, 1))
        report = orthant("fisher", "--vars", 1, "--degree", degree, "--theta", text)
        for field, value in by_definition(theta).items():
            assert_encloses(report[field], mp.nstr(value, 40), digits=30, width="1e-8")


def check_fit(scratch: Path) -> None:
    random, path = np.random.default_rng(1), scratch / "data.npy"
    for n, degree in [(1, 7), (2, 1), (3, 7), (10, 3), (6, 5)]:
        data = random.normal(0.2, 0.6, (10_000 if IS_SAMPLE else 500_000, n)).astype(np.float32)
        np.save(path, data.astype(np.float64))
        peer = json.loads(output(sys.executable, SHARED / "peers.py", "fit", path, degree))
        theta = orthant("fit", path, "--degree", degree, "--no-errors")["theta"]
        assert theta.keys() == peer["result"].keys()
        for name, value in peer["result"].items():
            assert abs(theta[name] - value) <= 1e-7 * (1 + abs(value)), (n, degree, name)
        np.save(path, np.asfortranarray(data))
        np.savetxt(scratch / "data.txt", data)
        for copy in (path, scratch / "data.txt"):
            assert orthant("fit", copy, "--degree", degree, "--no-errors")["theta"] == theta


def check_page(scratch: Path) -> None:
    page = scratch / "efficiency.html"
    orthant("efficiency", "--vars", 1, "--degree", 3, "--sizes", "100,1000", "--html", page)
    flags = ["--headless", "--no-sandbox", "--log-level=3", f"--user-data-dir={scratch}/profile"]
    shown = output("chromium", *flags, "--dump-dom", page.as_uri())
    # Each of two plots has two sizes and a legend entry for each estimator.
    assert shown.count("<circle") == 12 and shown.count("<tr>") == 4


with tempfile.TemporaryDirectory() as directory:
    check_norm(Path(directory))
    check_fisher()
    check_ill_conditioned_fisher()
    check_fit(Path(directory))
    check_page(Path(directory))
