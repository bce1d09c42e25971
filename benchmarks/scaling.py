"""How time grows with size, and falls with cores."""

import os
import random
import statistics
from pathlib import Path
from typing import Any

from measure import java, median_seconds, rl, scratch, settings_file, show, train

WIDE = {"network": {"hidden": [256, 256]}, "batch_size": 4096, "rollout_steps": 32, "epochs": 4}
# Evaluation, logs and checkpoints are as by default.
LARGE: dict[str, dict[str, Any]] = {
    "ppo": {"env": "cartpole", "steps": 1_966_080, "copies": 1024, "algorithm": {"id": "ppo", **WIDE}},
    "pqn": {"env": "cartpole", "steps": 2_949_120, "copies": 1024, "algorithm": {"id": "pqn", **WIDE}},
    "dqn": {"env": "paddle", "steps": 24_000, "algorithm": {"id": "dqn", "batch_size": 128, "train_every_steps": 16}},
    "sac": {
        "env": "pendulum",
        "steps": 4000,
        "algorithm": {"id": "sac", "batch_size": 512, "network": {"hidden": [256, 256]}},
    },
}


def scaling() -> None:
    """Large runs on 1, 2, 4 and more threads, and the share of their work that is serial"""
    cores = os.cpu_count() or 1
    counts = sorted({2**power for power in range(cores.bit_length())} | {cores})
    for name, settings in LARGE.items():
        file = settings_file(settings)
        seconds = [train("--config", file, "--threads", threads)["train_seconds"] for threads in counts]
        for threads, taken in zip(counts, seconds, strict=True):
            show(f"{name}, threads: {threads}", f"{taken:9.3g} s {seconds[0] / taken:7.2f}x")
        show(name, java("dev.bellman.benchmarks.SerialShare", file, scratch()).output)


def lake(side: int) -> Path:
    """A map with a hole in one cell of fifty."""
    chance = random.Random(1)
    cells = ["S", *("H" if chance.random() < 0.02 else "F" for _ in range(side * side - 2)), "G"]
    file = scratch(".txt")
    file.write_text("\n".join("".join(cells[row * side : (row + 1) * side]) for row in range(side)))
    return file


def value_iteration() -> None:
    """The cost of a sweep, from a 100x100 map to a 1000x1000 one"""
    for side in (100, 316, 1000):
        timed = train(
            "value-iteration", "frozenlake", "--set", f"env.map={lake(side)}", "--set", "eval.final_episodes=1"
        )
        sweep = timed["train_seconds"] / timed["updates"]
        show(
            f"{side}x{side}",
            f"{timed['updates']} sweeps of {sweep * 1e3:.3g} ms: {sweep * 1e9 / side**2:.1f} ns a state",
        )


def command_seconds(size: int) -> dict[str, float]:
    steps, width = 50_000 * size, round(64 * size**0.5)
    trained = train("a2c", "cartpole", "--steps", steps, "--set", f"algorithm.network.hidden=[{width},{width}]")
    run = trained["run"]
    base = {"algorithm": "q-learning", "env": "frozenlake", "steps": 100_000}
    sweep = settings_file({"base": base, "seeds": list(range(3 * size)), "grid": {"algorithm.gamma": [0.98, 0.99]}})
    usual = train("a2c", "cartpole", "--steps", steps)["run"]
    return {
        "eval: 100 episodes": rl("eval", usual, "--episodes", 100 * size).seconds,
        "resume: one more batch after 50,000 steps": rl("resume", usual, "--steps", steps + 1000).seconds,
        "report: 50,000 steps": rl("report", usual, "--out", scratch(".html")).seconds,
        "export: layers of 4,096 weights": rl("export", run, "--out", scratch(".onnx")).seconds,
        "sweep: 6 trials": rl("sweep", sweep, "--out", scratch()).seconds,
    }


def commands() -> None:
    """Start-up, and the other commands at their usual size and at ten times that"""
    for command in ("--help", "list"):
        show(f"rl {command}", f"{median_seconds(command):.2f} s")
    rounds = [(command_seconds(1), command_seconds(10)) for _ in range(3)]
    for label in rounds[0][0]:
        usual, larger = (statistics.median(sizes[size][label] for sizes in rounds) for size in (0, 1))
        show(label, f"{usual:.2f} s; ten times that: {larger:.2f} s")
