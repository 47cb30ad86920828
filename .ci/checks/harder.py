"""The default `check` and exact counts on harder public formulas, with their certificates."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HARDER = Path(os.environ["SHARED"]) / "harder"
# The sample takes the smallest files of each folder.
SAMPLE = {"verdicts": 6, "counts": 4}


def answers(folder: str) -> dict[Path, str]:
    with (HARDER / folder / "answers.tsv").open() as table:
        rows = list(csv.reader(table, delimiter="\t"))[1:]
    found = {HARDER / folder / name: answer for name, answer in rows}
    files = sorted(found, key=lambda file: file.stat().st_size)
    return {
        file: found[file] for file in files[: SAMPLE[folder] if sys.argv[1] == "sample" else None]
    }


def orthant(*arguments: object) -> list[Any]:
    command = [os.environ["ORTHANT"], *map(str, arguments), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def certified(command: str, files: list[Path], *options: str) -> list[Any]:
    """The results, which must be the same with certificates. Those must verify."""
    results = orthant(command, *files, *options)
    with tempfile.TemporaryDirectory() as directory:
        again = orthant(command, *files, *options, "--certificate", directory)
        assert [found["log_z"] for found in again] == [found["log_z"] for found in results]
        assert [found["valid"] for found in orthant("verify", directory)] == [True] * len(files)
    return results


def check_verdicts() -> None:
    expected = answers("verdicts")
    for verdict, found in zip(expected.values(), certified("check", [*expected]), strict=True):
        assert found["partition"] == found["solver"] == verdict, found["file"]
        assert found["solver_checked"] and found["independent"], found["file"]


def check_counts() -> None:
    expected = answers("counts")
    results = certified("logz", [*expected], "--tol", "1")
    assert [found["models"] for found in results] == [*expected.values()]


check_verdicts()
check_counts()
