"""Coq accepts the proofs, they rest on the allowed axioms alone, and Coq's F_C is the program's.

`all` also has the binary check the copy of the proofs that is built into it.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

PROOFS = Path("proofs/coq").resolve()
ORTHANT = os.environ["ORTHANT"]

Clauses = list[list[int]]
Coefficients = dict[str, Fraction]


@dataclass
class Case:
    variables: int
    clauses: Clauses
    alpha: Fraction
    beta: Fraction


def run(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def coq(script: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "Script.v")
        path.write_text(script)
        return run("coqc", "-w", "-ambiguous-paths", "-Q", str(PROOFS), "Orthant", str(path))


def forbidden_assumptions(theorems: list[str], preamble: str = "") -> list[str]:
    """One tuple has the assumptions of all its parts, and Coq walks their shared lemmas once."""
    printed = coq(f"""
        Require Orthant.Statements Orthant.Expansion.
        {preamble}
        Definition everything := ({", ".join("@" + name for name in theorems)}).
        Print Assumptions everything.
    """)
    allowed = (PROOFS / "axioms.txt").read_text().splitlines()
    names = re.findall(r"^\S+", printed.removeprefix("Axioms:"), re.MULTILINE)
    return [name for name in names if name not in allowed]


def assumption_faults() -> Iterator[str]:
    statements = (PROOFS / "Statements.v").read_text()
    theorems = re.findall(r"^Theorem (\w+)", statements, re.MULTILINE)
    # A lemma with no proof goes in with the theorems, to show that the check would notice one.
    names = [f"Statements.{name}" for name in theorems] + ["Expansion.table_is_F", "planted"]
    found = forbidden_assumptions(names, "Lemma planted : False. Admitted.")
    if found != ["planted"]:
        yield f"the assumptions outside axioms.txt are {found}, and only the planted one should be"
    print(f"Checked the assumptions of {len(theorems)} theorems")

    for source in sorted(PROOFS.glob("*.v")):
        if word := re.search(
            r"\b(Admitted|admit|Axiom|Parameter|Conjecture)\b", source.read_text()
        ):
            yield f"{source.name} has `{word[0]}`"


def seeded_case(seed: int) -> Case:
    """With so few variables, repeated literals, tautologies and duplicate clauses are common."""
    rng = random.Random(seed)
    variables = rng.choice([1, 2, 3, 4, 6, 12])

    def clause() -> list[int]:
        width = rng.choice([0, 1, 1, 2, 2, 3, 3, 3, 3, 3])
        return [rng.choice([-1, 1]) * rng.randint(1, variables) for _ in range(width)]

    def constant() -> Fraction:
        return Fraction(rng.randint(1, 10**20), rng.randint(1, 1000))

    clauses = [clause() for _ in range(rng.randint(0, 3 * variables))]
    return Case(variables, clauses, constant(), constant())


def is_tautology(clause: list[int]) -> bool:
    return any(-literal in clause for literal in clause)


def three_cnf_form(clauses: Clauses) -> Clauses:
    """The formula that the manual says `poly` expands: literals merge, and tautologies are dropped."""
    return [sorted(set(clause)) for clause in clauses if not is_tautology(clause)]


def coq_formula(clauses: Clauses) -> str:
    def literal(number: int) -> str:
        return f"{'Pos' if number > 0 else 'Neg'} {abs(number) - 1}"

    return "[" + "; ".join("[" + "; ".join(map(literal, clause)) + "]" for clause in clauses) + "]"


def coq_coefficients(cases: list[Case]) -> Iterator[Coefficients]:
    """Runs `table`, which the theorem `table_is_F` proves to list the coefficients of F_C."""
    script = "From Orthant Require Import Definitions Expansion.\nSet Printing Depth 1000000.\n"
    for case in cases:
        script += f"Compute table {case.variables} {coq_formula(three_cnf_form(case.clauses))}.\n"
    tables = re.sub(r"%\w+|[\s()]", "", coq(script)).split("=")[1:]
    for case, table in zip(cases, tables, strict=True):
        coefficients = {}
        for exponents, in_h, in_g in re.findall(r"\[([\d;]+)\],(-?\d+),(-?\d+)", table):
            powers = enumerate(map(int, reversed(exponents.split(";"))), start=1)
            name = "*".join(f"x{i}" if k == 1 else f"x{i}^{k}" for i, k in powers if k > 0)
            coefficients[name or "1"] = case.alpha * int(in_h) + case.beta * int(in_g)
        yield {name: value for name, value in coefficients.items() if value != 0}


def program_coefficients(case: Case) -> Coefficients:
    dimacs = f"p cnf {case.variables} {len(case.clauses)}\n"
    dimacs += "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in case.clauses)
    constants = ["--alpha", str(case.alpha), "--beta", str(case.beta)]
    result = json.loads(run(ORTHANT, "poly", "-", "--json", *constants, text=dimacs))
    return {name: Fraction(value) for name, value in result["coefficients"].items()}


def coefficient_faults(count: int) -> Iterator[str]:
    cases = [seeded_case(seed) for seed in range(count)]
    clauses = [clause for case in cases for clause in case.clauses]
    assert [] in clauses and any(map(is_tautology, clauses))
    assert any(len(set(clause)) < len(clause) for clause in clauses)
    compared = 0
    for case, expected in zip(cases, coq_coefficients(cases), strict=True):
        compared += len(expected)
        if program_coefficients(case) != expected:
            yield f"Coq and `orthant poly` differ on {case}"
    print(f"Compared {compared} coefficients of {count} formulas")


def built_in_faults() -> Iterator[str]:
    entries = [
        json.loads(line) for line in run(ORTHANT, "audit", "--check-coq", "--json").splitlines()
    ]
    for entry in entries:
        if entry["formal_checked"] != (entry["formal"] is not None):
            yield f"`audit --check-coq` is wrong about {entry['id']}"


def main() -> None:
    is_sample = sys.argv[1] == "sample"
    run("make", "-C", str(PROOFS), f"-j{os.cpu_count()}")
    faults = [*assumption_faults(), *coefficient_faults(40 if is_sample else 400)]
    if not is_sample:
        faults += built_in_faults()
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
