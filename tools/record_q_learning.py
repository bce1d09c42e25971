"""Records updates computed by PyTorch, as the fixtures that quantile DQN and PQN are tested against.

Run from the repository's root: python tools/record_q_learning.py
"""

from typing import Any

import torch
from record_pytorch import ACTIONS, GAMMA, Weights, dense, descend, flat, layers, legal_actions, noise, write
from torch import Tensor
from torch.nn import functional

QUANTILES = 5


def quantiles(weights: Weights, x: Tensor) -> Tensor:
    features = dense(weights, "online/dense0", x).relu()
    outputs = dense(weights, "online/actions", features).reshape(-1, ACTIONS, QUANTILES)
    if "online/state/bias" in weights:
        return dense(weights, "online/state", features)[:, None] + outputs - outputs.mean(1, keepdim=True)
    return outputs


def quantile_dqn(name: str, *, switches: bool) -> None:
    """Ten updates on three batches of four. The switches: double, dueling, masks and a Huber threshold of 0.5."""
    shapes: dict[str, tuple[int, ...]] = {"online/dense0": (3, 8), "online/actions": (8, ACTIONS * QUANTILES)}
    online = layers(shapes | ({"online/state": (8, QUANTILES)} if switches else {}))
    target = {key: value.detach().clone() for key, value in online.items()}
    seen, after, returns, importance = noise(12, 3), noise(12, 3), noise(12), noise(12).abs()
    masks, actions = legal_actions(12)
    discounts = GAMMA * (torch.rand(12) < 0.7)
    data = {"observations": seen, "actions": actions, "returns": returns, "discounts": discounts}
    data |= {"next_observations": after, "next_masks": masks, "weights": importance}
    record = {"data": flat(data), "before": flat(online)}
    optim: Any = torch.optim
    optimizer = optim.Adam(online.values(), 0.01, eps=1e-4)
    levels = (torch.arange(QUANTILES)[:, None] + 0.5) / QUANTILES
    each = torch.arange(4)
    losses = []
    for update in range(1, 11):
        rows = each + 4 * ((update - 1) % 3)
        with torch.no_grad():
            if update % 4 == 0:
                target = {key: value.clone() for key, value in online.items()}
            selector = quantiles(online if switches else target, after[rows]).mean(2)
            best = (selector.masked_fill(~masks[rows], -torch.inf) if switches else selector).argmax(1)
            goals = returns[rows, None] + discounts[rows, None] * quantiles(target, after[rows])[each, best]
        errors = goals[:, None, :] - quantiles(online, seen[rows])[each, actions[rows], :, None]
        sizes = functional.smooth_l1_loss(errors, 0 * errors.detach(), reduction="none", beta=0.5 if switches else 0)
        loss = (importance[rows] * ((levels - (errors < 0).double()).abs() * sizes).mean((1, 2))).mean()
        descend(optimizer, loss, online, 1.0)
        losses.append(loss.detach())
    write("rl-algo-dqn", name, record | {"after": flat(online), "metrics": flat({"train/loss": torch.stack(losses)})})


def normalized_values(weights: Weights, x: Tensor) -> Tensor:
    def norm(name: str, y: Tensor) -> Tensor:
        return functional.layer_norm(y, y.shape[-1:], weights[f"{name}/gain"], weights[f"{name}/bias"]).relu()

    if x.dim() == 4:
        kernel = weights["online/convolution0/weights"].permute(3, 2, 0, 1)
        x = functional.conv2d(x / 255, kernel, weights["online/convolution0/bias"], stride=2)
        x = norm("online/convolution_norm0", x.permute(0, 2, 3, 1)).flatten(1)
    return dense(weights, "online/actions", norm("online/dense_norm0", dense(weights, "online/dense0", x)))


def pqn(name: str, *, images: bool) -> None:
    """Two rounds of six steps of three copies, with masks, terminations and truncations, and three passes over each."""
    copies, length, trace = 3, 18, 0.7
    shapes: dict[str, tuple[int, ...]] = {"online/dense0": (16 if images else 3, 8), "online/actions": (8, ACTIONS)}
    weights = layers(shapes | ({"online/convolution0": (3, 3, 2, 4)} if images else {}))
    for norm, width in ({"dense_norm0": 8} | ({"convolution_norm0": 4} if images else {})).items():
        weights[f"online/{norm}/gain"] = (1 + noise(width) / 4).requires_grad_()
        weights[f"online/{norm}/bias"] = (noise(width) / 4).requires_grad_()
    index = torch.arange(2 * length)
    terminated, truncated = index % 7 == 6, index % 5 == 4
    ended = terminated | truncated
    seen, after = (torch.randint(256, (36, 2, 5, 5)).double() if images else noise(36, 3) for _ in range(2))
    (masks, actions), (next_masks, _) = legal_actions(36), legal_actions(36)
    going_on = index[:-copies][~ended[:-copies]]
    after[going_on], next_masks[going_on] = seen[going_on + copies], masks[going_on + copies]
    rewards = noise(36)
    data = {"observations": seen, "masks": masks, "actions": actions, "rewards": rewards}
    data |= {"terminated": terminated, "truncated": truncated, "next_observations": after, "next_masks": next_masks}
    record = {"data": flat(data), "before": flat(weights)}
    optim: Any = torch.optim
    optimizer = optim.Adam(weights.values(), 0.01, eps=1e-4)
    losses = []
    for rows in index.split(length):
        with torch.no_grad():
            best = normalized_values(weights, after[rows]).masked_fill(~next_masks[rows], -torch.inf).amax(1)
            returns = rewards[rows] + GAMMA * ~terminated[rows] * best
            for row in reversed(range(length - copies)):
                if not ended[rows[row]]:
                    returns[row] = rewards[rows[row]] + GAMMA * (
                        trace * returns[row + copies] + (1 - trace) * best[row]
                    )
        for _ in range(3):
            values = normalized_values(weights, seen[rows]).gather(1, actions[rows, None])[:, 0]
            loss = functional.mse_loss(values, returns)
            descend(optimizer, loss, weights, 1.0)
        losses.append(loss.detach())
    write("rl-algo-dqn", name, record | {"after": flat(weights), "metrics": flat({"train/loss": torch.stack(losses)})})


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    quantile_dqn("quantiles", switches=False)
    quantile_dqn("quantiles-switches", switches=True)
    pqn("pqn", images=False)
    pqn("pqn-images", images=True)


if __name__ == "__main__":
    main()
