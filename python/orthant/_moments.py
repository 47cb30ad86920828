"""Enclosures of a density's moments, for use with NumPy."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from orthant._results import Enclosure, Result

Floats = NDArray[np.float64]


class Enclosures(tuple[Enclosure, ...]):
    """An `Enclosure` for each variable. As an array, it is their midpoints."""

    __slots__ = ()

    @property
    def lo(self) -> Floats:
        """The lower ends, rounded down."""
        return np.array([math.nextafter(each.lo, -math.inf) for each in self])

    @property
    def hi(self) -> Floats:
        """The upper ends, rounded up."""
        return np.array([math.nextafter(each.hi, math.inf) for each in self])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.array([float(each) for each in self], dtype=dtype)


class Moments(Result):
    """What `Target.moments` found.

    `mean` and `second_moment` are certified. If they are wider than was asked, `shortfall` says
    why. The fields that end in `_likely` may then hold narrower intervals from exact draws. Those
    are not certified: they all hold except with probability `error_probability`.
    """

    mean: Enclosures
    second_moment: Enclosures
    method: str
    shortfall: str | None
    mean_likely: Enclosures | None = None
    second_moment_likely: Enclosures | None = None
    error_probability: float | None = None

    def _convert(self, name: str, value: Any) -> Any:
        converted = super()._convert(name, value)
        is_moments = isinstance(value, list) and name.startswith(("mean", "second_moment"))
        return Enclosures(converted) if is_moments else converted
