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


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    quantile_dqn("quantiles", switches=False)
    quantile_dqn("quantiles-switches", switches=True)


if __name__ == "__main__":
    main()
