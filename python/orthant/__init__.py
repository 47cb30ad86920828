"""Certified checks of the paper "Provable benefits of score matching".

`check` audits the paper's reduction on a formula, `prove` decides an inequality, and `verify`
replays a certificate. `Target` is a density with ground truth for samplers, and
`PolynomialDensity` fits a density to data.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from orthant._calls import check, prove, verify
from orthant._native import VERSION
from orthant._options import Limits, Reduction
from orthant._results import Best, Check, Claim, Enclosure, Proof, Result, Verification
from orthant.errors import InputError, OrthantError, UndecidedError, UndecidedWarning

__version__ = VERSION
__all__ = [
    "Best",
    "Check",
    "Claim",
    "Enclosure",
    "Enclosures",
    "InputError",
    "Limits",
    "Moments",
    "OrthantError",
    "PolynomialDensity",
    "Proof",
    "Reduction",
    "Result",
    "Target",
    "UndecidedError",
    "UndecidedWarning",
    "Verification",
    "check",
    "prove",
    "verify",
]

# NumPy and scikit-learn take longer to import than most commands take to run.
_IMPORTED_ON_USE = {
    "Enclosures": "_moments",
    "Moments": "_moments",
    "PolynomialDensity": "_estimator",
    "Target": "_target",
}

if TYPE_CHECKING:
    from orthant._estimator import PolynomialDensity
    from orthant._moments import Enclosures, Moments
    from orthant._target import Target
else:

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_ON_USE:
            raise AttributeError(f"module 'orthant' has no attribute {name!r}")
        return getattr(import_module(f"orthant.{_IMPORTED_ON_USE[name]}"), name)


def __dir__() -> list[str]:
    return __all__
