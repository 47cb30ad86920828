"""Coq accepts the scripts of claims and rejects falsified ones.

A sample has the fixtures, which use every rule, and some of the ledger, of the public suites and of
the derivations that start with a random step. `all` has the whole of each.
"""

import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SAMPLE = sys.argv[1] == "sample"
STRIDE = 10 if SAMPLE else 1
# The time for a script that must pass, and for one of the public suites, of which some take many minutes.
SECONDS = 600
PUBLIC_SECONDS = 30
# The least share of the proved public claims that Coq confirms, and the longest median time.
SHARE = 0.8
MEDIAN_SECONDS = 5
# The module of each axiom that a theorem may rest on: classical real numbers, and machine arithmetic.
AXIOMS = (
    "Classical_Prop. ClassicalDedekindReals. FunctionalExtensionality. "
    "Uint63. Sint63. PrimInt63. PrimFloat. FloatAxioms."
)
# A script, a piece of its theorem, and what makes the theorem false. The proof changes alike.
FALSIFICATIONS = [
    ("box", "13 / 50", "6 / 25"),
    ("given", "x > 2", "x > 3"),
    ("nonzero", "x <> 0 ->", "True ->"),
    ("integral", "186706033203107", "186706033203106"),
    ("no_value", "x >= 0 ->", "x > 0 ->"),
]


def orthant(*arguments: str | Path) -> None:
    done = subprocess.run([os.environ["ORTHANT"], *arguments], capture_output=True, check=False)
    assert done.returncode in (0, 1, 3), done.stderr.decode()


def coqc(script: Path) -> tuple[bool, str, float]:
    """Whether Coq accepts the script, what it prints, and the seconds that it takes."""
    start = time.monotonic()
    seconds = PUBLIC_SECONDS if script.name.startswith("public") else SECONDS
    command = ["timeout", str(seconds), "coqc", "-q", "-noglob", script.name]
    done = subprocess.run(command, cwd=script.parent, capture_output=True, text=True, check=False)
    return done.returncode == 0, done.stdout + done.stderr, time.monotonic() - start


class Folder:
    """One folder for all scripts, so that the library is compiled once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.accepted: list[Path] = []
        self.shortfalls: list[str] = []

    def write(self, *arguments: str | Path) -> list[Path]:
        before = set(self.path.glob("*.v"))
        orthant(*arguments, "--coq", self.path)
        new = sorted(set(self.path.glob("*.v")) - before)
        return [script for script in new if not script.name.startswith("Orthant")]

    def check(self, title: str, scripts: list[Path], count: int, share: float = 1) -> float:
        """Coq must accept this share of `count` scripts. Returns the median time."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = dict(zip(scripts, pool.map(coqc, scripts), strict=True))
        for script, (is_accepted, message, _) in results.items():
            if not is_accepted:
                print(f"rejected: {script.name}\n{message[:500]}")
        accepted = [script for script in scripts if results[script][0]]
        median = statistics.median(results[script][2] for script in accepted)
        print(f"{title}: Coq accepts {len(accepted)} of {count}, at a median of {median:.1f} s")
        print(f"  the slowest takes {max(results[script][2] for script in accepted):.0f} s")
        if len(accepted) < share * count:
            self.shortfalls.append(title)
        self.accepted += accepted
        return median


def rules_of(certificates: Path) -> set[str]:
    claims = [json.loads(path.read_text())["content"]["claim"] for path in certificates.iterdir()]
    steps = [step for claim in claims for step in claim["steps"]]
    return {step if isinstance(step, str) else next(iter(step)) for step in steps}


def check_fixtures(folder: Folder, work: Path) -> None:
    stored = work / "stored"
    stored.mkdir()
    for path in Path("fixtures/certificates").glob("claim-*.json"):
        shutil.copy(path, stored)
    source = Path("crates/checker/src/certificate/claim.rs").read_text()
    steps = source.split("pub enum Step {")[1].split("\n}")[0]
    rules = {name.lower() for name in re.findall(r"^    ([A-Z]\w+)", steps, re.MULTILINE)}
    assert rules_of(stored) == rules, rules_of(stored) ^ rules

    scripts = folder.write("audit", "fixtures/coq")
    subprocess.run(["make", f"-j{os.cpu_count()}", "-sC", folder.path, "library"], check=True)
    texts = [path.read_text() for path in Path("fixtures/coq").glob("*.claims")]
    folder.check("fixtures", scripts, sum(text.count("\nclaim ") for text in texts))
    folder.check("every rule", folder.write("verify", stored), len(list(stored.iterdir())))

    examples = sorted(Path("crates/coq/tests").glob("*.v"))
    copies = [Path(shutil.copy(path, folder.path / f"examples_{path.name}")) for path in examples]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for is_accepted, message, _ in pool.map(coqc, copies):
            assert is_accepted, message


def check_ledger(folder: Folder, work: Path) -> None:
    scripts = folder.write("audit", "--certificate", work / "ledger")
    assert len(scripts) == len(list((work / "ledger").glob("*.claim.json")))
    folder.check("the ledger", scripts[::STRIDE], len(scripts[::STRIDE]))


def check_random_steps(folder: Folder, work: Path) -> None:
    derivations = work / "forward"
    derivations.mkdir()
    environment = os.environ | {"ORTHANT_FORWARD_CERTIFICATES": str(derivations)}
    command = ["cargo", "test", "--locked", "--lib", "write_derivations", "--", "--ignored"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    paths = sorted(derivations.iterdir())[::STRIDE]
    folder.check("random steps", folder.write("verify", *paths), len(paths))


def check_suites(folder: Folder, work: Path) -> None:
    with (Path(os.environ["SHARED"]) / "claims/suites.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["truth"] == "true"]
    lines = [f"claim public-{n}: {row['claim']}\n" for n, row in enumerate(rows[::STRIDE])]
    (work / "public.claims").write_text("".join(lines))
    options: list[str | Path] = ["--timeout", "10", "--certificate", work / "public"]
    scripts = folder.write("prove", "--file", work / "public.claims", *options)
    proved = {re.findall(r"public-\d+", path.name)[0] for path in (work / "public").iterdir()}
    assert folder.check("public suites", scripts, len(proved), SHARE) < MEDIAN_SECONDS


def check_assumptions(folder: Folder) -> None:
    hole = re.compile(r"\b(admit|Admitted|Axiom|Parameter|Hypothesis|Abort)\b")
    assert not [path for path in folder.path.glob("*.v") if hole.search(path.read_text())]
    names = [script.stem for script in folder.accepted]
    theorems = ", ".join(f"{name}.claim" for name in names)
    query = folder.path / "query.v"
    query.write_text(
        f"Require {' '.join(names)}.\nDefinition all := ({theorems}).\nPrint Assumptions all.\n"
    )
    is_accepted, printed, _ = coqc(query)
    assert is_accepted, printed
    axioms = re.findall(r"^\S+", printed.split("Axioms:")[1], re.MULTILINE)
    assert all(name.startswith(tuple(AXIOMS.split())) for name in axioms), axioms


def check_falsified(folder: Folder) -> None:
    falsified = folder.path / "falsified.v"
    for name, true, false in FALSIFICATIONS:
        text = (folder.path / f"{name}.v").read_text()
        assert true in text, f"{name} has no {true}"
        falsified.write_text(text.replace(true, false))
        is_accepted, message, _ = coqc(falsified)
        assert not is_accepted and "Error" in message and "Syntax" not in message, name
    make = subprocess.run(["make", "-sC", folder.path, "falsified.vo"], check=False, capture_output=True)
    assert make.returncode != 0
    print(f"Coq rejects {len(FALSIFICATIONS)} falsified scripts")


def check_option(folder: Folder) -> None:
    claim = "forall real x > -1: log(1 + x) <= x"
    options: list[str | Path] = ["--check-coq", "--json", "--coq", folder.path]
    done = subprocess.run([os.environ["ORTHANT"], "prove", claim, *options], capture_output=True, check=True)
    assert json.loads(done.stdout)["coq_verdict"] == "confirmed"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        folder = Folder(work / "coq")
        for check in (check_fixtures, check_ledger, check_random_steps, check_suites):
            check(folder, work)
        check_assumptions(folder)
        check_option(folder)
        check_falsified(folder)
        assert not folder.shortfalls, folder.shortfalls


main()
