"""Coq proves that the logarithm of its own Z lies in the enclosure that `orthant logz` prints.

It also refuses that enclosure once it is moved up or down by its own width.
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

PROOFS = Path("proofs/coq").resolve()

# `enclose_integrals` encloses each integral once, though both bounds use it.
PREAMBLE = """
From Interval Require Import Tactic.
From Orthant Require Import Enclosure.

Ltac enclose_integrals :=
  repeat match goal with |- context [RInt ?f ?a ?b] =>
    let bounds := fresh in
    integral_intro (RInt f a b) with (i_degree 9, i_relwidth 31) as bounds;
    revert bounds; generalize (RInt f a b); intros ? bounds
  end.

Ltac by_quadrature := one_variable; enclose_integrals; split; interval.

Ltac by_series n :=
  apply (log_Z_from_series n _ _ 4); [lra | lra |];
  cbv [series clause_moment cut_off well sum_over variables taylor_term INR Nat.mul Nat.add];
  enclose_integrals; split; interval.
"""


@dataclass
class Case:
    variables: int
    clauses: list[list[int]]
    alpha: str
    beta: str
    tactic: str


SAMPLE = [
    Case(1, [[1], [-1], [1]], "1", "1/2", "by_quadrature"),
    # Nine terms of the series of exp(-alpha H) are enough only for a small alpha.
    Case(3, [[3, 2, 1]], "1/200", "2", "by_series 3%nat"),
]
MORE = [
    Case(1, [[-1]], "4", "8", "by_quadrature"),
    Case(1, [[1], []], "1/3", "3", "by_quadrature"),
    Case(2, [[2, 1]], "1/100", "1", "by_series 2%nat"),
]


def printed_enclosure(case: Case) -> tuple[Fraction, Fraction]:
    dimacs = f"p cnf {case.variables} {len(case.clauses)}\n"
    dimacs += "".join(" ".join(map(str, [*clause, 0])) + "\n" for clause in case.clauses)
    command = [os.environ["ORTHANT"], "logz", "-", "--json", "--tol", "1e-6"]
    command += ["--alpha", case.alpha, "--beta", case.beta]
    printed = subprocess.run(command, input=dimacs, stdout=subprocess.PIPE, text=True, check=True)
    log_z = json.loads(printed.stdout)["log_z"]
    return Fraction(log_z["lo"]), Fraction(log_z["hi"])


def claim(case: Case, lo: Fraction, hi: Fraction) -> str:
    def literal(number: int) -> str:
        return f"{'Pos' if number > 0 else 'Neg'} {abs(number) - 1}"

    formula = "; ".join("[" + "; ".join(map(literal, clause)) + "]" for clause in case.clauses)
    return f"{lo} <= ln (Z_C {case.variables} [{formula}] ({case.alpha}) ({case.beta})) <= {hi}"


def coq(statement: str, tactic: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "Script.v")
        script.write_text(f"{PREAMBLE}\nGoal {statement}.\nProof. {tactic}. Qed.\n")
        command = ["coqc", "-w", "none", "-Q", str(PROOFS), "Orthant", str(script)]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def confirm(case: Case) -> None:
    lo, hi = printed_enclosure(case)
    statement = claim(case, lo, hi)
    result = coq(statement, case.tactic)
    if result.returncode != 0:
        sys.exit(f"Coq does not confirm {statement}\n{result.stderr}")
    print(f"Coq confirms {statement}")


def falsify(case: Case) -> None:
    lo, hi = printed_enclosure(case)
    width = hi - lo
    for shift in (width, -width):
        falsified = claim(case, lo + shift, hi + shift)
        result = coq(falsified, case.tactic)
        if "Numerical evaluation failed" not in result.stderr:
            sys.exit(f"Coq should refuse {falsified} on numerical grounds\n{result.stderr}")
    print("Coq refuses the enclosures just above and just below the true one")


def main() -> None:
    subprocess.run(["make", "-C", str(PROOFS)], stdout=subprocess.DEVNULL, check=True)
    is_sample = sys.argv[1] == "sample"
    for case in SAMPLE if is_sample else SAMPLE + MORE:
        confirm(case)
    for case in SAMPLE[:1] if is_sample else SAMPLE:
        falsify(case)


if __name__ == "__main__":
    main()
