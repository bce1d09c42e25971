"""Time Stable-Baselines3 on CartPole-v1 with the RL Zoo's tuned settings.

Usage: sb3_cartpole.py dqn|a2c|ppo SEED [STEPS]
"""

import sys
import time

START = time.perf_counter()
import torch
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy


def build(algorithm: str, seed: int) -> tuple[int, BaseAlgorithm]:
    if algorithm == "dqn":
        return 50_000, DQN(
            "MlpPolicy",
            make_vec_env("CartPole-v1", 1, seed),
            learning_rate=2.3e-3,
            batch_size=64,
            buffer_size=100_000,
            learning_starts=1000,
            gamma=0.99,
            target_update_interval=10,
            train_freq=256,
            gradient_steps=128,
            exploration_fraction=0.16,
            exploration_final_eps=0.04,
            policy_kwargs={"net_arch": [256, 256]},
            seed=seed,
        )
    envs = make_vec_env("CartPole-v1", 8, seed)
    if algorithm == "a2c":
        return 500_000, A2C("MlpPolicy", envs, ent_coef=0.0, seed=seed)
    return 100_000, PPO(
        "MlpPolicy",
        envs,
        n_steps=32,
        batch_size=256,
        gae_lambda=0.8,
        gamma=0.98,
        n_epochs=20,
        ent_coef=0.0,
        learning_rate=lambda left: 1e-3 * left,
        clip_range=lambda left: 0.2 * left,
        seed=seed,
    )


def main() -> None:
    algorithm, seed = sys.argv[1], int(sys.argv[2])
    torch.set_num_threads(2 if algorithm == "dqn" else 1)
    steps, model = build(algorithm, seed)
    steps = int(sys.argv[3]) if len(sys.argv) > 3 else steps
    begun = time.perf_counter()
    model.learn(steps)
    ended = time.perf_counter()
    mean, _ = evaluate_policy(model, make_vec_env("CartPole-v1", 10, 999), 20)
    print(
        f"sb3 {algorithm} seed={seed} steps={steps} learn_s={ended - begun:.2f} "
        f"process_s={ended - START:.2f} return={mean:.0f}"
    )


main()
