"""Time Stable-Baselines3 on an Atari game with the RL Zoo's settings, after a warm-up.

Usage: sb3_atari.py dqn|ppo GAME STEPS, with the ROMs in the folder ALE_ROMS_DIR.
"""

import os
import sys
import time
from pathlib import Path

import ale_py.roms
import gymnasium
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.vec_env import VecFrameStack

WARM_UP = 1000
DQN_SETTINGS = {
    "buffer_size": 20_000,
    "learning_starts": WARM_UP,
    "target_update_interval": 1000,
    "exploration_initial_eps": 0.01,
    "exploration_final_eps": 0.01,
}
PPO_SETTINGS = {
    "n_steps": 128,
    "n_epochs": 4,
    "batch_size": 256,
    "learning_rate": 2.5e-4,
    "clip_range": 0.1,
    "ent_coef": 0.01,
}

algorithm, game, steps = sys.argv[1], sys.argv[2], int(sys.argv[3])
# ale-py refuses a whole folder for one edition that it does not know.
ale_py.roms.get_rom_path = lambda name: Path(os.environ["ALE_ROMS_DIR"], f"{name}.bin")
gymnasium.register(
    "Game-v0", "ale_py.env:AtariEnv", kwargs={"game": game, "frameskip": 1, "repeat_action_probability": 0.0}
)
torch.set_num_threads(2)
method, copies, settings = (DQN, 4, DQN_SETTINGS | {"train_freq": 1}) if algorithm == "dqn" else (PPO, 8, PPO_SETTINGS)
model = method("CnnPolicy", VecFrameStack(make_atari_env("Game-v0", copies, seed=1), 4), seed=1, **settings)
model.learn(WARM_UP)
before, start = model.num_timesteps, time.perf_counter()
model.learn(steps, reset_num_timesteps=False)
print(f"steps_per_s={(model.num_timesteps - before) / (time.perf_counter() - start):.1f}")
