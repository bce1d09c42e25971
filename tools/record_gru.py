"""Records updates of recurrent networks computed by PyTorch, as fixtures for the policy gradients and PQN.

Run from the repository's root: python tools/record_gru.py
"""

from collections.abc import Callable
from typing import Any

import torch
from record_pytorch import ACTIONS, GAMMA, Weights, dense, descend, flat, layers, legal_actions, noise, write
from torch import Tensor, nn
from torch.nn import functional

HIDDEN, WIDTH, SEQUENCE = 5, 4, 3
GATES = ("reset", "update", "candidate")
# From observations and a state: each action's score, a value, and the next state.
Network = Callable[[Tensor, Tensor], tuple[Tensor, Tensor, Tensor]]


def trunk_shapes(name: str) -> dict[str, tuple[int, ...]]:
    sides = {"input": HIDDEN, "state": WIDTH}
    gates = {f"{name}/gru/{gate}/{side}": (size, WIDTH) for gate in GATES for side, size in sides.items()}
    return {f"{name}/dense0": (3, HIDDEN), **gates}


def trunk(weights: Weights, name: str, x: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    """The features and the next state, by PyTorch's own cell."""
    parameters = {}
    for theirs, ours in {"ih": "input", "hh": "state"}.items():
        parameters[f"weight_{theirs}"] = torch.cat([weights[f"{name}/gru/{gate}/{ours}/weights"].T for gate in GATES])
        parameters[f"bias_{theirs}"] = torch.cat([weights[f"{name}/gru/{gate}/{ours}/bias"] for gate in GATES])
    hidden = dense(weights, f"{name}/dense0", x).tanh()
    state = torch.func.functional_call(nn.GRUCell(HIDDEN, WIDTH), parameters, (hidden, state))
    return torch.cat([hidden, state], 1), state


def experience(rows: int, copies: int) -> dict[str, Tensor]:
    """Steps with masks, terminations and truncations."""
    index = torch.arange(rows)
    terminated, truncated = index % 7 == 6, index % 5 == 4
    seen, after = noise(rows, 3), noise(rows, 3)
    (masks, actions), (next_masks, _) = legal_actions(rows), legal_actions(rows)
    going_on = index[:-copies][~(terminated | truncated)[:-copies]]
    after[going_on], next_masks[going_on] = seen[going_on + copies], masks[going_on + copies]
    data = {"observations": seen, "masks": masks, "actions": actions, "rewards": noise(rows)}
    return data | {
        "terminated": terminated,
        "truncated": truncated,
        "next_observations": after,
        "next_masks": next_masks,
    }


def unroll(network: Network, steps: dict[str, Tensor], state: Tensor, stored: list[Tensor]) -> tuple[Tensor, ...]:
    """Each step's scores, value and next state. An empty `stored` is filled; otherwise each sequence starts from it."""
    acting, results = not stored, []
    ended = steps["terminated"] | steps["truncated"]
    for t, rows in enumerate(torch.arange(len(ended)).split(len(state))):
        if acting:
            stored.append(state)
        results.append(network(steps["observations"][rows], stored[t] if t % SEQUENCE == 0 else state))
        state = results[-1][2] * ~ended[rows, None]
    return *(torch.cat(parts) for parts in zip(*results, strict=True)), state


def make_network(name: str) -> tuple[Weights, Network, int]:
    """PPO's value has a trunk and a state of its own."""
    first = "online" if name == "pqn" else "agent/policy"
    head = "online/actions" if name == "pqn" else "agent/policy/head"
    shapes = trunk_shapes(first) | {head: (HIDDEN + WIDTH, ACTIONS)}
    shapes |= {} if name == "pqn" else {"agent/value/head": (HIDDEN + WIDTH, 1)}
    weights = layers(shapes | (trunk_shapes("agent/value") if name == "ppo" else {}))

    def network(x: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features, next_state = trunk(weights, first, x, state[:, :WIDTH])
        scores = dense(weights, head, features)
        if name == "ppo":
            features, value_state = trunk(weights, "agent/value", x, state[:, WIDTH:])
            next_state = torch.cat([next_state, value_state], 1)
        return scores, (scores if name == "pqn" else dense(weights, "agent/value/head", features))[:, 0], next_state

    return weights, network, WIDTH * (2 if name == "ppo" else 1)


def record(name: str, rounds: int, length: int, copies: int, *, epochs: int, trace: float) -> None:
    """Rounds of `length` steps of each copy, with the state carried from one to the next."""
    weights, network, width = make_network(name)
    data = experience(rounds * length * copies, copies)
    recorded = {"data": flat(data), "before": flat(weights)}
    optim: Any = torch.optim
    categorical: Any = torch.distributions.Categorical
    optimizer = optim.Adam(weights.values(), 0.02, eps=1e-4)
    state, losses = torch.zeros(copies, width), []
    for rows in torch.arange(len(data["rewards"])).split(length * copies):
        steps = {key: column[rows] for key, column in data.items()}
        stored: list[Tensor] = []
        with torch.no_grad():
            scores, values, next_states, state = unroll(network, steps, state, stored)
            next_scores, next_values, _ = network(steps["next_observations"], next_states)
            scores = scores.masked_fill(~steps["masks"], -torch.inf)
            if name == "pqn":
                values, next_values = scores.amax(1), next_scores.masked_fill(~steps["next_masks"], -torch.inf).amax(1)
            old = categorical(logits=scores).log_prob(steps["actions"])
            advantages = steps["rewards"] + GAMMA * ~steps["terminated"] * next_values - values
            goes_on = ~(steps["terminated"] | steps["truncated"])
            for row in reversed(range(len(rows) - copies)):
                advantages[row] += GAMMA * trace * goes_on[row] * advantages[row + copies]
            returns = advantages + values
            if name != "a2c":
                advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        for _ in range(epochs):
            scores, values, _, _ = unroll(network, steps, stored[0], stored)
            if name == "pqn":
                loss = functional.mse_loss(scores.gather(1, steps["actions"][:, None])[:, 0], returns)
            else:
                policy = categorical(logits=scores.masked_fill(~steps["masks"], -torch.inf))
                taken = policy.log_prob(steps["actions"])
                ratios = (taken - old).exp()
                clipped = torch.min(ratios * advantages, ratios.clamp(0.9, 1.1) * advantages)
                gains = clipped if name == "ppo" else taken * advantages
                loss = -gains.mean() - 0.05 * policy.entropy().mean() + 0.5 * functional.mse_loss(values, returns)
            descend(optimizer, loss, weights, 0.5)
        losses.append(loss.detach())
    metrics = flat({"train/loss": torch.stack(losses if name == "pqn" else losses[-1:])})
    module = "rl-algo-dqn" if name == "pqn" else "rl-algo-reinforce"
    write(module, f"{name}-gru", recorded | {"after": flat(weights), "metrics": metrics})


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    record("reinforce", 1, 35, 1, epochs=1, trace=1)
    record("a2c", 2, 6, 3, epochs=1, trace=0.8)
    record("ppo", 2, 6, 3, epochs=4, trace=0.8)
    record("pqn", 2, 6, 3, epochs=3, trace=0.7)


if __name__ == "__main__":
    main()
