"""Time one update of behaviour cloning or IQL in PyTorch, on one thread, and print its microseconds.

The work is that of Bellman's defaults: a batch of 256 drawn from a log in memory, 8 observed numbers, 4 actions,
two layers of 64 and Adam. IQL has a value, two critics with their targets, and a policy.
Usage: torch_offline.py bc|iql
"""

import copy
import sys
import time
from collections.abc import Callable

import torch
from torch import nn
from torch.nn import functional

ROWS, BATCH, WIDTH, OBSERVED, ACTIONS = 100_000, 256, 64, 8, 4


def network(outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(OBSERVED, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs)
    )


def make_update(algorithm: str) -> Callable[[], None]:
    observations, rewards = torch.randn(ROWS + 1, OBSERVED), torch.randn(ROWS)
    actions = torch.randint(ACTIONS, (ROWS,))
    policy, value = network(ACTIONS), network(1)
    critics = nn.ModuleList([network(ACTIONS), network(ACTIONS)])
    targets = copy.deepcopy(critics)
    learned = policy if algorithm == "bc" else nn.ModuleList([policy, value, critics])
    optimizer = torch.optim.Adam(learned.parameters(), fused=True)

    def update() -> None:
        rows = torch.randint(ROWS, (BATCH,))
        seen, taken = observations[rows], actions[rows]
        losses = functional.cross_entropy(policy(seen), taken, reduction="none")
        if algorithm == "iql":
            with torch.no_grad():
                first, second = (target(seen).gather(1, taken[:, None])[:, 0] for target in targets)
                goals = rewards[rows] + 0.99 * value(observations[rows + 1])[:, 0]
            advantages = torch.min(first, second) - value(seen)[:, 0]
            losses = losses * (3 * advantages.detach()).exp().clamp(max=100)
            losses = losses + torch.where(advantages > 0, 0.8, 0.2) * advantages.square()
            for critic in critics:
                losses = losses + (critic(seen).gather(1, taken[:, None])[:, 0] - goals).square()
        optimizer.zero_grad()
        torch.autograd.backward(losses.mean())
        optimizer.step()
        if algorithm == "iql":
            with torch.no_grad():
                for target_weights, weights in zip(targets.parameters(), critics.parameters(), strict=True):
                    target_weights.lerp_(weights, 0.03)

    return update


def main() -> None:
    torch.set_num_threads(1)
    update = make_update(sys.argv[1])
    for _ in range(200):
        update()
    begun = time.perf_counter()
    for _ in range(2000):
        update()
    print(f"us={(time.perf_counter() - begun) / 2000 * 1e6:.1f}")


if __name__ == "__main__":
    main()
