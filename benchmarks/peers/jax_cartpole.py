"""Time CartPole-v1 training compiled whole by JAX, environment included, with the settings of sb3_cartpole.py.

PQN and ppo-wide have those of their files in configs.
Usage: jax_cartpole.py dqn|ppo|ppo-wide|pqn SEED
"""

import sys
import time
from collections.abc import Callable

START = time.perf_counter()
import jax
import jax.numpy as jnp
from jax import Array, lax, random
from jax_learning import Net, Tree, adam, forward, measure, mlp, with_moments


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


def ppo(key: Array, copies: int = 8, rollouts: int = 391, epochs: int = 20, batches: int = 1) -> Tree:
    def value(nets: list[Net], x: Array) -> Array:
        return forward(nets[1], x, jnp.tanh)[..., 0]

    def log_policy(nets: list[Net], x: Array) -> Array:
        return jax.nn.log_softmax(forward(nets[0], x, jnp.tanh))

    def rollout(carry: Tree, i: Array) -> Tree:
        learner, state, age = carry
        nets, left = learner[0], 1 - i / rollouts

        def act(env: Tree, k: Array) -> Tree:
            pick, env_key = random.split(k)
            logs = log_policy(nets, env[0])
            action = random.categorical(pick, logs)
            state, age, _, fell, ended = step(env_key, env[0], env[1], action)
            return (state, age), (env[0], action, logs[jnp.arange(copies), action], fell, ended)

        (state, age), (seen, action, before, fell, ended) = lax.scan(
            act, (state, age), random.split(random.fold_in(key, i), 32)
        )
        values = value(nets, seen)
        # At the step limit a state's own value stands for the next one's, which saves a pass over all next states.
        following = jnp.where(ended, values, jnp.concatenate([values[1:], value(nets, state)[None]]))
        delta = 1 + 0.98 * ~fell * following - values

        def gae(later: Array, now: Tree) -> Tree:
            return (now[0] + 0.98 * 0.8 * ~now[1] * later,) * 2

        advantage = lax.scan(gae, jnp.zeros(copies), (delta, ended), reverse=True)[1]
        returns, advantage = (advantage + values).ravel(), advantage.ravel()
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        seen, action = seen.reshape(-1, 4), action.ravel()

        def chosen(nets: list[Net], seen: Array, action: Array) -> Tree:
            return log_policy(nets, seen)[jnp.arange(len(action)), action]

        def learn(learner: Tree, batch: Tree) -> Tree:
            seen, action, before, advantage, returns = batch

            def loss(nets: list[Net]) -> Tree:
                ratio = jnp.exp(chosen(nets, seen, action) - before)
                gain = jnp.minimum(ratio * advantage, ratio.clip(1 - 0.2 * left, 1 + 0.2 * left) * advantage)
                return 0.5 * ((value(nets, seen) - returns) ** 2).mean() - gain.mean()

            return adam(learner, jax.grad(loss)(learner[0]), 1e-3 * left, 0.5, 1e-5), None

        rows = seen, action, before.ravel(), advantage, returns

        def epoch(number: Array, learner: Tree) -> Tree:
            if batches == 1:
                return learn(learner, rows)[0]
            order = random.permutation(random.fold_in(key, i * epochs + number), len(action)).reshape(batches, -1)
            return lax.scan(learn, learner, [column[order] for column in rows])[0]

        return (lax.fori_loop(0, epochs, epoch, learner), state, age), None

    actor, critic = random.split(key)
    first = with_moments([mlp(actor, [4, 64, 64, 2], 0.01), mlp(critic, [4, 64, 64, 1], 1.0)])
    return lax.scan(rollout, (first, reset(key, copies), jnp.zeros(copies, int)), jnp.arange(rollouts))[0][0][0][0]


def normalized_q(params: Tree, x: Array) -> Array:
    net, norms = params
    for (w, b), (gain, bias) in zip(net, norms):
        x = jax.nn.relu(jax.nn.standardize(x @ w + b, epsilon=1e-5) * gain + bias)
    return forward(net[-1:], x, jax.nn.relu)


def pqn(key: Array) -> Tree:
    copies, length, batch = 32, 64, 128

    def rollout(carry: Tree, i: Array) -> Tree:
        learner, state, age = carry
        params = learner[0]
        act_key, learn_key = random.split(random.fold_in(key, i))

        def act(env: Tree, t: Array) -> Tree:
            explore, pick, env_key = random.split(random.fold_in(act_key, t), 3)
            greedy = random.uniform(explore, (copies,)) > jnp.maximum(0.05, 1 - 0.95 * t * copies / 40_000)
            values = normalized_q(params, env[0])
            action = jnp.where(greedy, values.argmax(1), random.randint(pick, (copies,), 0, 2))
            state, age, _, fell, ended = step(env_key, env[0], env[1], action)
            return (state, age), (env[0], action, values.max(1), fell, ended)

        (state, age), (seen, action, best, fell, ended) = lax.scan(act, (state, age), length * i + jnp.arange(length))
        # At the step limit a state's own value stands for the next one's, which saves a pass over all next states.
        after = jnp.where(ended, best, jnp.concatenate([best[1:], normalized_q(params, state).max(1)[None]]))
        delta = 1 + 0.99 * ~fell * after - best

        def trace(later: Array, now: Tree) -> Tree:
            return (now[0] + 0.99 * 0.8 * ~now[1] * later,) * 2

        returns = (lax.scan(trace, jnp.zeros(copies), (delta, ended), reverse=True)[1] + best).ravel()
        seen, action = seen.reshape(-1, 4), action.ravel()

        def learn(learner: Tree, rows: Array) -> Tree:
            def loss(params: Tree) -> Tree:
                return ((normalized_q(params, seen[rows])[jnp.arange(batch), action[rows]] - returns[rows]) ** 2).mean()

            return adam(learner, jax.grad(loss)(learner[0]), 1e-3 * (1 - i / 100), 10, 1e-8), None

        epochs = jax.vmap(lambda k: random.permutation(k, copies * length))(random.split(learn_key, 4))
        return (lax.scan(learn, learner, epochs.reshape(-1, batch))[0], state, age), None

    first = with_moments((mlp(key, [4, 128, 128, 2], 1.0), [(jnp.ones(128), jnp.zeros(128))] * 2))
    return lax.scan(rollout, (first, reset(key, copies), jnp.zeros(copies, int)), jnp.arange(100))[0][0][0]


def evaluate(scores: Callable[[Array], Array]) -> Tree:
    def play(carry: Tree, _: Tree) -> Tree:
        state, age, alive = carry
        state, age, _, _, ended = step(random.key(0), state, age, scores(state).argmax(1))
        return (state, age, alive & ~ended), alive

    first = reset(random.key(999), 20), jnp.zeros(20, int), jnp.ones(20, bool)
    return lax.scan(play, first, length=500)[1].sum(0).mean()


def main() -> None:
    algorithm = sys.argv[1]
    scores: dict[str, Callable[[Tree, Array], Array]] = {
        "dqn": lambda net, x: forward(net, x, jax.nn.relu),
        "ppo": lambda net, x: forward(net, x, jnp.tanh),
        "ppo-wide": lambda net, x: forward(net, x, jnp.tanh),
        "pqn": normalized_q,
    }
    trainers: dict[str, Callable[[Array], Tree]] = {
        "dqn": dqn,
        "ppo": ppo,
        "ppo-wide": lambda key: ppo(key, 1024, 300, 1, 4),
        "pqn": pqn,
    }
    train = trainers[algorithm]
    measure(algorithm, train, lambda net: evaluate(lambda x: scores[algorithm](net, x)), int(sys.argv[2]), START)


main()
