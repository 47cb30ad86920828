"""`check` against the reference verdicts and counts, and on the odd DIMACS files."""

import csv
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SHARED = Path(os.environ["SHARED"])
MAY_BE_UNKNOWN = {"hole/hole10.cnf"}
SLOW_FAMILIES = {"industrial", "uuf200-860", "uuf250-1065"}

MODELS = {
    "percent-trailer": 6,
    "trailer-percent-removed": 6,
    "empty-clause": 0,
    "clause-over-lines": 6,
    "windows-tabs": 6,
    "long-clause-line": 7,
    "unused-variables": 28,
    "repeated-literal": 4,
    "tautology": 7,
    "wide-clause": 63,
    "no-clauses": 16,
}
MESSAGES = {
    "inputs/trailer-percent-removed.cnf": (0, ["note", "lone 0"]),
    "inputs/header-too-many-clauses.cnf": (2, ["declares", "--ignore-header"]),
    "inputs/variable-above-header.cnf": (2, ["line", "variable", "declares"]),
    "inputs/not-dimacs.cnf": (2, ["line"]),
    "benchmarks/dubois/dubois100.cnf": (2, ["does not end with 0", "--ignore-header"]),
    "benchmarks/mcc/mc2022_track3_013.cnf": (0, ["note", "projection"]),
}


def check(*arguments: object) -> tuple[list[Any], subprocess.CompletedProcess[str]]:
    command = [os.environ["ORTHANT"], "check", "--json", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.splitlines()], done


def odd_files() -> Iterator[str]:
    cases = [(name, count, list[str]()) for name, count in MODELS.items()]
    for name, count, options in [*cases, ("header-too-many-clauses", 6, ["--ignore-header"])]:
        [result], done = check(SHARED / "inputs" / f"{name}.cnf", *options)
        if (done.returncode, result.get("models")) != (0, str(count)):
            yield f"{name}: expected {count} models, got {result}"
    for name, (code, words) in MESSAGES.items():
        _, done = check(SHARED / name)
        if done.returncode != code or not all(word in done.stderr for word in words):
            yield f"{name}: exit {done.returncode}, {done.stderr}"


def faults(row: dict[str, str], result: Any) -> Iterator[str]:
    if "error" in result:
        yield result["error"]
        return
    is_excused = row["file"] in MAY_BE_UNKNOWN
    for field in ("solver", "partition"):
        if result[field] not in (row["verdict"], "unknown" if is_excused else None):
            yield f"{field} is {result[field]}"
    if result["models"] is not None and row["models"] not in ("-", result["models"]):
        yield f"{result['models']} models instead of {row['models']}"
    if row["file"].startswith(("uf", "uuf")) and not result["independent"]:
        yield "not independent of the solver"
    for claim in result["claims"]:
        allowed = {"holds", "not-applicable"}
        if claim["id"] == "A.7" and row["file"].startswith("aim") and row["models"] == "1":
            allowed = {"holds"}
        elif is_excused:
            allowed.add("undecided")
        if claim["verdict"] not in allowed:
            yield f"{claim['id']} is {claim['verdict']}"


def benchmarks(is_sample: bool) -> Iterator[str]:
    families = defaultdict(list)
    with (SHARED / "reference/formulas.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["verdict"] != "malformed" and not (is_sample and row["file"] in MAY_BE_UNKNOWN):
                families[Path(row["file"]).parent.name].append(row)
    for family, rows in families.items():
        if is_sample and family != "uf20-91":
            with_one_model = [row for row in rows[1:] if family == "aim" and row["models"] == "1"]
            rows = [] if family in SLOW_FAMILIES else [rows[0], *with_one_model]
        if rows:
            results, _ = check(*(SHARED / "benchmarks" / row["file"] for row in rows))
            for row, result in zip(rows, results, strict=True):
                yield from (f"{row['file']}: {fault}" for fault in faults(row, result))


if __name__ == "__main__":
    sys.exit("\n".join([*odd_files(), *benchmarks(sys.argv[1] == "sample")]) or None)
