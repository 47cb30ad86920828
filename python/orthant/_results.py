"""The command's JSON as objects, with exact numbers in place of its strings."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, Self

_EXACT_FIELDS = {"alpha", "beta", "theta_max", "log10_slack", "proved_at", "refuted_at"}
# Their keys are the user's variables or monomials, which may be spelt like any field.
_TABLES = {"theta", "std_error"}


def _exact(text: str) -> Fraction | float:
    """Reads `1/3`, `2.5e-7` or `-inf`. Unlike `int`, `Decimal` takes any number of digits."""
    if text.endswith("inf"):
        return float(text)
    numerator, _, denominator = text.partition("/")
    return Fraction(Decimal(numerator)) / Fraction(Decimal(denominator or 1))


@dataclass(frozen=True, repr=False)
class Enclosure:
    """An interval that contains a true value.

    `lo` and `hi` are fractions, or infinite floats. `x in enclosure` compares exactly, and
    `float(enclosure)` is the midpoint.
    """

    # The ends stay text until they are used, since the fraction of 1e1000000000 is enormous.
    _lo: str
    _hi: str

    @property
    def lo(self) -> Fraction | float:
        """At most the true value."""
        return _exact(self._lo)

    @property
    def hi(self) -> Fraction | float:
        """At least the true value."""
        return _exact(self._hi)

    @property
    def width(self) -> Fraction | float:
        """`hi - lo`."""
        return self.hi - self.lo

    def __contains__(self, value: Fraction | float) -> bool:
        return self.lo <= value <= self.hi

    def __float__(self) -> float:
        return float((self.lo + self.hi) / 2)

    def __repr__(self) -> str:
        return f"[{self._lo}, {self._hi}]"


class Result:
    """A result whose attributes are the fields of the command's JSON.

    `json` holds those fields unconverted, and the repr is the command's text.
    """

    def __init__(self, fields: dict[str, Any], text: str | None = None) -> None:
        vars(self).update({name: self._convert(name, value) for name, value in fields.items()})
        self.json = fields
        self._text = text

    @classmethod
    def _parse(cls, printed: tuple[str, str]) -> Self:
        fields, text = printed
        return cls(json.loads(fields), text.rstrip())

    def _convert(self, name: str, value: Any) -> Any:
        match value:
            case str() if name == "models":
                return int(_exact(value))
            case str() if name in _EXACT_FIELDS:
                return _exact(value)
            case list():
                return [self._convert(name, item) for item in value]
            case dict() if name in _TABLES:
                return dict(value)
            case dict() if name == "witness":
                is_fraction = re.compile(r"-?\d+(/\d+)?").fullmatch
                return {key: _exact(x) if is_fraction(x) else x for key, x in value.items()}
            case {"lo": lo, "hi": hi}:
                return Enclosure(lo, hi)
            case dict():
                return Claim(value) if name == "claims" else Result(value)
        return value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.json == other.json

    def __repr__(self) -> str:
        fields = (f"{name}={value!r}" for name, value in self.json.items())
        return self._text or f"{type(self).__name__}({', '.join(fields)})"


class Claim(Result):
    """The verdict on one of the paper's claims, for one formula."""

    id: str
    verdict: Literal["holds", "fails", "undecided", "not-applicable"]
    alpha: Fraction | None
    beta: Fraction | None
    hypotheses_met: bool
    log10_slack: Fraction | None
    covered_by: str | None = None
    detail: str | None = None


class Check(Result):
    """What `check` found. `partition` is the verdict from Z, and `solver` is the SAT solver's."""

    file: str
    n: int
    m: int
    alpha: Fraction
    beta: Fraction
    reduction: Result | None = None
    terms: int | None
    degree: int | None
    theta_max: Fraction | None
    solver: Literal["sat", "unsat", "unknown"]
    solver_name: str | None
    solver_checked: bool
    solver_guided: bool
    solver_note: str | None = None
    partition: Literal["sat", "unsat", "unknown"]
    partition_note: str | None = None
    independent: bool
    disagree: bool
    models: int | None
    log_z: Enclosure
    log_well: Enclosure
    log_ratio_sat: Enclosure
    log_ratio_unsat: Enclosure
    claims: list[Claim]
    changes: Result
    notes: list[str]
    certificates: list[str]


class Proof(Result):
    """What `prove` found. It is true in an `if` only when the claim is proved."""

    verdict: Literal["proved", "refuted", "undecided"]
    read_as: str
    empty_domain: bool | None = None
    witness: dict[str, Fraction | str] | None = None
    undefined: bool | None = None
    region: str | None = None
    limit: str | None = None
    looks_true: bool | None = None
    certificates: list[str]

    def __bool__(self) -> bool:
        return self.verdict == "proved"


class Best(Result):
    """What `prove` found about the constant at which a claim turns from true to false."""

    name: str
    read_as: str
    best: Enclosure | None
    proved_at: Fraction | None
    refuted_at: Fraction | None
    witness: dict[str, Fraction | str] | None
    within_tolerance: bool
    limit: str | None
    certificates: list[str]

    def __bool__(self) -> bool:
        return self.within_tolerance


class Verification(Result):
    """What `verify` found. It is true in an `if` only when the certificate is valid.

    `valid` is None if a limit ended the replay. Read `statement`: it is what was established.
    """

    file: str
    valid: bool | None
    statement: str | None
    kind: str | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.valid is True
