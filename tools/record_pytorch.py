"""Records updates computed by PyTorch, as the fixtures that DQN and the policy gradients are tested against.

Run from the repository's root: python tools/record_pytorch.py
"""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributions import Categorical, Independent, Normal
from torch.nn import functional

Weights = dict[str, Tensor]
MakeOptimizer = Callable[[Iterable[Tensor]], Any]
GAMMA = 0.9
ACTIONS = 3


def flat(tensors: Weights) -> dict[str, list[float]]:
    return {name: [float(f"{x:.8g}") for x in value.flatten().tolist()] for name, value in tensors.items()}


def write(module: str, name: str, parts: dict[str, dict[str, list[float]]]) -> None:
    path = Path(module, "src/test/resources/pytorch", f"{name}.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(parts, separators=(",", ":")) + "\n")


def noise(*shape: int) -> Tensor:
    return torch.randn(*shape).round(decimals=2)


def layers(shapes: dict[str, tuple[int, ...]]) -> Weights:
    """Weights in Bellman's layout, where the last axis counts a layer's outputs."""
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}/weights"] = (noise(*shape) / 2).requires_grad_()
        weights[f"{name}/bias"] = (noise(shape[-1]) / 4).requires_grad_()
    return weights


def dense(weights: Weights, name: str, x: Tensor) -> Tensor:
    return x @ weights[f"{name}/weights"] + weights[f"{name}/bias"]


def legal_actions(rows: int) -> tuple[Tensor, Tensor]:
    """Random masks, and for each an action that it allows."""
    actions = torch.randint(ACTIONS, (rows,))
    return (torch.rand(rows, ACTIONS) < 0.6) | functional.one_hot(actions, ACTIONS).bool(), actions


def descend(optimizer: Any, loss: Tensor, weights: Weights, max_norm: float) -> None:
    optimizer.zero_grad()
    loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
    nn.utils.clip_grad_norm_(weights.values(), max_norm)
    optimizer.step()


def q_values(weights: Weights, x: Tensor) -> Tensor:
    if x.dim() == 4:
        kernel = weights["online/convolution0/weights"].permute(3, 2, 0, 1)
        x = functional.conv2d(x / 255, kernel, weights["online/convolution0/bias"], stride=2)
        x = x.relu().permute(0, 2, 3, 1).flatten(1)
    features = dense(weights, "online/dense0", x).relu()
    values = dense(weights, "online/actions", features)
    if "online/state/bias" in weights:
        return dense(weights, "online/state", features) + values - values.mean(1, keepdim=True)
    return values


def dqn(name: str, make: MakeOptimizer, *, switches: bool = False, images: bool = False) -> None:
    """Ten updates on three batches of four. The switches: double, dueling, masks, soft updates, squared error."""
    shapes: dict[str, tuple[int, ...]] = {
        "online/dense0": (12 if images else 3, 8),
        "online/actions": (8, ACTIONS),
    }
    shapes |= {"online/convolution0": (3, 3, 2, 2)} if images else {}
    shapes |= {"online/state": (8, 1)} if switches else {}
    online = layers(shapes)
    target = {key: value.detach().clone() for key, value in online.items()}
    seen, after = (torch.randint(256, (12, 2, 6, 8)).double() if images else noise(12, 3) for _ in range(2))
    masks, actions = legal_actions(12)
    returns, discounts, importance = (
        noise(12),
        GAMMA * (torch.rand(12) < 0.7),
        noise(12).abs(),
    )
    data = {
        "observations": seen,
        "actions": actions,
        "returns": returns,
        "discounts": discounts,
    }
    data |= {"next_observations": after, "next_masks": masks, "weights": importance}
    record = {"data": flat(data), "before": flat(online)}
    optimizer = make(online.values())
    losses = []
    for update in range(1, 11):
        rows = torch.arange(4) + 4 * ((update - 1) % 3)
        with torch.no_grad():
            if update % 4 == 0:
                for key, value in target.items():
                    value.lerp_(online[key], 0.25 if switches else 1.0)
            next_values = q_values(target, after[rows])
            selector = q_values(online, after[rows]).masked_fill(~masks[rows], -torch.inf) if switches else next_values
            goal = returns[rows] + discounts[rows] * next_values.gather(1, selector.argmax(1, keepdim=True))[:, 0]
        values = q_values(online, seen[rows]).gather(1, actions[rows, None])[:, 0]
        criterion = nn.MSELoss(reduction="none") if switches else nn.SmoothL1Loss(reduction="none")
        loss = (importance[rows] * criterion(values, goal)).mean()
        descend(optimizer, loss, online, 1.0)
        losses.append(loss.detach())
    record |= {
        "after": flat(online),
        "metrics": flat({"train/loss": torch.stack(losses)}),
    }
    write("rl-algo-dqn", name, record)


def actor_critic(weights: Weights, x: Tensor, masks: Tensor) -> tuple[Any, Tensor]:
    features = dense(weights, "agent/policy/dense0", x).tanh()
    outputs = dense(weights, "agent/policy/head", features)
    if "agent/value/dense0/bias" in weights:
        features = dense(weights, "agent/value/dense0", x).tanh()
    values = dense(weights, "agent/value/head", features)[:, 0]
    if "agent/policy/log_deviation" in weights:  # In the box from -1 to 3.
        normal: Any = Normal
        independent: Any = Independent
        return independent(normal(1 + 2 * outputs, 2 * weights["agent/policy/log_deviation"].exp()), 1), values
    categorical: Any = Categorical
    return categorical(logits=outputs.masked_fill(~masks, -torch.inf)), values


def policy_gradient(
    name: str,
    make: MakeOptimizer,
    steps: int,
    copies: int,
    *,
    shared: bool = False,
    continuous: bool = False,
) -> None:
    """One round of learning. REINFORCE's steps are whole episodes, and PPO makes four passes over one batch."""
    shapes: dict[str, tuple[int, ...]] = {
        "agent/policy/dense0": (3, 8),
        "agent/policy/head": (8, ACTIONS),
    }
    weights = layers(shapes | {"agent/value/head": (8, 1)} | ({} if shared else {"agent/value/dense0": (3, 8)}))
    rows = steps * copies
    masks, actions = legal_actions(rows)
    if continuous:
        weights["agent/policy/log_deviation"] = (noise(ACTIONS) / 4).requires_grad_()
        actions = 1 + 2 * noise(rows, ACTIONS)
    index = torch.arange(rows)
    terminated, truncated = index % 7 == 6, index % 5 == 4
    seen, after, rewards = noise(rows, 3), noise(rows, 3), noise(rows)
    after[:-copies] = torch.where((terminated | truncated)[:-copies, None], after[:-copies], seen[copies:])
    data = {
        "observations": seen,
        "masks": masks,
        "actions": actions,
        "rewards": rewards,
    }
    data |= {
        "terminated": terminated,
        "truncated": truncated,
        "next_observations": after,
    }
    record = {"data": flat(data), "before": flat(weights)}

    with torch.no_grad():
        policy, values = actor_critic(weights, seen, masks)
        old_log_probabilities = policy.log_prob(actions)
        errors = rewards + GAMMA * ~terminated * actor_critic(weights, after, masks)[1] - values
        trace = GAMMA * (1.0 if name == "reinforce" else 0.8) * ~(terminated | truncated)
        advantages = errors.clone()
        for row in reversed(range(rows - copies)):
            advantages[row] += trace[row] * advantages[row + copies]
        returns = advantages + values
        explained_variance = 1 - advantages.var() / returns.var()
        if name != "a2c":
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)

    optimizer = make(weights.values())
    clips = name.startswith("ppo")
    for _ in range(4 if clips else 1):
        policy, values = actor_critic(weights, seen, masks)
        ratios = (policy.log_prob(actions) - old_log_probabilities).exp()
        if clips:
            gains = torch.min(ratios * advantages, ratios.clamp(0.9, 1.1) * advantages)
        else:
            gains = policy.log_prob(actions) * advantages
        entropy, value_loss = (
            policy.entropy().mean(),
            functional.mse_loss(values, returns),
        )
        loss = -gains.mean() - 0.05 * entropy + 0.5 * value_loss
        descend(optimizer, loss, weights, 0.5)
    assert not clips or ((ratios - 1).abs() > 0.1).any(), "clipping never acted"
    metrics = {
        "train/loss": loss,
        "train/entropy_loss": -entropy,
        "train/value_loss": value_loss,
    }
    metrics |= {"train/explained_variance": explained_variance}
    metrics |= {"train/clip_fraction": ((ratios - 1).abs() > 0.1).double().mean()} if clips else {}
    write(
        "rl-algo-reinforce",
        name,
        record | {"after": flat(weights), "metrics": flat(metrics)},
    )


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    optim: Any = torch.optim
    dqn("plain", lambda weights: optim.Adam(weights, 0.01))
    dqn(
        "switches",
        lambda weights: optim.RMSprop(weights, 0.01, 0.95, 1e-3, centered=True),
        switches=True,
    )
    dqn("images", lambda weights: optim.SGD(weights, 0.05, momentum=0.9), images=True)
    policy_gradient("reinforce", lambda weights: optim.SGD(weights, 0.5), 140, 1)
    policy_gradient(
        "a2c",
        lambda weights: optim.RMSprop(weights, 0.01, 0.99, 0.01),
        6,
        3,
        shared=True,
    )
    policy_gradient("ppo", lambda weights: optim.Adam(weights, 0.02, eps=1e-5), 6, 3)
    policy_gradient(
        "ppo-continuous",
        lambda weights: optim.Adam(weights, 0.02, eps=1e-5),
        6,
        3,
        continuous=True,
    )


if __name__ == "__main__":
    main()
