"""What a sweep saves, and how its cost grows."""

import json
from pathlib import Path
from typing import Any

from measure import Timed, compare, rl, scratch, settings_file, show, train

SHORT = {"algorithm": "ppo", "env": "cartpole", "steps": 5000}
TINY = {"algorithm": "q-learning", "env": "frozenlake", "steps": 100, "eval": {"final_episodes": 1}}


def sweep(base: dict[str, Any], trials: int) -> Timed:
    return rl("sweep", settings_file({"base": base, "seeds": list(range(trials))}), "--out", scratch(), "--json")


def sweeps() -> None:
    """A sweep against the same runs made one by one, and against a sweep ten times its size"""
    together = sweep(SHORT, 20)
    apart = [train("--config", settings_file(SHORT), "--seed", seed) for seed in range(20)]
    summaries = [Path(trial["run"], "summary.json") for trial in together["settings"][0]["trials"]]
    if [json.loads(file.read_text())["weights_sha256"] for file in summaries] != [r["weights_sha256"] for r in apart]:
        raise SystemExit("The weights of the trials differ from those of the same runs made alone")
    compare("20 trials, with the same weights", together.seconds, sum(run.seconds for run in apart), "s", "rl train")
    for trials in (100, 1000):
        show(f"{trials} tiny trials", f"{1000 * sweep(TINY, trials).seconds / trials:.0f} ms each")
