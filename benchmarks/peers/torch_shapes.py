"""Time the update of torch_update.py on other networks, in the better layout and number of threads.

Usage: torch_shapes.py SHAPE...   (see UpdateBenchmark.java for the notation)
"""

import copy
import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch import nn


def make_update(shape: str, layout: torch.memory_format) -> Callable[[], None]:
    size, dims, *layers = shape.split("/")
    batch, observation = int(size), [int(dim) for dim in dims.split("x")]
    net = nn.Sequential()
    for layer in layers:
        units, *geometry = map(int, layer.split(":"))
        if geometry:
            net.extend([nn.LazyConv2d(units, geometry[0], geometry[1], geometry[2]), nn.ReLU()])
        else:
            net.extend([nn.Flatten(), nn.LazyLinear(units), nn.ReLU()])
    del net[-1]
    net(torch.zeros(1, *observation))
    pixels = len(observation) > 1
    if pixels:
        net.to(memory_format=layout)  # type: ignore[call-overload, unused-ignore]
        data = torch.randint(0, 256, (2 * batch, *observation), dtype=torch.uint8).contiguous(memory_format=layout)
    else:
        data = torch.randn(2 * batch, *observation)
    target = copy.deepcopy(net)
    adam = torch.optim.Adam(net.parameters(), 1e-4, fused=True)
    action = torch.randint(0, int(layers[-1]), (batch, 1))
    reward = torch.randn(batch)

    def update() -> None:
        x = data / 255 if pixels else data
        with torch.no_grad():
            y = reward + 0.99 * target(x[batch:]).amax(1)
        loss = nn.functional.smooth_l1_loss(net(x[:batch]).gather(1, action)[:, 0], y)
        adam.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        adam.step()

    return update


def median_seconds(shape: str, layout: torch.memory_format, threads: int) -> float:
    torch.set_num_threads(threads)
    update = make_update(shape, layout)
    times: list[float] = []
    while len(times) < 6 or sum(times) < 0.3:
        start = time.perf_counter()
        update()
        times.append(time.perf_counter() - start)
    return statistics.median(times[len(times) // 3 :])


def main() -> None:
    cores = torch.get_num_threads()
    for shape in sys.argv[1:]:
        other = (torch.channels_last, cores) if "x" in shape else (torch.contiguous_format, 1)
        best = min(median_seconds(shape, torch.contiguous_format, cores), median_seconds(shape, *other))
        print(f"torch {shape} ms_per_update={best * 1e3:.4f}")


main()
