"""The networks, the optimizer and the timing that the JAX loops share."""

import time
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, random, tree

Tree = Any  # nested tuples and lists of arrays
Net = list[tuple[Array, Array]]
Activation = Callable[[Array], Array]


def mlp(key: Array, sizes: list[int], last_gain: float) -> Net:
    gains = [2**0.5] * (len(sizes) - 2) + [last_gain]
    return [
        (jax.nn.initializers.orthogonal(g)(k, (a, b)), jnp.zeros(b))
        for k, a, b, g in zip(random.split(key, len(gains)), sizes, sizes[1:], gains)
    ]


def forward(net: Net, x: Array, activation: Activation) -> Array:
    for w, b in net[:-1]:
        x = activation(x @ w + b)
    return x @ net[-1][0] + net[-1][1]


def with_moments(params: Tree) -> Tree:
    return params, tree.map(jnp.zeros_like, params), tree.map(jnp.zeros_like, params), 0.0


def adam(learner: Tree, grads: Tree, rate: Array | float, max_norm: float | None, epsilon: float) -> Tree:
    params, m, v, t = learner
    norm = jnp.sqrt(sum((g**2).sum() for g in tree.leaves(grads)))
    scale = 1 if max_norm is None else jnp.minimum(1, max_norm / (norm + 1e-6))
    m = tree.map(lambda a, g: 0.9 * a + 0.1 * g * scale, m, grads)
    v = tree.map(lambda a, g: 0.999 * a + 0.001 * (g * scale) ** 2, v, grads)
    t += 1

    def move(p: Array, a: Array, b: Array) -> Tree:
        return p - rate * a / (1 - 0.9**t) / (jnp.sqrt(b / (1 - 0.999**t)) + epsilon)

    return tree.map(move, params, m, v), m, v, t


def measure(name: str, train: Callable[[Array], Tree], score: Callable[[Tree], Array], seed: int, start: float) -> None:
    """Compiles the training, runs it, and prints its times and the return of what it learnt."""
    key = random.key(seed)
    compiled = jax.jit(train).lower(key).compile()
    begun = time.perf_counter()
    learnt = jax.block_until_ready(compiled(key))  # type: ignore[no-untyped-call, unused-ignore]
    ended = time.perf_counter()
    print(
        f"jax {name} seed={seed} learn_s={ended - begun:.2f} process_s={ended - start:.2f} return={score(learnt):.0f}"
    )
