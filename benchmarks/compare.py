"""Runs Bellman and its peers in turn and prints the ratios. A ratio above 1 means that Bellman is faster."""

import argparse
import contextlib
import os
import statistics
import sys
from collections.abc import Callable

import atari
import launches
import offline
import scaling
import storage
import sweeping
import untuned
from measure import (
    HERE,
    ROUNDS,
    Timed,
    compare,
    java,
    jmh,
    median_milliseconds,
    median_run,
    peer,
    settings_file,
    show,
    train,
)

NATURE = "4x84x84/32:8:4:0/64:4:2:0/64:3:1:0/512/6"


def zoo(algorithm: str, updates: int, peers: dict[str, str], config: str = "cartpole-zoo") -> None:
    ours: list[Timed] = []
    theirs: dict[str, list[Timed]] = {name: [] for name in peers}
    for seed in range(1, ROUNDS + 1):
        ours.append(train("--config", HERE / "configs" / f"{algorithm}-{config}.yaml", "--seed", seed))
        if ours[-1]["updates"] != updates:
            raise SystemExit(f"Bellman made {ours[-1]['updates']} updates, and the peers make {updates}")
        for name, script in peers.items():
            theirs[name].append(peer(script, algorithm, seed))
    for name, runs in theirs.items():
        for label, key, times in [
            ("learning", "learn_s", [run["train_seconds"] for run in ours]),
            ("whole process", "process_s", [run.seconds for run in ours]),
        ]:
            compare(label, statistics.median(times), statistics.median(run.numbers(key)[0] for run in runs), "s", name)


def dqn() -> None:
    """DQN on CartPole with the RL Zoo's settings"""
    zoo("dqn", 24_704, {"JAX": "jax_cartpole.py", "SB3": "sb3_cartpole.py"})


def ppo() -> None:
    """PPO likewise"""
    zoo("ppo", 7_820, {"JAX": "jax_cartpole.py", "SB3": "sb3_cartpole.py"})


def ppo_wide() -> None:
    """PPO on 1,024 copies of CartPole, with one epoch"""
    zoo("ppo-wide", 1_200, {"JAX": "jax_cartpole.py"}, "cartpole")


def a2c() -> None:
    """A2C likewise"""
    zoo("a2c", 12_500, {"SB3": "sb3_cartpole.py"})


def pqn() -> None:
    """PQN on 32 copies of CartPole"""
    zoo("pqn", 6_400, {"JAX": "jax_cartpole.py"}, "cartpole")


def sac() -> None:
    """SAC on Pendulum with SB3's defaults, and with a small network"""
    steps = 10_000
    for name in ("sac", "sac-small"):
        ours, theirs, compiled = [], [], []
        for seed in range(1, ROUNDS + 1):
            run = train("--config", HERE / "configs" / f"{name}-pendulum-sb3.yaml", "--steps", steps, "--seed", seed)
            if run["updates"] != steps - 100:
                raise SystemExit(f"Bellman made {run['updates']} updates, and the peer makes {steps - 100}")
            ours.append(run["train_seconds"])
            theirs += peer("sb3_gym.py", name, "Pendulum-v1", steps).numbers("learn_s")
            compiled += peer("jax_pendulum.py", name, steps, seed).numbers("learn_s")
        for against, times in [("JAX", compiled), ("SB3", theirs)]:
            compare(f"{name}, learning", statistics.median(ours), statistics.median(times), "s", against)


def nature() -> None:
    """One update of the Nature DQN, on noise and on the games that have ROMs, and its share of a run on pixels"""
    games = atari.games_at_hand()
    for batch in (32, 256):
        ours: dict[str, list[float]] = {frames: [] for frames in ["noise", *games]}
        theirs = []
        for _ in range(ROUNDS):
            for frames, times in ours.items():
                shape = f"{batch}/{NATURE}"
                times += median_milliseconds("UpdateBenchmark", [shape], "-p", f"frames={frames}", seconds=2)
            theirs.append(min(peer("torch_update.py", "cpu", batch).numbers("ms_per_update")))
        for frames, times in ours.items():
            compare(f"batch {batch}, {frames}", statistics.median(times), statistics.median(theirs), "ms", "PyTorch")
    config = HERE / "configs" / "dqn-pixels-nature.yaml"
    seconds = train("--config", config)["train_seconds"]
    rest = train("--config", config, "--set", "algorithm.train_every_steps=1000000")["train_seconds"]
    show(config.name, f"{seconds:.1f} s, and {rest:.1f} s without updates: {1 - rest / seconds:.0%} is in them")


def records() -> None:
    """One PPO update on lists of 5 to 25 elements, and a step on 5 elements under two bounds"""

    def run(*arguments: int) -> list[float]:
        return [float(word) for word in java("dev.bellman.benchmarks.Records", *arguments).output.split()]

    theirs = min(peer("torch_records.py", "5", "25").numbers("us_per_update"))
    compare("batch 256", run(50, 5, 25, 100)[0], theirs, "us", "PyTorch")
    tight, loose = run(8, 5, 5, 10)[1], run(500, 5, 5, 10)[1]
    show("a bound of 500 against 8", f"{loose:.1f} us against {tight:.1f} us a step: {loose / tight:.2f}x")


def gru() -> None:
    """One update of a GRU with resets, sequences x steps x width, against PyTorch's fastest of three ways"""
    shapes = ["4x64x64", "16x64x64", "32x32x256"]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(median_milliseconds("GruBenchmark", shapes, seconds=2))
        theirs.append([min(peer("torch_gru.py", shape).numbers("ms_per_update")) for shape in shapes])
    for i, shape in enumerate(shapes):
        medians = [statistics.median(times[i] for times in side) for side in (ours, theirs)]
        compare(shape, medians[0], medians[1], "ms", "PyTorch")


def q_learning() -> None:
    """Q-learning on the 8x8 FrozenLake, against the same loop on Gymnasium"""
    steps, peer_steps = 50_000_000, 1_000_000
    ours = median_run("q-learning", "FrozenLake8x8-v1", "--steps", steps, "--set", "eval.every_steps=0")
    for table in ("numpy", "lists"):
        theirs = peer("gymnasium_q_learning.py", table, peer_steps).numbers("learn_s")[0] / peer_steps
        compare(
            f"one step; the peer's table in {table}",
            ours["train_seconds"] / steps * 1e9,
            theirs * 1e9,
            "ns",
            "Gymnasium",
        )


def same_bytes() -> None:
    """The weights of one seed with other threads and vectors"""
    for algorithm in ("dqn", "ppo"):
        settings = ["--config", HERE / "configs" / f"{algorithm}-cartpole-zoo.yaml", "--steps", 5120]
        ways = [(1, ""), (2, ""), (2, "-XX:UseAVX=2")]
        hashes = {train(*settings, "--threads", threads, flags=flags)["weights_sha256"] for threads, flags in ways}
        if len(hashes) > 1:
            raise SystemExit(f"The weights of {algorithm} differ: {sorted(hashes)}")
        show(algorithm, "the same with 1 and 2 threads and under -XX:UseAVX=2")


def api() -> None:
    """A loaded policy's action, and training through the Java API against the command line"""
    (result,) = jmh(
        "PolicyBenchmark", "-f", "1", "-bm", "avgt", "-wi", "3", "-w", "1s", "-i", "2", "-r", "1s", "-prof", "gc"
    )
    allocated = result["secondaryMetrics"]["gc.alloc.rate.norm"]["score"]
    show("one action of a 64x64 policy", f"{result['primaryMetric']['score']:.2f} us, {allocated:.1f} bytes allocated")
    config = HERE / "configs" / "ppo-cartpole-zoo.yaml"
    ours = statistics.median(float(java("dev.bellman.benchmarks.Train", config).output) for _ in range(3))
    compare(config.name, ours, median_run("--config", config)["train_seconds"], "s", "rl train")


def streams() -> None:
    """A session with 1,000 streams of CartPole, each on a virtual thread"""
    for line in java("dev.bellman.benchmarks.Streams", "ppo", 1000, 3_000_000).output.splitlines():
        show("ppo", line)


def gym() -> None:
    """PPO on Gymnasium's Acrobot with SB3's defaults, and a round of environments that do nothing"""
    steps = 102_400
    work = untuned.ppo(steps, 8, [64, 64], 256, 64, "gym:Acrobot-v1")
    work["algorithm"]["epochs"] = 10
    ours = median_run("--config", settings_file(work))["train_seconds"]
    compare("learning", ours, peer("sb3_gym.py", "ppo", "Acrobot-v1", steps).numbers("learn_s")[0], "s", "SB3")
    with contextlib.chdir(HERE / "remote"):
        for copies, workers in [(1, 1), (8, 1), (8, 2)]:
            show(
                f"an empty round of {copies} in {workers} workers, 4 times",
                java("Round.java", copies, workers).output.strip(),
            )


def kernels() -> None:
    """Matrix products, rows x depth x columns"""
    shapes = ["64x256x256", "256x64x64", "32x3136x512", "100x400x300", "1024x1024x1024"]
    for shape, milliseconds in zip(shapes, median_milliseconds("GemmBenchmark", shapes), strict=True):
        rows, depth, columns = map(int, shape.split("x"))
        show(shape, f"{2e-6 * rows * depth * columns / milliseconds:.0f} GFLOP/s")


PARTS: dict[str, Callable[[], None]] = {
    part.__name__.replace("_", "-"): part
    for part in [
        dqn,
        ppo,
        ppo_wide,
        a2c,
        pqn,
        sac,
        nature,
        atari.atari_ppo,
        atari.atari_dqn,
        gru,
        records,
        q_learning,
        same_bytes,
        api,
        streams,
        offline.log_updates,
        offline.log_rows,
        gym,
        kernels,
        launches.launches,
        untuned.shapes,
        untuned.shapes_avx2,
        untuned.shapes_onnx,
        untuned.runs,
        scaling.scaling,
        scaling.value_iteration,
        scaling.commands,
        sweeping.sweeps,
        storage.atari_memory,
        storage.long_run,
        storage.logging,
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:<16} {part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="the parts to run; all of them by default")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from {', '.join(PARTS)}")
    os.environ["BELLMAN_PYTHON"] = sys.executable
    for name in names:
        print(f"{name}: {PARTS[name].__doc__}", flush=True)
        PARTS[name]()


main()
