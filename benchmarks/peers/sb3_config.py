"""Time Stable-Baselines3 on the work that a Bellman settings file, in JSON, describes.

Usage: sb3_config.py FILE [MICROSECONDS]   (of extra work in each step of the environment)
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import gymnasium
import torch
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.env_util import make_vec_env


def make_env(name: str, delay: float) -> Any:
    def work(reward: Any) -> Any:
        start = time.perf_counter()
        while time.perf_counter() - start < delay:
            pass
        return reward

    env = gymnasium.make(name)
    return gymnasium.wrappers.TransformReward(env, work) if delay else env


def build(config: dict[str, Any], delay: float) -> BaseAlgorithm:
    envs = make_vec_env(lambda: make_env(config["env"], delay), config["copies"], 1)
    algorithm = config["algorithm"]
    common: dict[str, Any] = {"policy_kwargs": {"net_arch": algorithm["network"]["hidden"]}, "seed": 1}
    if algorithm["id"] == "dqn":
        return DQN(
            "MlpPolicy",
            envs,
            batch_size=algorithm["batch_size"],
            buffer_size=config["memory"]["capacity_steps"],
            learning_starts=algorithm["warmup_steps"],
            train_freq=algorithm["train_every_steps"] // config["copies"],
            target_update_interval=algorithm["target_every_steps"],
            **common,
        )
    if algorithm["id"] == "a2c":
        return A2C("MlpPolicy", envs, n_steps=algorithm["rollout_steps"], **common)
    return PPO(
        "MlpPolicy",
        envs,
        n_steps=algorithm["rollout_steps"],
        batch_size=algorithm["batch_size"],
        n_epochs=algorithm["epochs"],
        **common,
    )


def main() -> None:
    config = json.loads(Path(sys.argv[1]).read_text())
    if max(config["algorithm"]["network"]["hidden"]) < 256:
        torch.set_num_threads(1)
    model = build(config, int(sys.argv[2]) / 1e6 if len(sys.argv) > 2 else 0)
    begun = time.perf_counter()
    warmup = config["algorithm"].get("warmup_steps", 0)
    if warmup:
        model.learn(warmup)
    warm = time.perf_counter()
    model.learn(config["steps"] - warmup, reset_num_timesteps=not warmup)
    ended = time.perf_counter()
    print(f"sb3 {config['algorithm']['id']} learn_s={ended - begun:.2f} after_warmup_s={ended - warm:.2f}")


main()
