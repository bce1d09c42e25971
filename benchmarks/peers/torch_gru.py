"""Time one update of a recurrent network in PyTorch, in three ways of resetting the state where an episode ends.

The work: a dense layer, a GRU, a head on both, squared error, backward, Adam. One step in 50 starts an episode.
Usage: torch_gru.py SEQUENCESxSTEPSxWIDTH
"""

import itertools
import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn

INPUTS, OUTPUTS, MEAN_EPISODE = 8, 4, 50
# From inputs [steps, sequences, width] to the state after each step. The module holds its weights.
Layer = tuple[nn.Module, Callable[[Tensor], Tensor]]


def cell_loop(starts: Tensor, width: int) -> Layer:
    cell, keeps = nn.GRUCell(width, width), (~starts).float()[:, :, None].unbind()

    def run(x: Tensor) -> Tensor:
        states = [torch.zeros(x.shape[1:])]
        for step, keep in zip(x.unbind(), keeps, strict=True):
            states.append(cell(step, states[-1] * keep))
        return torch.stack(states[1:])

    return cell, run


def between_resets(starts: Tensor, width: int) -> Layer:
    """nn.GRU on each stretch of steps in which no sequence resets."""
    gru, keeps = nn.GRU(width, width), (~starts).float()[:, :, None]
    cuts = [*starts.any(1).nonzero()[:, 0].tolist(), len(starts)]
    lengths = [end - start for start, end in itertools.pairwise(cuts)]

    def run(x: Tensor) -> Tensor:
        state, parts = torch.zeros(1, *x.shape[1:]), []
        for start, stretch in zip(cuts, x.split(lengths), strict=False):  # type: ignore[no-untyped-call, unused-ignore]
            part, state = gru(stretch, state * keeps[start])
            parts.append(part)
        return torch.cat(parts)

    return gru, run


def padded_episodes(starts: Tensor, width: int) -> Layer:
    """One call of nn.GRU, on the episodes side by side."""
    gru = nn.GRU(width, width)
    episode = (starts.T.flatten().cumsum(0) - 1).reshape(starts.T.shape).T
    times = torch.arange(len(starts))[:, None]
    age = times - (times * starts).cummax(0).values
    shape = (int(age.max()) + 1, int(episode.max()) + 1, width)

    def run(x: Tensor) -> Tensor:
        states: Tensor = gru(torch.zeros(shape).index_put((age, episode), x))[0]
        return states[age, episode]

    return gru, run


def milliseconds(make: Callable[[Tensor, int], Layer], sequences: int, steps: int, width: int) -> float:
    torch.manual_seed(1)
    starts = torch.rand(steps, sequences) < 1 / MEAN_EPISODE
    starts[0] = True
    seen, targets = torch.randn(steps, sequences, INPUTS), torch.randn(steps, sequences, OUTPUTS)
    first, (recurrent, run), head = nn.Linear(INPUTS, width), make(starts, width), nn.Linear(2 * width, OUTPUTS)
    adam = torch.optim.Adam(nn.ModuleList([first, recurrent, head]).parameters(), 1e-4, fused=True)
    times = []
    for _ in range(45):
        start = time.perf_counter()
        hidden = first(seen).relu()
        loss = nn.functional.mse_loss(head(torch.cat([hidden, run(hidden)], 2)), targets)
        adam.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        adam.step()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[15:])


def main() -> None:
    for make in (cell_loop, between_resets, padded_episodes):
        print(f"{make.__name__} ms_per_update={milliseconds(make, *map(int, sys.argv[1].split('x'))):.3f}")


main()
