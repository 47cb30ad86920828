"""A density to test a sampler on."""

import sys
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from orthant import _native
from orthant._moments import Enclosures, Floats, Moments
from orthant._options import (
    Dimacs,
    Formula,
    Limits,
    Number,
    Reduction,
    Variation,
    dimacs_of,
    limits_of,
    natural,
    variation_of,
)
from orthant._results import Enclosure
from orthant.errors import InputError, UndecidedWarning


class Target:
    """The density exp(-energy), with certified log Z and moments, and independent draws.

    Make one with `from_cnf` or `from_energy`. The keywords `limits` of its methods are `timeout`,
    `memory` and `jobs`: see `Limits`.

    Attributes:
        dim: The number of variables.
    """

    def __init__(self, source: str | tuple[Dimacs, Variation]) -> None:
        if isinstance(source, str):
            self._native = _native.Target.from_energy(source, limits_of())
        else:
            self._native = _native.Target.from_cnf(*source, limits_of())
        self._source = source
        self.dim = self._native.dim

    @classmethod
    def from_cnf(
        cls, formula: Formula, *, ignore_header: bool = False, **reduction: Unpack[Reduction]
    ) -> Self:
        """The density of a formula, which has a well at each assignment.

        Args:
            formula: The path of a DIMACS file, or clauses such as `[[1, -2, 3], [-1, 2]]`. A
                clause of more than three literals is split, which adds variables.
            ignore_header: Whether to read a file whose header is wrong or missing.
            reduction: `alpha`, `beta`, `literal`, `well` and `base`. See `Reduction`.
        """
        target = cls((dimacs_of(formula, ignore_header), variation_of(reduction)))
        for note in target._native.notes:
            warnings.warn(note, stacklevel=2)
        return target

    @classmethod
    def from_energy(cls, energy: str) -> Self:
        """The density exp(-energy), for a polynomial in x1, x2, … such as "x1^4 - x1*x2 + x2^4"."""
        return cls(str(energy))

    def log_prob(self, x: ArrayLike) -> Any:
        """Minus the energy, which is the log-density up to `log_z`.

        `x` has the shape (dim,) or (..., dim), and the result lacks the last axis. A JAX array
        gives a JAX array, so `jax.jit`, `jax.grad` and `jax.vmap` accept this method.
        """
        if _is_jax(x):
            return self._jax_log_prob(x)
        points = self._points(x)
        return self._native.log_prob(points).reshape(points.shape[:-1])[()]

    def grad(self, x: ArrayLike) -> Floats:
        """The gradient of `log_prob`, in the shape of `x`. Under JAX, use `jax.grad` instead."""
        points = self._points(x)
        return self._native.log_prob_and_grad(points)[1].reshape(points.shape)

    def log_prob_and_grad(self, x: ArrayLike) -> tuple[Any, Floats]:
        """`log_prob` and `grad`, for the cost of the second."""
        points = self._points(x)
        logs, gradients = self._native.log_prob_and_grad(points)
        return logs.reshape(points.shape[:-1])[()], gradients.reshape(points.shape)

    def log_z(self, tol: Number = "0.05", **limits: Unpack[Limits]) -> Enclosure:
        """Encloses the logarithm of the mass, and warns if the width is more than `tol`."""
        lo, hi, shortfall = self._native.log_z(str(tol), limits_of(**limits))
        _warn_of(shortfall)
        return Enclosure(lo, hi)

    def mean(self, tol: Number = "0.05", **limits: Unpack[Limits]) -> Enclosures:
        """Encloses the mean of each variable, and warns if a width is more than `tol`."""
        found = Moments._parse(self._native.moments(False, str(tol), 1, limits_of(**limits)))
        _warn_of(found.shortfall)
        return found.mean

    def moments(self, tol: Number = "0.05", *, seed: int = 1, **limits: Unpack[Limits]) -> Moments:
        """Encloses the mean of each variable and of its square.

        Where that misses `tol`, the result may add confidence intervals, which depend on `seed`.
        """
        printed = self._native.moments(True, str(tol), natural("seed", seed), limits_of(**limits))
        found = Moments._parse(printed)
        _warn_of(found.shortfall)
        return found

    def sample(self, count: int, *, seed: int = 1, **limits: Unpack[Limits]) -> Floats:
        """Independent draws, in the shape (count, dim). The same `seed` gives the same draws."""
        count = natural("count", count)
        draws = self._native.sample(count, natural("seed", seed), limits_of(**limits))
        return draws.reshape(count, self.dim)

    def __repr__(self) -> str:
        return f"<Target {self._native}>"

    def __reduce__(self) -> tuple[type[Self], tuple[str | tuple[Dimacs, Variation]]]:
        source = self._source
        if not isinstance(source, str):
            # Another machine may not have the file.
            dimacs, variation = source
            source = Dimacs(dimacs.name, str(self._native.dimacs()).encode()), variation
        return type(self), (source,)

    def _points(self, x: ArrayLike) -> Floats:
        points = np.asarray(x, dtype=np.float64, order="C")
        self._check_shape(points.shape)
        return points

    def _check_shape(self, shape: tuple[int, ...]) -> None:
        if shape[-1:] != (self.dim,):
            raise InputError(f"x must have the shape ({self.dim},) or (N, {self.dim}), not {shape}")

    @cached_property
    def _jax_log_prob(self) -> Callable[[Any], Any]:
        from orthant._jax import differentiable

        return differentiable(self.log_prob_and_grad, self._check_shape)


def _is_jax(x: object) -> bool:
    """JAX is optional, and nobody has one of its arrays without having imported it."""
    return (
        type(x) is not np.ndarray
        and "jax" in sys.modules
        and isinstance(x, sys.modules["jax"].Array)
    )


def _warn_of(shortfall: str | None) -> None:
    if shortfall is not None:
        warnings.warn(f"tol was not reached: {shortfall}", UndecidedWarning, stacklevel=3)
