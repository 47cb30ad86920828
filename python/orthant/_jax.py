"""Lets JAX call a compiled function that knows its own gradient."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np


def differentiable(
    value_and_grad: Callable[[Any], tuple[Any, Any]],
    check_shape: Callable[[tuple[int, ...]], None],
) -> Callable[[jax.Array], jax.Array]:
    """The value as a JAX function. `value_and_grad` maps (..., n) to (...) and (..., n)."""

    def on_host(x: jax.Array) -> tuple[Any, Any]:
        value, gradient = value_and_grad(x)
        return np.asarray(value, x.dtype), np.asarray(gradient, x.dtype)

    def both(x: jax.Array) -> Any:
        shapes = x[..., 0], x  # Only their shapes and types are used.
        # `vmap` adds a leading axis, so that a whole batch is one call.
        return jax.pure_callback(on_host, shapes, x, vmap_method="expand_dims")

    @jax.custom_jvp
    def value(x: jax.Array) -> Any:
        return both(x)[0]

    @value.defjvp
    def derivative(primals: tuple[jax.Array], tangents: tuple[jax.Array]) -> tuple[Any, Any]:
        height, gradient = both(primals[0])
        return height, (gradient * tangents[0]).sum(axis=-1)

    @jax.jit
    def checked(x: jax.Array) -> Any:
        check_shape(x.shape)
        return value(x.astype(jnp.result_type(x, float)))

    return checked
