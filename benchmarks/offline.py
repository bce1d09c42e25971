"""Time learning from logs: an update beside PyTorch's, and whole runs on logs of growing length in a heap of 1 GB."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from measure import compare, peer, scratch, show, train
from pyarrow import csv, parquet

OBSERVED = [f"x{i}" for i in range(8)]
COLUMNS = ["--set", f"data.observation=[{', '.join(OBSERVED)}]"]


def write_log(rows: int, suffix: str) -> Path:
    """Episodes of 100 rows, of which 1,000 are under way at once."""
    random = np.random.default_rng(1)
    seen = random.normal(size=(8, rows)).astype(np.float32)
    index = np.arange(rows)
    table = pa.table(
        dict(zip(OBSERVED, seen, strict=True))
        | {"episode": index // 100_000 * 1000 + index % 1000, "action": seen[:4].argmax(axis=0), "reward": seen[4]}
    )
    file = scratch(suffix)
    (csv.write_csv if suffix == ".csv" else parquet.write_table)(table, file)
    return file


def log_updates() -> None:
    """One update of bc and iql at width 64"""
    log = write_log(100_000, ".parquet")
    for algorithm, steps in (("bc", 100_000), ("iql", 30_000)):
        settings = ["--steps", steps, "--threads", 1, "--set", "data.estimate_updates=0"]
        ours = train(algorithm, "--data", log, *COLUMNS, *settings)["train_seconds"] / steps * 1e6
        compare(f"{algorithm}, one update", ours, peer("torch_offline.py", algorithm).numbers("us")[0], "us", "PyTorch")


def log_rows() -> None:
    """Logs of 1M to 10M rows in a heap of 1 GB"""
    for suffix in (".csv", ".parquet"):
        for count in (1_000_000, 3_000_000, 10_000_000):
            log = write_log(count, suffix)
            settings = ["--steps", 1000, "--set", "data.estimate_updates=0"]
            timed = train("iql", "--data", log, *COLUMNS, *settings, flags="-Xmx1g")
            show(f"{count:,} rows of {suffix}, read and 1,000 updates", f"{timed.seconds:9.1f} s")
            log.unlink()
