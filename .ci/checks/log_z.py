"""logz against every reference value, the promised widths, and sample against mean."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from decimal import Decimal, getcontext
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

SHARED = Path(os.environ["SHARED"])
IS_SAMPLE = sys.argv[1] == "sample"
WIDE_WELLS = [("2", "1/2"), ("2", "20"), ("1/10", "3")]


def output(*arguments: object, text: str | None = None) -> str:
    command = [os.environ["ORTHANT"], *map(str, arguments)]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True, text=True).stdout


def orthant(*arguments: object, text: str | None = None) -> Any:
    return json.loads(output(*arguments, "--json", text=text))


def references(name: str) -> list[Any]:
    lines = (SHARED / "reference" / name).read_text().splitlines()
    assert len(lines) > 1, name
    if name.endswith(".tsv"):
        return list(csv.DictReader(lines, delimiter="\t"))
    return [json.loads(line) for line in lines]


def ends(enclosure: dict[str, str]) -> tuple[Fraction, Fraction]:
    return Fraction(enclosure["lo"]), Fraction(enclosure["hi"])


def assert_meets(enclosure: dict[str, str], lo: Fraction, hi: Fraction, width: str) -> None:
    ours = ends(enclosure)
    assert ours[0] <= hi and lo <= ours[1], (enclosure, float(lo), float(hi))
    assert ours[1] - ours[0] <= Fraction(width), enclosure


def check_small_formulas() -> None:
    for row in references("log-z-small.jsonl"):
        lines = [" ".join(map(str, [*clause, 0])) for clause in row["clauses"]]
        text = "\n".join([f"p cnf {row['n']} {len(lines)}", *lines, ""])
        options = ("--alpha", row["alpha"], "--beta", row["beta"], "--tol", "1e-8")
        value, error = Fraction(row["log_z"]), Fraction("1e-9")
        for method in ("auto", "cubature"):
            found = orthant("logz", "-", *options, "--method", method, text=text)
            assert_meets(found["log_z"], value - error, value + error, "1e-8")


def check_benchmarks() -> None:
    for row in references("log-z.tsv"):
        is_satisfiable = row["least_violated"] == "0"
        for width in ("0.05", "1e-5") if is_satisfiable else ("0.05",):
            found = orthant("logz", SHARED / "benchmarks" / row["file"], "--tol", width)
            assert (found["alpha"], found["beta"]) == (row["alpha"], row["beta"])
            assert found["models"] == (row["assignments"] if is_satisfiable else "0"), row
            assert_meets(
                found["log_z"], Fraction(row["log_z_lo"]), Fraction(row["log_z_hi"]), width
            )


def check_wells() -> None:
    """One variable and no clause give Z = 2I(β). An irrational β goes in with 50 digits."""

    getcontext().prec = 50
    for row in references("well-integral.jsonl"):
        beta = 160 * Decimal(8).ln() if row["beta"] == "160*log(8)" else row["beta"]
        found = orthant("logz", "-", "--beta", beta, "--tol", "1e-33", text="p cnf 1 0\n")
        for end in found["log_z"].values():
            assert abs(Decimal(end).exp() / 2 / Decimal(row["integral"]) - 1) < 1e-32, (row, found)


def check_reach() -> None:
    """A width of 1e-8 for the small and the narrow formulas."""
    for seed in range(1, 2 if IS_SAMPLE else 6):
        dense = output("generate", "random", "--vars", 4, "--clauses", 12, "--seed", seed)
        chain = output("generate", "chain", "--vars", 60, "--seed", seed)
        for text in (dense, chain):
            for options in [(), *(("--alpha", a, "--beta", b) for a, b in WIDE_WELLS)]:
                lo, hi = ends(orthant("logz", "-", "--tol", "1e-8", *options, text=text)["log_z"])
                assert hi - lo <= Fraction("1e-8")


def check_draws(scratch: Path) -> None:
    count, path = 20_000 if IS_SAMPLE else 1_000_000, scratch / "draws.npy"
    for name in ("uf100-430/uf100-01.cnf", "uuf50-218/uuf50-01.cnf"):
        formula = SHARED / "benchmarks" / name
        report = orthant("sample", formula, "--count", count, "--output", path)
        assert Fraction(report["total_variation"]) < Fraction("1e-8"), report
        draws = np.load(path)
        assert draws.shape == (count, report["n"])
        lo, hi = np.array([ends(e) for e in orthant("mean", formula)["mean"]], dtype=float).T
        # An orthant too rare to be drawn moves the mean, but not the spread of the draws.
        error = 5 * draws.std(axis=0) / count**0.5 + 20 / count
        assert np.all((lo - error <= draws.mean(axis=0)) & (draws.mean(axis=0) <= hi + error)), name


def check_example() -> None:
    """The manual's sampler passes where the wells are shallow, and is caught where they are deep."""
    for beta, code in (("1", 0), ("50", 1)):
        command = [sys.executable, "examples/test_sampler.py", "--beta", beta]
        path = f"{Path(os.environ['ORTHANT']).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path}
        done = subprocess.run(command, check=False, env=environment, capture_output=True, text=True)
        assert done.returncode == code and ("PASS", "FAIL")[code] in done.stdout, done


if __name__ == "__main__":
    check_small_formulas()
    check_benchmarks()
    check_wells()
    check_reach()
    with tempfile.TemporaryDirectory() as folder:
        check_draws(Path(folder))
    check_example()
