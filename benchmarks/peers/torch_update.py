"""Time one DQN update of the Nature CNN in PyTorch: eager, and (on CUDA) captured as a CUDA graph, in both layouts.

The work: uint8 batch from host memory, target forward, online forward and backward, Huber loss, Adam.
Usage: torch_update.py cpu|cuda [BATCH ...]
"""

import copy
import itertools
import statistics
import sys
import time
from collections.abc import Callable

import torch
from torch import nn


def make_update(device: str, batch: int, graphed: bool, layout: torch.memory_format) -> Callable[[], None]:
    net = nn.Sequential(
        nn.Conv2d(4, 32, 8, 4),
        nn.ReLU(),
        nn.Conv2d(32, 64, 4, 2),
        nn.ReLU(),
        nn.Conv2d(64, 64, 3, 1),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(3136, 512),
        nn.ReLU(),
        nn.Linear(512, 6),
    )
    net.to(device, memory_format=layout)  # type: ignore[call-overload, unused-ignore]
    target = copy.deepcopy(net)
    adam = torch.optim.Adam(net.parameters(), 1e-4, fused=True, capturable=graphed)
    host = torch.randint(0, 256, (2 * batch, 4, 84, 84), dtype=torch.uint8).contiguous(memory_format=layout)
    if device == "cuda":
        host = host.pin_memory()
    frames = host.to(device, copy=True)
    action = torch.randint(0, 6, (batch, 1), device=device)
    reward = torch.randn(batch, device=device)

    def step() -> None:
        with torch.no_grad():
            y = reward + 0.99 * target(frames[batch:] / 255).amax(1)
        loss = nn.functional.smooth_l1_loss(net(frames[:batch] / 255).gather(1, action)[:, 0], y)
        adam.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        adam.step()

    run = step
    if graphed:
        side = torch.cuda.Stream()  # type: ignore[no-untyped-call, unused-ignore]
        with torch.cuda.stream(side):
            for _ in range(5):
                step()
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            step()
        run = graph.replay

    def update() -> None:
        frames.copy_(host, non_blocking=True)
        run()
        if device == "cuda":
            torch.cuda.synchronize()

    return update


def main() -> None:
    device = sys.argv[1]
    torch.backends.cudnn.benchmark = True
    modes = [False, True] if device == "cuda" else [False]
    layouts = {"channels-first": torch.contiguous_format, "channels-last": torch.channels_last}
    for batch, graphed, layout in itertools.product(map(int, sys.argv[2:] or ["32"]), modes, layouts):
        update = make_update(device, batch, graphed, layouts[layout])
        times = []
        for _ in range(300 if device == "cuda" else 60):
            start = time.perf_counter()
            update()
            times.append(time.perf_counter() - start)
        median = statistics.median(times[len(times) // 3 :])
        mode = "cuda-graph" if graphed else "eager"
        print(f"{device} batch={batch} {mode} {layout} ms_per_update={median * 1e3:.3f}")


main()
