"""What replay, logs and checkpoints cost in long runs."""

import os
import shutil
import statistics
import time
from pathlib import Path

from measure import Timed, compare, java, scratch, show

MEBIBYTE = 1 << 20


def storage(part: str, folder: Path) -> Timed:
    return java("dev.bellman.benchmarks.Storage", part, folder)


def megabytes(run: Timed, key: str) -> str:
    return ", ".join(f"{value / 1e6:,.0f}" for value in run.numbers(key)) + " MB"


def write_seconds(size: int) -> float:
    """How long the disk takes for plain writes of this size."""
    file, block = scratch(), os.urandom(MEBIBYTE)
    start = time.perf_counter()
    with file.open("wb", buffering=0) as out:
        for _ in range(size // MEBIBYTE):
            out.write(block)
        os.fsync(out.fileno())
    seconds = time.perf_counter() - start
    file.unlink()
    return seconds


def evict(file: Path) -> None:
    with file.open("rb") as cached:
        os.posix_fadvise(cached.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def read_seconds(file: Path) -> float:
    """How long the disk takes for plain reads of this file."""
    evict(file)
    block = bytearray(MEBIBYTE)
    start = time.perf_counter()
    with file.open("rb", buffering=0) as source:
        while source.readinto(block):
            pass
    return time.perf_counter() - start


def atari_memory() -> None:
    """A replay memory of 1M Atari-sized steps: its size, and saving and loading it (needs 8 GB, and 15 GB of disk)"""
    folder = scratch()
    filled = storage("fill", folder)
    show("resident at 0.5M, 1M and 1.5M steps", megabytes(filled, "resident"))
    (checkpoint,) = (folder / "checkpoints").iterdir()
    size = checkpoint.stat().st_size
    show("checkpoint", f"{size / 1e6:,.0f} MB")
    reading, writing = read_seconds(checkpoint), write_seconds(size)
    evict(checkpoint)
    reloaded = storage("reload", folder)
    compare("load", reloaded.numbers("load")[0], reading, "s", "disk")
    compare("save", reloaded.numbers("save")[0], writing, "s", "disk")
    show("peak over loading and saving", megabytes(reloaded, "peak"))
    shutil.rmtree(folder)


def long_run() -> None:
    """100M steps of random play on CartPole"""
    folder = scratch()
    run = storage("cartpole", folder)
    show("resident after each 10M steps", megabytes(run, "resident"))
    show("the log writer's CPU time, of the training thread's", f"{run.numbers('writer')[-1]:.1%}")
    for name in "episodes.arrow", "report.html":
        show(name, f"{(folder / name).stat().st_size / 1e6:.2f} MB")


def logging() -> None:
    """What logs and checkpoints add to random play on CartPole"""
    folder = scratch()
    run = storage("logging", folder)
    bare, stored = run.numbers("bare"), run.numbers("stored")
    extra = [100 * (with_folder / without - 1) for without, with_folder in zip(bare, stored, strict=True)]
    low, median, high = statistics.quantiles(extra)
    show("10M steps without a folder", f"{statistics.median(bare):.3f} s")
    show("extra time for logs, median (quartiles)", f"{median:.1f}% ({low:.1f} to {high:.1f})")
    midway = max(int(file.name.split("-")[0]) for file in (folder / "anxious" / "checkpoints").iterdir()) - 1
    each = (run.numbers("anxious")[0] - statistics.median(stored)) / midway
    show("one checkpoint", f"{1000 * each:.0f} ms")
