"""Records what Gymnasium's classic environments do, as the fixtures that Bellman's own are tested against.

Run from the repository's root: python tools/record_gymnasium.py
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

Policy = Callable[[Any], Any]
RANDOM = np.random.default_rng(0)


def write(module: str, name: str, lines: Iterable[str]) -> None:
    path = Path(module, "src/test/resources", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def episodes(name: str, policies: list[Policy]) -> Iterable[str]:
    """A line 'start STATE...' for each episode, then 'ACTION REWARD TERMINATED OBSERVATION...' for each step."""
    env: Any = gym.make(name)
    for seed, policy in enumerate(policies):
        observation, _ = env.reset(seed=seed)
        yield " ".join(["start", *(repr(float(x)) for x in env.unwrapped.state)])
        ended = False
        while not ended:
            action = policy(observation)
            observation, reward, terminated, truncated, _ = env.step(action)
            ended = terminated or truncated
            yield " ".join(map(str, [np.ravel(action)[0], float(reward), int(terminated), *observation]))


def table(**arguments: Any) -> Iterable[str]:
    """A line 'STATE ACTION PROBABILITY NEXT REWARD TERMINATED' for each outcome."""
    env: Any = gym.make("FrozenLake-v1", **arguments).unwrapped
    for state, actions in env.P.items():
        for action, outcomes in actions.items():
            for probability, following, reward, terminated in outcomes:
                yield f"{state} {action} {probability:.12g} {following} {reward:g} {int(terminated)}"


def torque(value: float) -> Any:
    return np.array([value], dtype=np.float32)


def main() -> None:
    cartpole: list[Policy] = [
        lambda _: RANDOM.integers(2),
        lambda _: 0,
        lambda _: 1,
        lambda o: int(o[2] + 0.3 * o[3] > 0.06),  # Leans, and so runs off the track.
    ]
    write("rl-env-cartpole", "gymnasium.txt", episodes("CartPole-v1", cartpole))
    pendulum: list[Policy] = [lambda _: torque(RANDOM.uniform(-3, 3)), lambda o: torque(2 * np.sign(o[2]))]
    write("rl-env-pendulum", "gymnasium.txt", episodes("Pendulum-v1", pendulum))
    mountaincar: list[Policy] = [
        lambda _: RANDOM.integers(3),
        lambda o: 2 if o[1] >= 0 else 0,
        lambda o: 2 if o[1] > 0 else 0,
    ]
    write("examples/mountaincar", "gymnasium.txt", episodes("MountainCar-v0", mountaincar))
    write("rl-env-frozenlake", "4x4-slippery.txt", table(map_name="4x4"))
    write("rl-env-frozenlake", "8x8-slippery.txt", table(map_name="8x8"))
    write("rl-env-frozenlake", "wide-firm.txt", table(desc=["SFFHG", "FHFFS"], is_slippery=False))


if __name__ == "__main__":
    main()
