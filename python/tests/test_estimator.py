"""`PolynomialDensity`."""

import json
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import orthant


@pytest.fixture
def heights() -> Any:
    return np.random.default_rng(1).normal(170, 10, (500, 1))


# The checks fit hundreds of tiny tables, for which degree 1 is quick and enough.
@parametrize_with_checks([orthant.PolynomialDensity(degree=1, ridge=0.01)])  # type: ignore[untyped-decorator]
@pytest.mark.filterwarnings("ignore::orthant.UndecidedWarning")
def test_conventions(estimator: Any, check: Any) -> None:
    check(estimator)


@pytest.mark.parametrize(
    "options", [{"degree": 1}, {"degree": 3, "method": "mle", "spread": 0.5, "ridge": "auto"}]
)
def test_a_fit_is_the_commands(
    command: Callable[..., Any], heights: Any, tmp_path: Path, options: Any
) -> None:
    data = tmp_path / "heights.npy"
    np.save(data, heights)
    model = orthant.PolynomialDensity(**options).fit(heights)
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert model.theta_ == pytest.approx(command("fit", data, "--standardize", *flags)["theta"])

    saved = tmp_path / "model.json"
    saved.write_text(json.dumps(model.result_.json))
    assert model.score(heights) == pytest.approx(command("evaluate", saved, data)["log_likelihood"])


def test_the_density_is_in_the_datas_units(heights: Any) -> None:
    model = orthant.PolynomialDensity().fit(heights)
    grid = np.arange(100.0, 240.0, 0.25)[:, None]
    assert np.exp(model.score_samples(grid)).sum() * 0.25 == pytest.approx(1, abs=1e-4)
    draws = model.sample(5000, random_state=1)
    assert draws.shape == (5000, 1) and model.fits_data_
    assert (draws.mean(), draws.std()) == pytest.approx((heights.mean(), heights.std()), abs=0.7)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).sample(5000, 1), draws)
    assert model.sample() != model.sample()


def test_many_columns_are_scored_and_sampled(command: Callable[..., Any], tmp_path: Path) -> None:
    random = np.random.default_rng(1)
    rows = random.normal(size=(4000, 7)) + random.normal(size=(4000, 1))
    model = orthant.PolynomialDensity(degree=3, spread=0.4, ridge=0.01).fit(rows)
    covariance = np.eye(7) + 1
    entropy = np.linalg.slogdet(2 * np.pi * np.e * covariance)[1] / 2
    assert model.score(rows) == pytest.approx(-entropy, abs=0.15)
    np.testing.assert_allclose(np.cov(model.sample(5000, 1).T), covariance, atol=0.3)

    saved = tmp_path / "model.json"
    saved.write_text(json.dumps(model.result_.json))
    drawn = command("sample", "--theta-file", saved, "--count", 9, "--output", tmp_path / "x.npy")
    assert (drawn["method"], drawn["total_variation"]) == ("monte-carlo", None)
    np.testing.assert_allclose(np.load(tmp_path / "x.npy"), model.sample(9, 1), atol=1e-6)
    assert 0 < command("evaluate", saved, tmp_path / "x.npy")["monte_carlo_error"] < 0.1


def test_advice_names_no_option_of_the_command(heights: Any) -> None:
    for rows in (np.c_[heights, heights], np.c_[heights, 0 * heights], heights[:2]):
        with pytest.raises(orthant.InputError) as raised:
            orthant.PolynomialDensity(degree=3).fit(rows)
        assert "--" not in str(raised.value)


def test_a_density_that_misses_its_data_warns() -> None:
    skewed = np.random.default_rng(1).lognormal(0, 1.5, (2000, 1))
    with pytest.warns(orthant.UndecidedWarning):
        assert orthant.PolynomialDensity(degree=3).fit(skewed).fits_data_ is False


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 2}, "odd"),
        ({"degree": -1}, "odd"),
        ({"method": "moments"}, "method"),
        ({"ridge": "some"}, "ridge"),
        ({"ridge": -1}, "ridge"),
    ],
)
def test_bad_parameters_are_named(heights: Any, options: Any, message: str) -> None:
    with pytest.raises(orthant.InputError, match=message):
        orthant.PolynomialDensity(**options).fit(heights)
