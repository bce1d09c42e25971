"""Time one PPO update of Bellman's record network in PyTorch, with the elements packed and with them padded.

The work: 256 rows of 4 numbers and a list of 6 numbers an element, a policy and a value network, clipping, Adam.
Batches are ready beforehand, which Bellman's figure does not assume. Usage: torch_records.py LEAST MOST
"""

import statistics
import sys
import time

import torch
from torch import nn

BATCH, STATE, ELEMENT, WIDTH = 256, 5, 6, 32


class Lists:
    """The elements of a batch, and the moves between them and its rows."""

    def __init__(self, lengths: torch.Tensor, packed: bool) -> None:
        self.packed, self.lengths = packed, lengths[:, None].float()
        self.present = torch.arange(int(lengths.max())) < lengths[:, None]
        self.owners = torch.repeat_interleave(torch.arange(BATCH), lengths)
        self.values = torch.randn(len(self.owners), ELEMENT) if packed else torch.randn(*self.present.shape, ELEMENT)

    def spread(self, rows: torch.Tensor) -> torch.Tensor:
        return rows.index_select(0, self.owners) if self.packed else rows[:, None]

    def sum(self, x: torch.Tensor) -> torch.Tensor:
        if self.packed:
            return torch.zeros(BATCH, x.shape[1]).index_add(0, self.owners, x)
        return (x * self.present[..., None]).sum(1)

    def logits(self, scores: torch.Tensor) -> torch.Tensor:
        if self.packed:
            return torch.full(self.present.shape, -1e30).masked_scatter(self.present, scores[:, 0])
        return scores[..., 0].masked_fill(~self.present, -1e30)


class Elements(nn.Module):
    def __init__(self, context: int) -> None:
        super().__init__()
        self.own, self.shared = nn.Linear(ELEMENT, WIDTH), nn.Linear(context, WIDTH)
        self.dense = nn.Linear(WIDTH, WIDTH)

    def forward(self, lists: Lists, context: torch.Tensor) -> torch.Tensor:
        return self.dense((self.own(lists.values) + lists.spread(self.shared(context))).relu()).relu()


class Trunk(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.elements = Elements(STATE)
        self.dense = nn.Sequential(nn.Linear(STATE + 2 * WIDTH, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU())

    def forward(self, lists: Lists, state: torch.Tensor) -> torch.Tensor:
        hidden = self.elements(lists, state)
        sums = lists.sum(hidden)
        return self.dense(torch.cat([state, sums / lists.lengths, lists.sum(hidden * hidden) / (sums + 0.01)], 1))


def microseconds(least: int, most: int, packed: bool) -> float:
    policy, value, pick = Trunk(), Trunk(), Elements(64 + STATE)
    score, worth = nn.Linear(WIDTH, 1), nn.Linear(64, 1)
    weights = list(nn.ModuleList([policy, value, pick, score, worth]).parameters())
    optimizer = torch.optim.Adam(weights, 5e-4, fused=True)
    lists = Lists(torch.randint(least, most + 1, (BATCH,)), packed)
    state, (old, advantages, returns) = torch.randn(BATCH, STATE), torch.randn(3, BATCH)
    actions = torch.zeros(BATCH, 1, dtype=torch.long)
    times = []
    for _ in range(400):
        start = time.perf_counter()
        logs = lists.logits(score(pick(lists, torch.cat([policy(lists, state), state], 1)))).log_softmax(1)
        ratios = (logs.gather(1, actions)[:, 0] - old).exp()
        loss = -torch.min(ratios * advantages, ratios.clamp(0.8, 1.2) * advantages).mean()
        loss += (
            0.03 * (logs.exp() * logs).sum(1).mean()
            + 0.5 * (worth(value(lists, state))[:, 0] - returns).square().mean()
        )
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 0.5)
        optimizer.step()
        times.append(time.perf_counter() - start)
    return 1e6 * statistics.median(times[100:])


for layout in (True, False):
    print(f"packed={layout} us_per_update={microseconds(int(sys.argv[1]), int(sys.argv[2]), layout):.1f}")
