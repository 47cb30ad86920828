"""`check`, `prove` and `verify`."""

import gzip
import itertools
import pickle
import random
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import orthant

TINY = [[1, -2, 3], [-1, 2, 3]]


@pytest.mark.parametrize(
    "options",
    [{}, {"alpha": Fraction(1, 8), "beta": "100*m", "solver": "none"}, {"literal": "(x-1)^4"}],
)
def test_check_gives_what_the_command_prints(command: Callable[..., Any], options: Any) -> None:
    flags = [f"--{name}={value}" for name, value in options.items()]
    result = orthant.check("fixtures/tiny.cnf", **options)
    assert result.json == command("check", "fixtures/tiny.cnf", *flags)


def test_results_hold_exact_numbers() -> None:
    result = orthant.check(np.array(TINY), alpha=0.1)
    assert type(result.models) is int and result.models == 6
    assert result.alpha == Fraction(1, 10)
    assert result.log_z.lo == Fraction(result.json["log_z"]["lo"]) < result.log_z.hi
    assert float(result.log_z) in result.log_z and result.log_z.hi + 1 not in result.log_z
    assert (result.claims[0].id, result.claims[0].verdict) == ("roots", "holds")
    assert result.changes.split_clauses == 0  # type: ignore[attr-defined]
    assert "6 models" in repr(result)


def test_a_count_may_have_more_digits_than_int_reads() -> None:
    assert orthant.check([[15_000]]).models == 2**14_999


@pytest.mark.parametrize("seed", range(10))
def test_counts_match_enumeration(seed: int) -> None:
    source = random.Random(seed)
    literals = [*range(-5, 0), *range(1, 6)]
    clauses = [[5, -5]] + [source.choices(literals, k=source.randint(1, 5)) for _ in range(9)]
    assignments = itertools.product(*([variable, -variable] for variable in range(1, 6)))
    count = sum(all(set(clause) & set(true) for clause in clauses) for true in assignments)
    result = orthant.check(clauses)
    assert result.models == count
    assert result.partition == result.solver == ("sat" if count else "unsat")


def test_empty_clauses_and_formulas() -> None:
    assert orthant.check([[1], []]).partition == "unsat"
    assert orthant.check([]).models == 1


def test_files_are_read_as_the_command_reads_them(tmp_path: Path) -> None:
    path = tmp_path / "é.cnf.gz"
    path.write_bytes(gzip.compress(b"p cnf 2 5\r\n1 2 0\r\n"))
    with pytest.raises(orthant.InputError, match=r"é\.cnf\.gz.*declares 5 clauses"):
        orthant.check(path)
    result = orthant.check(path, ignore_header=True)
    assert result.models == 3 and "header" in result.notes[0]


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: orthant.check("missing.cnf"), FileNotFoundError, "missing.cnf"),
        (lambda: orthant.verify("missing.json"), FileNotFoundError, "missing.json"),
        (lambda: orthant.check([[1], [2, 0]]), orthant.InputError, "index 1"),
        (lambda: orthant.check([[2**40]]), orthant.InputError, "more variables"),
        (lambda: orthant.check([[1.5]]), TypeError, "float"),  # type: ignore[list-item]
        (lambda: orthant.check(TINY, alpah=1), TypeError, "alpah"),  # type: ignore[call-arg]
        (lambda: orthant.check(TINY, alpha=-1), orthant.InputError, "positive"),
        (lambda: orthant.check(TINY, tol=0), orthant.InputError, "tol"),
        (lambda: orthant.check(TINY, well="x^2*(1-x^2)^2"), orthant.InputError, "stray roots"),
        (lambda: orthant.check(TINY, timeout=-1), orthant.InputError, "timeout"),
        (lambda: orthant.check([TINY]), TypeError, "one path"),  # type: ignore[list-item]
        (lambda: orthant.Target.from_energy("x^4"), orthant.InputError, "x1, x2"),
        (lambda: orthant.check(TINY, jobs=0), orthant.InputError, "jobs"),
        (lambda: orthant.check(TINY, solver="./missing"), orthant.InputError, "solver"),
        (lambda: orthant.check([[10**6]], memory=1000), orthant.UndecidedError, "memory"),
        (lambda: orthant.prove("forall real x: y > 0"), orthant.InputError, "y"),
        (lambda: orthant.prove("1 < 2", best="c"), orthant.InputError, "`c`"),
    ],
)
def test_errors_name_their_cause(call: Any, kind: type[Exception], message: str) -> None:
    with pytest.raises(kind, match=message) as caught:
        call()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("claim", ["forall real x: exp(x) >= 1 + x", "forall real x: x^2 >= x"])
def test_prove_gives_what_the_command_prints(command: Callable[..., Any], claim: str) -> None:
    assert orthant.prove(claim).json == command("prove", claim)


def test_only_a_proved_claim_is_true() -> None:
    claim = "forall real x: exp(x) >= 1 + x"
    assert orthant.prove(claim) and orthant.prove(claim).witness is None
    assert not orthant.prove("forall real x: exp(x) > 1 + x")
    stopped = orthant.prove(claim, timeout=0)
    assert stopped.verdict == "undecided" and not stopped


def test_a_witness_is_exact_whatever_its_variables_are_called() -> None:
    witness: Any = orthant.prove("forall real lo, hi: lo^2 + hi^2 >= lo").witness
    assert witness["lo"] ** 2 + witness["hi"] ** 2 < witness["lo"]


def test_best_brackets_a_constant() -> None:
    found = orthant.prove("forall real x: x^2 + c >= x", best="c", tol=1e-3, certificate=True)
    assert found.best and Fraction(1, 4) in found.best and found.best.width < 1e-3
    assert [orthant.verify(text).valid for text in found.certificates] == [True, True]


def test_a_certificate_is_valid_only_for_its_own_formula(tmp_path: Path) -> None:
    assert orthant.check(TINY).certificates == []
    [text] = orthant.check(TINY, certificate=True).certificates
    path = tmp_path / "tiny.json"
    path.write_text(text)
    assert orthant.verify(text) and orthant.verify(path, formula="fixtures/tiny.cnf")
    other = orthant.verify(text, formula=[[1, 2, 3]])
    assert not other and "another formula" in str(other.reason)
    assert orthant.verify(text.replace("[-1,2,3]", "[-1,2]")).valid is False
    assert orthant.verify(text[:-9]).valid is False


def test_results_pickle() -> None:
    proof = orthant.prove("forall real x: x^2 >= x", certificate=True)
    for result in [orthant.check(TINY), proof, orthant.verify(proof.certificates[0])]:
        copy = pickle.loads(pickle.dumps(result))
        assert vars(copy) == vars(result) and repr(copy) == repr(result)
