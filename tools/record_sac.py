"""Records soft actor-critic's updates as PyTorch computes them, as the fixtures that sac is tested against.

Run from the repository's root: python tools/record_sac.py
"""

import math
from typing import Any

import torch
from record_pytorch import GAMMA, Weights, dense, descend, flat, layers, noise, write
from torch import Tensor
from torch.distributions import Normal, TanhTransform, TransformedDistribution
from torch.nn import functional

ACTIONS = 2
WIDTH = 6
TWINS = ("first", "second")
LOW, HIGH = torch.tensor([-2.0, 10.0]), torch.tensor([2.0, 30.0])


class Randomness:
    """Draws noise and dropout masks, and keeps the numbers from which Bellman would make the same."""

    def __init__(self, dropout: float) -> None:
        self.dropout = dropout
        self.normals: list[float] = []
        self.uniforms: list[float] = []

    def normal(self, like: Tensor) -> Tensor:
        drawn = noise(*like.shape)
        self.normals += drawn.flatten().tolist()
        return drawn

    def drop(self, x: Tensor) -> Tensor:
        if not self.dropout:
            return x
        dropped = functional.dropout(x, self.dropout)
        zeros = (dropped == 0).flatten().nonzero()[:, 0].tolist()
        for before, after in zip([-1, *zeros], [*zeros, x.numel()], strict=True):
            self.uniforms.append(1 - (1 - self.dropout) ** (after - before - 0.5))
        return dropped


def act(policy: Weights, x: Tensor, random: Randomness) -> tuple[Tensor, Tensor]:
    mean, log_deviation = dense(policy, "policy/head", dense(policy, "policy/dense0", x).relu()).chunk(2, 1)
    deviation = log_deviation.clamp(-20, 2).exp()
    squash = TanhTransform(cache_size=1)
    actions: Any = squash(mean + deviation * random.normal(mean))
    distribution: Any = TransformedDistribution(Normal(mean, deviation), [squash])
    return actions, distribution.log_prob(actions).sum(1)


def values(critics: Weights, x: Tensor, actions: Tensor, random: Randomness) -> Tensor:
    """Both critics' values, as two rows."""
    rows = []
    for name in (f"critics/{twin}" for twin in TWINS):
        hidden = random.drop(dense(critics, f"{name}/dense0", torch.cat([x, actions], 1)))
        if random.dropout:
            gain, bias = (critics[f"{name}/dense_norm0/{part}"] for part in ("gain", "bias"))
            hidden = functional.layer_norm(hidden, [WIDTH], gain, bias)
        rows.append(dense(critics, f"{name}/head", hidden.relu())[:, 0])
    return torch.stack(rows)


def sac(name: str, *, droq: bool = False) -> None:
    """Ten updates on three batches of four. DroQ: layer norm, dropout, the critics' mean, half the policy updates."""
    policy = layers({"policy/dense0": (3, WIDTH), "policy/head": (WIDTH, 2 * ACTIONS)})
    critics: Weights = {}
    for twin in TWINS:
        critics |= layers({f"critics/{twin}/dense0": (3 + ACTIONS, WIDTH), f"critics/{twin}/head": (WIDTH, 1)})
        for part in ("gain", "bias") if droq else ():
            critics[f"critics/{twin}/dense_norm0/{part}"] = noise(WIDTH).requires_grad_()
    targets = {key: value.detach().clone() for key, value in critics.items()}
    log_temperature = torch.tensor(math.log(0.5), requires_grad=True)
    temperature = {"temperature/log": log_temperature}
    seen, after, taken = noise(12, 3), noise(12, 3), (2 * torch.rand(12, ACTIONS) - 1).round(decimals=2)
    returns, discounts, importance = noise(12), GAMMA * (torch.rand(12) < 0.7), noise(12).abs()
    data = {"observations": seen, "actions": LOW + (HIGH - LOW) * (taken + 1) / 2, "returns": returns}
    data |= {"discounts": discounts, "next_observations": after, "weights": importance}
    record = {"data": flat(data), "before": flat(policy | critics)}
    optim: Any = torch.optim
    critic_adam, policy_adam = optim.Adam(critics.values(), 0.01), optim.Adam(policy.values(), 0.01)
    temperature_adam = optim.Adam(temperature.values(), 0.05)
    random = Randomness(0.25 if droq else 0)
    losses = []
    for update in range(1, 11):
        rows = torch.arange(4) + 4 * ((update - 1) % 3)
        alpha = log_temperature.detach().exp()
        with torch.no_grad():
            actions, logs = act(policy, after[rows], random)
            soft = values(targets, after[rows], actions, random).amin(0) - alpha * logs
        errors = returns[rows] + discounts[rows] * soft - values(critics, seen[rows], taken[rows], random)
        loss = (importance[rows] * errors.square()).mean(1).sum() / 2
        descend(critic_adam, loss, critics, math.inf)
        losses.append(loss.detach())
        for key, value in targets.items():
            value.lerp_(critics[key].detach(), 0.25)
        if droq and update % 2:
            continue
        actions, logs = act(policy, seen[rows], random)
        both = values(critics, seen[rows], actions, random)
        descend(policy_adam, (alpha * logs - (both.mean(0) if droq else both.amin(0))).mean(), policy, math.inf)
        descend(temperature_adam, -(log_temperature * (logs.detach() - ACTIONS)).mean(), temperature, math.inf)
    followers = {key.replace("critics", "targets"): value for key, value in targets.items()}
    record |= {
        "random": flat({"normals": torch.tensor(random.normals), "uniforms": torch.tensor(random.uniforms)}),
        "after": flat(policy | critics | followers | temperature),
        "metrics": flat({"train/loss": torch.stack(losses), "errors": errors.abs().mean(0)}),
    }
    write("rl-algo-sac", name, record)


def main() -> None:
    torch.manual_seed(0)
    torch.set_default_dtype(torch.float64)
    sac("plain")
    sac("droq", droq=True)


if __name__ == "__main__":
    main()
