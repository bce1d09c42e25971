"""Time tabular Q-learning on Gymnasium's slippery 8x8 FrozenLake, with the table in NumPy (usual) or lists (faster).

Usage: gymnasium_q_learning.py numpy|lists STEPS
"""

import random
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

TABLES: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "numpy": (np.zeros((64, 4)), np.ndarray.argmax, np.ndarray.max),
    "lists": ([[0.0] * 4 for _ in range(64)], lambda row: row.index(max(row)), max),
}


def main() -> None:
    values, best, highest = TABLES[sys.argv[1]]
    steps = int(sys.argv[2])
    env = gymnasium.make("FrozenLake8x8-v1")
    state, _ = env.reset(seed=1)
    begun = time.perf_counter()
    for step in range(steps):
        row = values[state]
        explores = random.random() < max(0.1, 1 - 0.9 * step / 500_000)
        action = random.randrange(4) if explores else int(best(row))
        state, reward, terminated, truncated, _ = env.step(action)
        row[action] += 0.1 * (float(reward) + (0 if terminated else 0.99 * highest(values[state])) - row[action])
        if terminated or truncated:
            state, _ = env.reset()
    print(f"gymnasium q-learning steps={steps} learn_s={time.perf_counter() - begun:.3f}")


main()
