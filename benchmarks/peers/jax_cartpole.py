"""Time CartPole-v1 training compiled whole by JAX, environment included, with the settings of sb3_cartpole.py.

Usage: jax_cartpole.py dqn|ppo SEED
"""

import sys
import time
from collections.abc import Callable
from typing import Any

START = time.perf_counter()
import jax
import jax.numpy as jnp
from jax import Array, lax, random, tree

Tree = Any  # nested tuples and lists of arrays
Net = list[tuple[Array, Array]]
Activation = Callable[[Array], Array]


def reset(key: Array, n: int) -> Array:
    return random.uniform(key, (n, 4), minval=-0.05, maxval=0.05)


def step(key: Array, state: Array, age: Array, action: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Returns the carried state and age, the true next state, and whether it terminated or ended."""
    _, v, angle, spin = state.T
    push = (jnp.where(action == 1, 10.0, -10.0) + 0.05 * spin**2 * jnp.sin(angle)) / 1.1
    torque = (9.8 * jnp.sin(angle) - jnp.cos(angle) * push) / (0.5 * (4 / 3 - 0.1 * jnp.cos(angle) ** 2 / 1.1))
    after = state + 0.02 * jnp.stack([v, push - 0.05 * torque * jnp.cos(angle) / 1.1, spin, torque], 1)
    fell = (abs(after[:, 0]) > 2.4) | (abs(after[:, 2]) > jnp.pi / 15)
    ended = fell | (age + 1 >= 500)
    return jnp.where(ended[:, None], reset(key, len(age)), after), jnp.where(ended, 0, age + 1), after, fell, ended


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


def adam(learner: Tree, grads: Tree, rate: Array | float, max_norm: float, epsilon: float) -> Tree:
    params, m, v, t = learner
    scale = jnp.minimum(1, max_norm / (jnp.sqrt(sum((g**2).sum() for g in tree.leaves(grads))) + 1e-6))
    m = tree.map(lambda a, g: 0.9 * a + 0.1 * g * scale, m, grads)
    v = tree.map(lambda a, g: 0.999 * a + 0.001 * (g * scale) ** 2, v, grads)
    t += 1

    def move(p: Array, a: Array, b: Array) -> Tree:
        return p - rate * a / (1 - 0.9**t) / (jnp.sqrt(b / (1 - 0.999**t)) + epsilon)

    return tree.map(move, params, m, v), m, v, t


def dqn(key: Array) -> Tree:
    def q(net: Net, x: Array) -> Array:
        return forward(net, x, jax.nn.relu)

    def burst(carry: Tree, i: Array) -> Tree:
        learner, memory, state, age = carry
        target = learner[0]
        act_key, learn_key = random.split(random.fold_in(key, i))

        def act(env: Tree, t: Array) -> Tree:
            explore, pick, env_key = random.split(random.fold_in(act_key, t), 3)
            greedy = random.uniform(explore) > jnp.maximum(0.04, 1 - 0.96 * t / 8000)
            action = jnp.where(greedy & (t >= 1000), q(target, env[0]).argmax(1), random.randint(pick, (1,), 0, 2))
            state, age, after, fell, _ = step(env_key, env[0], env[1], action)
            return (state, age), jnp.concatenate([env[0][0], after[0], action, fell])

        def learn(learner: Tree, k: Array) -> Tree:
            rows = memory[random.randint(k, (64,), 0, 256 * (i + 1))]
            y = 1 + 0.99 * (1 - rows[:, 9]) * q(target, rows[:, 4:8]).max(1)

            def loss(net: Net) -> Array:
                error = abs(q(net, rows[:, :4])[jnp.arange(64), rows[:, 8].astype(int)] - y)
                return jnp.where(error < 1, 0.5 * error**2, error - 0.5).mean()

            return adam(learner, jax.grad(loss)(learner[0]), 2.3e-3, 10, 1e-8), None

        (state, age), rows = lax.scan(act, (state, age), 256 * i + jnp.arange(256))
        memory = lax.dynamic_update_slice(memory, rows, (256 * i, 0))
        learner = lax.cond(i >= 3, lambda: lax.scan(learn, learner, random.split(learn_key, 128))[0], lambda: learner)
        return (learner, memory, state, age), None

    first = with_moments(mlp(key, [4, 256, 256, 2], 1.0)), jnp.zeros((100_000, 10)), reset(key, 1), jnp.zeros(1, int)
    return lax.scan(burst, first, jnp.arange(196))[0][0][0]


def ppo(key: Array) -> Tree:
    def value(nets: list[Net], x: Array) -> Array:
        return forward(nets[1], x, jnp.tanh)[..., 0]

    def log_policy(nets: list[Net], x: Array) -> Array:
        return jax.nn.log_softmax(forward(nets[0], x, jnp.tanh))

    def rollout(carry: Tree, i: Array) -> Tree:
        learner, state, age = carry
        nets, left = learner[0], 1 - i / 391

        def act(env: Tree, k: Array) -> Tree:
            pick, env_key = random.split(k)
            action = random.categorical(pick, log_policy(nets, env[0]))
            state, age, after, fell, ended = step(env_key, env[0], env[1], action)
            return (state, age), (env[0], action, after, fell, ended)

        (state, age), (seen, action, after, fell, ended) = lax.scan(
            act, (state, age), random.split(random.fold_in(key, i), 32)
        )
        values = value(nets, seen)
        delta = 1 + 0.98 * ~fell * value(nets, after) - values

        def gae(later: Array, now: Tree) -> Tree:
            return (now[0] + 0.98 * 0.8 * ~now[1] * later,) * 2

        advantage = lax.scan(gae, jnp.zeros(8), (delta, ended), reverse=True)[1]
        returns, advantage = (advantage + values).ravel(), advantage.ravel()
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        seen = seen.reshape(256, 4)

        def chosen(nets: list[Net]) -> Tree:
            return log_policy(nets, seen)[jnp.arange(256), action.ravel()]

        before = chosen(nets)

        def loss(nets: list[Net]) -> Tree:
            ratio = jnp.exp(chosen(nets) - before)
            gain = jnp.minimum(ratio * advantage, ratio.clip(1 - 0.2 * left, 1 + 0.2 * left) * advantage)
            return 0.5 * ((value(nets, seen) - returns) ** 2).mean() - gain.mean()

        learner = lax.fori_loop(0, 20, lambda _, s: adam(s, jax.grad(loss)(s[0]), 1e-3 * left, 0.5, 1e-5), learner)
        return (learner, state, age), None

    actor, critic = random.split(key)
    first = with_moments([mlp(actor, [4, 64, 64, 2], 0.01), mlp(critic, [4, 64, 64, 1], 1.0)])
    return lax.scan(rollout, (first, reset(key, 8), jnp.zeros(8, int)), jnp.arange(391))[0][0][0][0]


def evaluate(net: Net, activation: Activation) -> Tree:
    def play(carry: Tree, _: Tree) -> Tree:
        state, age, alive = carry
        state, age, _, _, ended = step(random.key(0), state, age, forward(net, state, activation).argmax(1))
        return (state, age, alive & ~ended), alive

    first = reset(random.key(999), 20), jnp.zeros(20, int), jnp.ones(20, bool)
    return lax.scan(play, first, length=500)[1].sum(0).mean()


def main() -> None:
    algorithm, key = sys.argv[1], random.key(int(sys.argv[2]))
    train = {"dqn": dqn, "ppo": ppo}[algorithm]
    activation: Activation = jax.nn.relu if algorithm == "dqn" else jnp.tanh
    compiled = jax.jit(train).lower(key).compile()
    begun = time.perf_counter()
    net = jax.block_until_ready(compiled(key))  # type: ignore[no-untyped-call, unused-ignore]
    ended = time.perf_counter()
    print(
        f"jax {algorithm} seed={sys.argv[2]} learn_s={ended - begun:.2f} process_s={ended - START:.2f} "
        f"return={evaluate(net, activation):.0f}"
    )


main()
