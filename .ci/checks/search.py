"""The own search on the benchmarks: counts, independence, the three routes, and certificates."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

SHARED = Path(os.environ["SHARED"])
IS_SAMPLE = sys.argv[1] == "sample"
STRUCTURED = (
    *("aim/", "dubois/", "pret/", "par8/", "flat", "ais/", "blocksworld/", "ssa/", "logistics/"),
    *(f"hole/hole{holes}." for holes in range(6, 10)),
)

with (SHARED / "reference/formulas.tsv").open() as table:
    ROWS = [row for row in csv.DictReader(table, delimiter="\t") if row["verdict"] != "malformed"]


def rows(*prefixes: str, sample: int | None = None) -> list[dict[str, str]]:
    found = [row for row in ROWS if row["file"].startswith(prefixes)]
    assert found, prefixes
    return found[:sample] if IS_SAMPLE else found


def path(row: dict[str, str]) -> Path:
    return SHARED / "benchmarks" / row["file"]


def orthant(*arguments: object) -> list[Any]:
    command = [os.environ["ORTHANT"], *map(str, arguments), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def width(enclosure: dict[str, str]) -> Fraction:
    return Fraction(enclosure["hi"]) - Fraction(enclosure["lo"])


def check_structured_formulas() -> None:
    chosen = rows(*STRUCTURED)
    verdicts = orthant("check", *map(path, chosen), "--solver", "none", "--tol", "inf")
    counts = orthant("logz", *map(path, chosen), "--method", "orthants", "--tol", "inf")
    for row, verdict, count in zip(chosen, verdicts, counts, strict=True):
        assert (verdict["partition"], count["models"]) == (row["verdict"], row["models"]), row


def check_random_formulas() -> None:
    for family in ("uf20-", "uf50", "uf100", "uf150", "uf200", "uf250", "uuf50", "uuf100"):
        chosen = rows(family, sample=10)
        for row, found in zip(chosen, orthant("logz", *map(path, chosen)), strict=True):
            assert row["models"] in ("-", found["models"]), (row, found)
            assert width(found["log_z"]) <= Fraction("0.05"), found


def check_more_digits() -> None:
    counted = [row for row in rows("uf200", "uf250") if row["models"] != "-"]
    few = [row for row in counted if int(row["models"]) <= 10 ** (5 if IS_SAMPLE else 6)]
    for found in orthant("logz", *map(path, few), "--tol", "1e-5"):
        assert width(found["log_z"]) <= Fraction("1e-5"), found


def check_routes() -> None:
    unique = [row for row in rows("aim/aim-50", "aim/aim-100") if row["models"] == "1"]
    runs = [(row, via) for row in unique for via in ("logz", "mean", "sample")]
    runs += [(row, via) for row in rows("uf100", sample=3) for via in ("logz", "sample")]
    runs += [(row, via) for row in rows("uuf50", sample=2) for via in ("logz", "sample")]
    for row, via in runs:
        [found] = orthant("solve", path(row), "--via", via)
        assert found["verdict"] == found["solver"] == row["verdict"], found


def check_certificates() -> None:
    chosen = rows("uf20-", sample=20) + rows("uf100", sample=3) + rows("uuf100", sample=3)
    chosen += rows("aim/", sample=12) + rows("flat50", "ais/ais6", "logistics", "hole/hole7")
    large = rows("uf250")[:3] + rows("uuf250")[: 1 if IS_SAMPLE else 3]
    with tempfile.TemporaryDirectory() as directory:
        orthant("check", *map(path, chosen), "--certificate", directory)
        solver = "none" if IS_SAMPLE else "varisat"
        orthant("check", *map(path, large), "--solver", solver, "--certificate", directory)
        assert [found["valid"] for found in orthant("verify", directory)] == [True] * len(
            chosen + large
        )


check_structured_formulas()
check_random_formulas()
check_more_digits()
check_routes()
check_certificates()
