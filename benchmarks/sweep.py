"""Time a sweep against the same runs made one by one, or against a sweep ten times its size.

Usage: sweep.py warm|scale [RL]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

SHORT = {"algorithm": "ppo", "env": "cartpole", "steps": 5000}
TINY = {"algorithm": "q-learning", "env": "frozenlake", "steps": 100, "eval": {"final_episodes": 1}}


def timed(command: list[str | Path]) -> tuple[float, Any]:
    start = time.perf_counter()
    output = subprocess.run([*command, "--json"], check=True, capture_output=True).stdout
    return time.perf_counter() - start, json.loads(output)


def sweep(rl: str, folder: Path, base: object, trials: int) -> tuple[float, list[str]]:
    """The seconds that a sweep over so many seeds takes, and each trial's hash."""
    file = folder / f"{trials}.yaml"
    file.write_text(json.dumps({"base": base, "seeds": list(range(trials))}))
    seconds, result = timed([rl, "sweep", file, "--out", folder / f"sweep-{trials}"])
    summaries = (Path(trial["run"], "summary.json") for trial in result["settings"][0]["trials"])
    return seconds, [json.loads(summary.read_text())["weights_sha256"] for summary in summaries]


def warm(rl: str, folder: Path) -> None:
    together, hashes = sweep(rl, folder, SHORT, 20)
    config = folder / "short.yaml"
    config.write_text(json.dumps(SHORT))
    runs = [timed([rl, "train", "--config", config, "--seed", str(n), "--out", folder / str(n)]) for n in range(20)]
    apart = sum(seconds for seconds, _ in runs)
    print(f"20 trials: sweep {together:.1f} s, one by one {apart:.1f} s, {apart / together:.1f} times as fast")
    if hashes != [summary["weights_sha256"] for _, summary in runs]:
        sys.exit("The weights differ")
    print("The weights are the same")


def scale(rl: str, folder: Path) -> None:
    for trials in (100, 1000):
        seconds, _ = sweep(rl, folder, TINY, trials)
        print(f"{trials} trials: {1000 * seconds / trials:.0f} ms each")


def main() -> None:
    rl = sys.argv[2] if len(sys.argv) > 2 else str(Path(__file__).resolve().parent.parent / "rl")
    subprocess.run([rl, "--version"], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as folder:
        {"warm": warm, "scale": scale}[sys.argv[1]](rl, Path(folder))


if __name__ == "__main__":
    main()
