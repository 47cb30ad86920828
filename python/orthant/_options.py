"""The arguments that several calls share, and the forms in which the compiled module takes them."""

import operator
import os
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, SupportsIndex, TypedDict

from orthant.errors import InputError

Number = int | float | Fraction | str
"""An exact number. A float stands for the decimal that it prints as, so 0.1 is one tenth."""

Formula = str | os.PathLike[str] | Iterable[Iterable[SupportsIndex]]
"""The path of a DIMACS file, or clauses of non-zero integers."""

# The command's defaults.
TIMEOUT = 60.0
MEMORY = 8 << 30


class Limits(TypedDict, total=False):
    """The keywords that limit one call.

    timeout: seconds, 60 by default.
    memory: bytes, 8 GiB by default.
    jobs: threads, one for each core by default.
    """

    timeout: float
    memory: int
    jobs: int | None


class Reduction(TypedDict, total=False):
    """The keywords that vary the paper's reduction.

    alpha, beta: the weights, as numbers or as expressions in n and m.
    literal, well, base: the three polynomials in x.
    """

    alpha: Number | None
    beta: Number | None
    literal: str | None
    well: str | None
    base: str | None


class Dimacs(NamedTuple):
    name: str
    source: str | bytes  # A path, or a file's contents.
    ignore_header: bool = False


class Variation(NamedTuple):
    alpha: str | None = None
    beta: str | None = None
    literal: str | None = None
    well: str | None = None
    base: str | None = None


class Choices(NamedTuple):
    degree: str
    method: str | None
    ridge: str | None
    spread: str | None
    errors: bool
    seed: int


def text_of(value: object) -> str | None:
    return None if value is None else str(value)


def natural(name: str, value: SupportsIndex) -> int:
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"{name} must be an int, not {value!r}")
    if not 0 <= operator.index(value) < 2**64:
        raise InputError(f"{name} must be between 0 and 2**64 - 1, not {value}")
    return operator.index(value)


def limits_of(
    timeout: float = TIMEOUT, memory: int = MEMORY, jobs: int | None = None
) -> tuple[float, int, int]:
    if not timeout >= 0:
        raise InputError(f"timeout must be at least 0 seconds, not {timeout}")
    # As in joblib, -1 also means all cores.
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"jobs must be positive, or None or -1 for all cores, not {jobs}")
    return timeout, natural("memory", memory), max(jobs or 0, 0)


def variation_of(reduction: Reduction) -> Variation:
    if unknown := reduction.keys() - Variation._fields:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    return Variation(**{name: text_of(value) for name, value in reduction.items()})


def dimacs_of(formula: Formula, ignore_header: bool) -> Dimacs:
    if isinstance(formula, str | os.PathLike):
        path = os.fspath(formula)
        return Dimacs(name_of(path), path, ignore_header)
    try:
        clauses = [[operator.index(literal) for literal in clause] for clause in formula]
    except TypeError as error:
        expected = "a formula is one path, or clauses of integers such as [[1, -2], [2, 3]]"
        raise TypeError(f"{expected}: {error}") from None
    for index, clause in enumerate(clauses):
        if 0 in clause:
            raise InputError(f"the clause at index {index} has a 0; variables are numbered from 1")
    variables = max((abs(literal) for clause in clauses for literal in clause), default=0)
    lines = [f"p cnf {variables} {len(clauses)}"]
    lines += [" ".join(map(str, [*clause, 0])) for clause in clauses]
    return Dimacs("clauses", "\n".join([*lines, ""]).encode())


def name_of(path: str) -> str:
    """A path as valid Unicode."""
    return os.fsencode(path).decode(errors="backslashreplace")
