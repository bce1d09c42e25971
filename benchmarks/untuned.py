"""Work that the kernels and the defaults were not tuned for."""

import statistics
from typing import Any

from measure import ROUNDS, compare, java, median_milliseconds, peer, settings_file, show, train

SHAPES = [
    "64/17/400/300/6",
    "1/4/64/64/2",
    "32/1/7/7/1",
    "7/11/100/100/3",
    "4096/8/100/100/4",
    "4096/3/7/7/2",
    "1/1000/1024/1024/1000",
    "256/1000/1024/1024/1000",
    "100/1000/100/1000",
    "32/4x84x84/16:8:4:0/32:4:2:0/256/18",
    "64/7x10x10/16:3:1:0/128/6",
    "16/3x64x64/15:3:2:1/30:3:1:1/50:5:3:2/100/15",
    "1/1x28x28/6:5:1:2/16:5:2:0/120/10",
]
AVX2_PEER = {"ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2", "ONEDNN_MAX_CPU_ISA": "AVX2"}
SLOW_MICROSECONDS = 200
CAPACITY = 1_000_000
ONNX = ["--backend", "onnx", "--set", "backend.device=cpu"]


def config(steps: int, copies: int, hidden: list[int], environment: str, **algorithm: Any) -> dict[str, Any]:
    """The settings that decide the amount of work, which peers/sb3_config.py reads too."""
    return {
        "env": environment,
        "steps": steps,
        "copies": copies,
        "eval": {"every_steps": 0, "final_episodes": 1},
        "algorithm": {"network": {"hidden": hidden}, **algorithm},
    }


def ppo(
    steps: int, copies: int, hidden: list[int], rollout: int, batch: int, environment: str = "CartPole-v1"
) -> dict[str, Any]:
    return config(
        steps,
        copies,
        hidden,
        environment,
        id="ppo",
        rollout_steps=rollout,
        batch_size=batch,
        epochs=4,
        shared_trunk=False,
        max_growth=1,
        target_kl=0,
    )


def dqn(steps: int, hidden: list[int], batch: int, memory: str = "uniform", warmup: int = 1000) -> dict[str, Any]:
    plain = {"double_q": False, "dueling": False, "updates_per_round": 1, "target_every_steps": 500, "target_mix": 1}
    settings = config(
        steps, 1, hidden, "CartPole-v1", id="dqn", batch_size=batch, warmup_steps=warmup, train_every_steps=4, **plain
    )
    return settings | {"memory": {"id": memory, "capacity_steps": CAPACITY}}


RUNS = {
    "DQN, 400-300, batch 100": dqn(10_000, [400, 300], 100),
    "DQN, 7-7, batch 1": dqn(20_000, [7, 7], 1),
    "A2C, 1 copy, 100-100": config(15_000, 1, [100, 100], "CartPole-v1", id="a2c", rollout_steps=5),
    "PPO, 256 copies, batch 4,096": ppo(262_144, 256, [64, 64], 32, 4096),
    "PPO, Pendulum, 1024-1024, batch 512": ppo(16_384, 16, [1024, 1024], 128, 512, "Pendulum-v1"),
    "PPO, FrozenLake 8x8, 3 copies": ppo(24_000, 3, [100], 100, 75, "FrozenLake8x8-v1"),
}


def updates(backend: str, flags: list[str], peer_environment: dict[str, str]) -> None:
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(median_milliseconds("UpdateBenchmark", SHAPES, "-p", f"backend={backend}", flags=flags))
        theirs.append(peer("torch_shapes.py", *SHAPES, **peer_environment).numbers("ms_per_update"))
    ratios = [
        compare(shape, statistics.median(a[i] for a in ours), statistics.median(b[i] for b in theirs), "ms", "PyTorch")
        for i, shape in enumerate(SHAPES)
    ]
    show("geometric mean", f"{statistics.geometric_mean(ratios):.2f}x")


def shapes() -> None:
    """One update of other networks, against PyTorch"""
    updates("cpu", [], {})


def shapes_avx2() -> None:
    """The same with both sides held to AVX2"""
    updates("cpu", ["-XX:UseAVX=2"], AVX2_PEER)


def shapes_onnx() -> None:
    """The same on the onnx backend's CPU provider"""
    updates("onnx", [], {})


def full_replay() -> float:
    """Only the steps after the memory is full count. The peer has no prioritized replay, so its own is uniform."""
    file = settings_file(dqn(CAPACITY + 40_000, [100, 100], 32, "prioritized", warmup=CAPACITY))
    theirs = peer("sb3_config.py", file).numbers("after_warmup_s")[0]

    def seconds(*options: str) -> float:
        whole, warmup = (train("--config", file, *options, *steps) for steps in ([], ["--steps", str(CAPACITY)]))
        return float(whole["train_seconds"] - warmup["train_seconds"])

    ratio = compare("DQN, a full prioritized replay of 1M", seconds(), theirs, "s", "SB3")
    compare("  on the onnx backend", seconds(*ONNX), theirs, "s", "SB3")
    return ratio


def runs() -> None:
    """Whole runs with other settings, against Stable-Baselines3's learning time"""
    ratios = []
    for label, settings in RUNS.items():
        file = settings_file(settings)
        theirs = peer("sb3_config.py", file).numbers("learn_s")[0]
        ratios.append(compare(label, train("--config", file)["train_seconds"], theirs, "s", "SB3"))
        compare("  on the onnx backend", train("--config", file, *ONNX)["train_seconds"], theirs, "s", "SB3")
    ratios.append(full_replay())
    settings = ppo(16_384, 8, [64, 64], 128, 256)
    file = settings_file(settings)
    del settings["env"]
    ours = float(java("dev.bellman.benchmarks.Train", settings_file(settings), "ppo", SLOW_MICROSECONDS).output)
    theirs = peer("sb3_config.py", file, SLOW_MICROSECONDS).numbers("learn_s")[0]
    ratios.append(compare(f"PPO, Java API, {SLOW_MICROSECONDS} us in each step", ours, theirs, "s", "SB3"))
    show("geometric mean on the cpu backend", f"{statistics.geometric_mean(ratios):.2f}x")
