"""Time tabular Q-learning on Gymnasium's slippery 8x8 FrozenLake. Usage: gymnasium_q_learning.py STEPS"""

import random
import sys
import time

import gymnasium


def main() -> None:
    steps = int(sys.argv[1])
    env = gymnasium.make("FrozenLake8x8-v1")
    # Lists are faster than NumPy at this size.
    values = [[0.0] * 4 for _ in range(64)]
    state, _ = env.reset(seed=1)
    begun = time.perf_counter()
    for step in range(steps):
        row = values[state]
        explores = random.random() < max(0.1, 1 - 0.9 * step / 500_000)
        action = random.randrange(4) if explores else row.index(max(row))
        state, reward, terminated, truncated, _ = env.step(action)
        row[action] += 0.1 * (float(reward) + (0 if terminated else 0.99 * max(values[state])) - row[action])
        if terminated or truncated:
            state, _ = env.reset()
    print(f"gymnasium q-learning steps={steps} learn_s={time.perf_counter() - begun:.3f}")


main()
