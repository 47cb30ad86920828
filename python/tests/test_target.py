"""`Target`, under NumPy and JAX."""

import math
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import orthant

CLAUSES = np.array([[1, -2, 3], [-1, 2, 3]])


@pytest.fixture
def target() -> orthant.Target:
    return orthant.Target.from_cnf(CLAUSES, alpha="1/8", beta=1)


def naive(x: Any) -> Any:
    violations = ((x[..., abs(CLAUSES) - 1] - np.sign(CLAUSES)) ** 2).prod(axis=-1).sum(axis=-1)
    return -violations / 8 - (x**8 + (1 - x**2) ** 2).sum(axis=-1)


def points(*shape: int) -> Any:
    return np.random.default_rng(1).uniform(-1.5, 1.5, (*shape, 3))


@pytest.mark.parametrize("shape", [(), (0,), (1,), (9,), (2, 5), (50_000,)])
def test_values_and_gradients_match_the_definition(target: orthant.Target, shape: Any) -> None:
    x = points(*shape)
    # The imaginary part of f(x + ih) is h·f′(x), with no cancellation.
    slopes = np.stack([naive(x + 1e-30j * unit).imag * 1e30 for unit in np.eye(3)], axis=-1)
    for value, gradient in [(target.log_prob(x), target.grad(x)), target.log_prob_and_grad(x)]:
        np.testing.assert_allclose(value, naive(x), strict=True)
        np.testing.assert_allclose(gradient, slopes, atol=1e-10, strict=True)


def test_any_layout_and_type_of_array_will_do(target: orthant.Target) -> None:
    x = points(6)
    for view in [np.asfortranarray(x), x[::-2], x.astype(">f8"), x.astype(int), x.tolist()]:
        np.testing.assert_allclose(target.log_prob(view), naive(np.array(view, dtype=float)))
    assert isinstance(target.log_prob([0, 0, 0]), float)
    for wrong in [1.0, x.T, np.zeros(6), jnp.zeros(6)]:
        with pytest.raises(orthant.InputError, match=r"shape \(3,\)"):
            target.log_prob(wrong)


def test_jax_transformations(target: orthant.Target) -> None:
    x = jnp.asarray(points(4, 30_000))
    transformations: list[tuple[Callable[[Any], Any], Any]] = [
        (jax.jit, x[0, 0]),
        (jax.grad, x[0, 0]),
        (jax.jacfwd, x[0, :2]),
        (lambda f: jax.jit(jax.vmap(jax.vmap(jax.grad(f)))), x),
        (lambda f: jax.vmap(f, in_axes=1), x[0, :5].T),
        (lambda f: jax.grad(lambda y: f(2 * y).mean()), x[0, :5] / 2),
    ]
    for transform, argument in transformations:
        expected = transform(naive)(argument)
        found = transform(target.log_prob)(argument)
        np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-3, strict=True)


def test_a_normal_law_has_its_known_mass_and_moments() -> None:
    normal = orthant.Target.from_energy("(x1 - 1)^2/2 + x2^2/8")
    log_z = normal.log_z(tol=1e-6)
    assert math.log(4 * math.pi) in log_z and log_z.width <= 1e-6
    moments = normal.moments(tol=1e-6)
    for found, truth in [(normal.mean(tol=1e-6), [1, 0]), (moments.second_moment, [2, 4])]:
        assert (found.lo < truth).all() and (truth < found.hi).all()
        np.testing.assert_allclose(found, truth, atol=1e-6)
    np.testing.assert_allclose(normal.sample(20_000).std(axis=0), [1, 2], rtol=0.03)


def test_ground_truth_is_the_commands(
    target: orthant.Target, command: Callable[..., Any], tmp_path: Path
) -> None:
    same = ["fixtures/tiny.cnf", "--alpha", "1/8", "--beta", 1]
    assert repr(target.log_z()) == "[{lo}, {hi}]".format(**command("logz", *same)["log_z"])
    assert target.moments().json["mean"] == command("mean", *same, "--squares")["mean"]
    command("sample", *same, "--count", 100, "--seed", 7, "--output", tmp_path / "draws.npy")
    np.testing.assert_array_equal(target.sample(100, seed=7), np.load(tmp_path / "draws.npy"))
    assert target.sample(0).shape == (0, 3)


def test_falling_short_is_never_silent(target: orthant.Target) -> None:
    with pytest.warns(orthant.UndecidedWarning, match="tol was not reached"):
        target.log_z(tol="1e-500", timeout=1)
    with pytest.raises(orthant.UndecidedError, match="memory"):
        target.sample(10**15)
    with pytest.raises(orthant.UndecidedError, match="infinite"):
        orthant.Target.from_energy("x1^3").log_z()
    with pytest.raises(orthant.InputError, match="x1 is not in the energy"):
        orthant.Target.from_energy("x2^2")


def test_a_pickle_needs_no_file(tmp_path: Path) -> None:
    path = Path(shutil.copy("fixtures/tiny.cnf", tmp_path))
    variant = orthant.Target.from_cnf(path, beta="m", literal="(x-1)^4")
    path.unlink()
    for target in [variant, orthant.Target.from_energy("x1^4 + x2^2 + x3^2 - x1*x3")]:
        target.log_prob(jnp.zeros(3))
        copy = pickle.loads(pickle.dumps(target))
        assert repr(copy) == repr(target)
        np.testing.assert_array_equal(copy.log_prob(points(5)), target.log_prob(points(5)))
    mean = orthant.Target.from_energy("x1^2").mean()
    assert pickle.loads(pickle.dumps(mean)) == mean
