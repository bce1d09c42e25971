"""Time SAC on Pendulum-v1 compiled whole by JAX, environment included, with the settings of sb3_gym.py.

Usage: jax_pendulum.py sac|sac-small STEPS SEED
"""

import sys
import time

START = time.perf_counter()
import jax
import jax.numpy as jnp
from jax import Array, lax, random, tree
from jax_learning import Net, Tree, adam, forward, measure, mlp, with_moments

WARMUP = 100
EPISODE = 200


def reset(key: Array, n: int) -> Array:
    return random.uniform(key, (n, 2), minval=-1) * jnp.array([jnp.pi, 1])


def observe(state: Array) -> Array:
    return jnp.stack([jnp.cos(state[:, 0]), jnp.sin(state[:, 0]), state[:, 1]], 1)


def step(state: Array, action: Array) -> tuple[Array, Array]:
    """Returns the next state and the reward. Actions lie between -1 and 1."""
    (angle, spin), torque = state.T, 2 * action[:, 0]
    cost = ((angle + jnp.pi) % (2 * jnp.pi) - jnp.pi) ** 2 + 0.1 * spin**2 + 0.001 * torque**2
    spin = (spin + 0.05 * (15 * jnp.sin(angle) + 3 * torque)).clip(-8, 8)
    return jnp.stack([angle + 0.05 * spin, spin], 1), -cost


def draw(actor: Net, seen: Array, key: Array) -> tuple[Array, Array]:
    """Returns actions and their log-probabilities."""
    mean, log_deviation = jnp.split(forward(actor, seen, jax.nn.relu), 2, 1)
    log_deviation = log_deviation.clip(-20, 2)
    noise = random.normal(key, mean.shape)
    action = jnp.tanh(mean + jnp.exp(log_deviation) * noise)
    density = -0.5 * (noise**2 + jnp.log(2 * jnp.pi)) - log_deviation - jnp.log(1 - action**2 + 1e-6)
    return action, density[:, 0]


def values(critics: list[Net], seen: Array, action: Array) -> Array:
    return jnp.stack([forward(net, jnp.concatenate([seen, action], 1), jax.nn.relu)[:, 0] for net in critics])


def sac(key: Array, width: int, batch: int, steps: int) -> Tree:
    def learn(learners: Tree, rows: Array, key: Array) -> Tree:
        actor, critics, targets, log_temperature = learners
        seen, taken, reward, after = rows[:, :3], rows[:, 3:4], rows[:, 4], rows[:, 5:]
        next_key, actor_key = random.split(key)
        temperature = jnp.exp(log_temperature[0])
        action, density = draw(actor[0], after, next_key)
        y = reward + 0.99 * (values(targets, after, action).min(0) - temperature * density)
        grads = jax.grad(lambda nets: ((values(nets, seen, taken) - y) ** 2).mean())(critics[0])
        critics = adam(critics, grads, 3e-4, None, 1e-8)
        targets = tree.map(lambda old, new: 0.995 * old + 0.005 * new, targets, critics[0])

        def actor_loss(net: Net) -> Tree:
            action, density = draw(net, seen, actor_key)
            return (temperature * density - values(critics[0], seen, action).min(0)).mean(), -density.mean()

        grads, entropy = jax.grad(actor_loss, has_aux=True)(actor[0])
        actor = adam(actor, grads, 3e-4, None, 1e-8)
        return actor, critics, targets, adam(log_temperature, entropy + 1, 3e-4, None, 1e-8)

    def collect(memory: Array, state: Array, action: Array, t: Array, key: Array) -> tuple[Array, Array]:
        after, reward = step(state, action)
        row = jnp.concatenate([observe(state), action, reward[:, None], observe(after)], 1)
        return lax.dynamic_update_slice(memory, row, (t, 0)), jnp.where((t + 1) % EPISODE, after, reset(key, 1))

    def warm_up(t: Array, env: Tree) -> Tree:
        act_key, env_key = random.split(random.fold_in(key, t))
        return collect(env[0], env[1], random.uniform(act_key, (1, 1), minval=-1), t, env_key)

    def advance(t: Array, carry: Tree) -> Tree:
        learners, (memory, state) = carry
        act_key, env_key, sample_key, learn_key = random.split(random.fold_in(key, t), 4)
        memory, state = collect(memory, state, draw(learners[0][0], observe(state), act_key)[0], t, env_key)
        return learn(learners, memory[random.randint(sample_key, (batch,), 0, t + 1)], learn_key), (memory, state)

    actor_key, *critic_keys = random.split(key, 3)
    actor = mlp(actor_key, [3, width, width, 2], 0.01)
    critics = [mlp(k, [4, width, width, 1], 1.0) for k in critic_keys]
    learners = with_moments(actor), with_moments(critics), critics, with_moments(jnp.zeros(()))
    env = lax.fori_loop(0, WARMUP, warm_up, (jnp.zeros((steps, 8)), reset(key, 1)))
    return lax.fori_loop(WARMUP, steps, advance, (learners, env))[0][0][0]


def evaluate(actor: Net) -> Tree:
    def play(state: Array, _: Tree) -> Tree:
        return step(state, jnp.tanh(forward(actor, observe(state), jax.nn.relu)[:, :1]))

    return lax.scan(play, reset(random.key(999), 20), length=EPISODE)[1].sum(0).mean()


def main() -> None:
    name, steps, seed = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    width, batch = {"sac": (256, 256), "sac-small": (64, 100)}[name]
    measure(name, lambda key: sac(key, width, batch, steps), evaluate, seed, START)


main()
