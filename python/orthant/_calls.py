"""`check`, `prove` and `verify`."""

import os
from collections.abc import Sequence
from typing import Unpack, overload

from orthant import _native
from orthant._options import (
    MEMORY,
    TIMEOUT,
    Formula,
    Limits,
    Number,
    Reduction,
    dimacs_of,
    limits_of,
    name_of,
    variation_of,
)
from orthant._results import Best, Check, Proof, Verification


def check(
    formula: Formula,
    *,
    tol: Number = "0.05",
    solver: str | Sequence[str] = (),
    certificate: bool = False,
    ignore_header: bool = False,
    timeout: float = TIMEOUT,
    memory: int = MEMORY,
    jobs: int | None = None,
    **reduction: Unpack[Reduction],
) -> Check:
    """Audits the paper's reduction, or a variant of it, on one formula.

    Args:
        formula: The path of a DIMACS file, or clauses such as `[[1, -2, 3], [-1, 2]]`.
        tol: The width to narrow log Z towards.
        solver: "varisat" for the embedded solver without hints, "none", a program, or a list of
            a program and its arguments. The default is the embedded solver with hints.
        certificate: Whether to put a certificate in the result's `certificates`.
        ignore_header: Whether to read a file whose header is wrong or missing.
        timeout, memory, jobs: See `Limits`.
        reduction: `alpha`, `beta`, `literal`, `well` and `base`. See `Reduction`.
    """
    printed, certificates = _native.check(
        dimacs_of(formula, ignore_header),
        variation_of(reduction),
        str(tol),
        [solver] if isinstance(solver, str) else list(solver),
        certificate,
        limits_of(timeout, memory, jobs),
    )
    result = Check._parse(printed)
    result.certificates = certificates
    return result


@overload
def prove(claim: str, *, certificate: bool = False, **limits: Unpack[Limits]) -> Proof: ...
@overload
def prove(
    claim: str, *, best: str, tol: Number = ..., certificate: bool = False, **limits: Unpack[Limits]
) -> Best: ...
def prove(
    claim: str,
    *,
    best: str | None = None,
    tol: Number = "1e-9",
    certificate: bool = False,
    **limits: Unpack[Limits],
) -> Proof | Best:
    """Proves an inequality for all values of its variables, or finds a counterexample.

    Args:
        claim: Such as "forall real x > -1: log(1 + x) <= x".
        best: A constant of the claim. The result then brackets the value at which the claim turns
            from true to false.
        tol: The width of that bracket, relative to its ends.
        certificate: Whether to put certificates in the result's `certificates`.
        limits: `timeout`, `memory` and `jobs`. See `Limits`.
    """
    result: Proof | Best
    if best is None:
        printed, certificates = _native.prove(claim, certificate, limits_of(**limits))
        result = Proof._parse(printed)
    else:
        printed, certificates = _native.best(
            claim, best, str(tol), certificate, limits_of(**limits)
        )
        result = Best._parse(printed)
    result.certificates = certificates
    return result


def verify(
    certificate: str | os.PathLike[str],
    *,
    formula: Formula | None = None,
    ignore_header: bool = False,
    **limits: Unpack[Limits],
) -> Verification:
    """Replays a certificate, with no search, and says what it establishes.

    Args:
        certificate: Its text, which starts with "{", or the path of its file.
        formula: If given, only a certificate about this formula is valid.
        ignore_header: Whether to read that formula even if its header is wrong or missing.
        limits: `timeout`, `memory` and `jobs`. See `Limits`.
    """
    source: str | bytes
    if isinstance(certificate, str) and certificate.lstrip().startswith("{"):
        source = certificate.encode()
        name = "certificate"
    else:
        source = os.fspath(certificate)
        name = name_of(source)
    about = None if formula is None else dimacs_of(formula, ignore_header)
    return Verification._parse(_native.verify(name, source, about, limits_of(**limits)))
