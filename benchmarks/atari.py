"""Whole runs on Atari games, which need their ROMs in the folder ALE_ROMS_DIR."""

import os
import statistics
from pathlib import Path

from measure import ROUNDS, compare, peer, rl, scratch, settings_file, show

GAMES = ["pong", "breakout", "riverraid"]
NO_EVALUATION = {"every_steps": 0, "final_episodes": 1, "step_limit": 10, "baselines": False}
AFTER_WARM_UP = {"warmup_steps": 1000, "epsilon": 0.01}


def games_at_hand() -> list[str]:
    return [game for game in GAMES if Path(os.environ.get("ALE_ROMS_DIR", ""), f"{game}.bin").is_file()]


def microseconds_a_step(algorithm: str, game: str, steps: int) -> float:
    """The JIT's time counts, and DQN's warm-up, which is quick, does not."""
    own = AFTER_WARM_UP if algorithm == "dqn" else {}
    config = settings_file({"preset": "zoo", "steps": steps, "eval": NO_EVALUATION, "algorithm": own})
    run = rl("train", algorithm, f"atari:{game}", "--config", config, "--out", scratch(), "--json")
    return float(1e6 * run["train_seconds"] / (steps - own.get("warmup_steps", 0)))


def against_sb3(algorithm: str, steps: int, peer_steps: int) -> None:
    for game in games_at_hand():
        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(microseconds_a_step(algorithm, game, steps))
            theirs.append(1e6 / peer("sb3_atari.py", algorithm, game, peer_steps).numbers("steps_per_s")[0])
        compare(f"{game}, a step", statistics.median(ours), statistics.median(theirs), "us", "SB3")
    if not games_at_hand():
        show(algorithm, "skipped: ALE_ROMS_DIR has none of " + ", ".join(GAMES))


def atari_ppo() -> None:
    """PPO on Atari with the RL Zoo's settings"""
    against_sb3("ppo", 40_960, 2048)


def atari_dqn() -> None:
    """DQN likewise, on 4 copies"""
    against_sb3("dqn", 17_000, 1000)
