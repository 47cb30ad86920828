"""The paper's family as a scikit-learn estimator."""

import warnings
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from orthant import _native
from orthant._moments import Floats
from orthant._options import MEMORY, TIMEOUT, Choices, limits_of, natural, text_of
from orthant._results import Result
from orthant.errors import UndecidedWarning

Auto = Literal["auto"]
RandomState = int | np.random.RandomState | None


class PolynomialDensity(DensityMixin, BaseEstimator):  # type: ignore[misc]
    """A density whose logarithm is a polynomial, fitted to standardised columns.

    `score_samples`, `score` and `sample` work in the data's own units. Beyond about four columns
    they rest on Monte Carlo: the log-densities share an error of a few hundredths, and the draws
    are approximate.

    Parameters
    ----------
    degree : odd int or "auto", default="auto"
        The degree of the polynomial. "auto" chooses it by cross-validation, together with each of
        the next three parameters that is None.
    method : "score", "mle", "auto" or None, default=None
        Score matching or maximum likelihood. With a fixed degree, None means "score".
    ridge : float, "auto" or None, default=None
        L in the penalty L·‖θ‖²/2 on the mean loss. With a fixed degree, None means 0.
    spread : float, "auto" or None, default=None
        The standard deviation that each column is brought to. With a fixed degree, None means 1.
    errors : bool, default=True
        Whether to find standard errors, and to check that the density lies where the data is.
    random_state : int, RandomState or None, default=1
        Shuffles the rows into folds.
    timeout, memory, jobs
        The limits of each call. See `Limits`.

    Attributes
    ----------
    degree_, method_, ridge_, spread_
        The options that were used.
    theta_ : dict of str to float
        The coefficient of each monomial in the standardised variables x1, x2, …
    fits_data_ : bool or None
        Whether the density lies where the data is, if that could be told. False also warns.
    result_ : Result
        All that `orthant fit` reports. Its `json` is a model that the command reads.
    """

    def __init__(
        self,
        degree: int | Auto = "auto",
        *,
        method: Literal["score", "mle"] | Auto | None = None,
        ridge: float | Auto | None = None,
        spread: float | Auto | None = None,
        errors: bool = True,
        random_state: RandomState = 1,
        timeout: float = TIMEOUT,
        memory: int = MEMORY,
        jobs: int | None = None,
    ) -> None:
        self.degree = degree
        self.method = method
        self.ridge = ridge
        self.spread = spread
        self.errors = errors
        self.random_state = random_state
        self.timeout = timeout
        self.memory = memory
        self.jobs = jobs

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fits the rows of `X`. `y` is ignored."""
        rows = validate_data(self, X, dtype=np.float64, order="C", ensure_min_samples=2)
        choices = Choices(
            degree=str(self.degree),
            method=self.method,
            ridge=text_of(self.ridge),
            spread=text_of(self.spread),
            errors=self.errors,
            seed=_seed_of(self.random_state),
        )
        self._model, printed, doubt = _native.Model.fit(rows, choices, self._limits())
        self.result_ = Result._parse(printed)
        fields = self.result_.json
        self.degree_: int = fields["degree"]
        self.method_: str = fields["method"]
        self.ridge_: float = fields["ridge"]
        self.spread_: float = fields["spread"]
        self.theta_: dict[str, float] = fields["theta"]
        self.fits_data_: bool | None = fields["fits_data"]
        if doubt is not None:
            warnings.warn(doubt, UndecidedWarning, stacklevel=2)
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """The logarithm of the normalised density at each row of `X`."""
        check_is_fitted(self, "result_")
        rows = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        return self._model.log_density(rows, self._limits())

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean log-density of the rows of `X`. `y` is ignored."""
        return float(self.score_samples(X).mean())

    def sample(self, n_samples: int = 1, random_state: RandomState = None) -> Floats:
        """Draws from the density, in the shape (n_samples, n_features)."""
        check_is_fitted(self, "result_")
        count = natural("n_samples", n_samples)
        draws = self._model.sample(count, _seed_of(random_state), self._limits())
        return draws.reshape(count, self.n_features_in_)

    def _limits(self) -> tuple[float, int, int]:
        return limits_of(self.timeout, self.memory, self.jobs)


def _seed_of(random_state: RandomState) -> int:
    """An integer is the seed itself, so that it means what `--seed` does."""
    if isinstance(random_state, int | np.integer):
        return natural("random_state", random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
