"""Environments that GymTest makes as gym:sample_environments:ID."""

import os
import time
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

Result = tuple[Any, float, bool, bool, dict[str, Any]]


class Echo(gymnasium.Env[Any, Any]):
    """Shows its last action, which it checks against its space."""

    SPACES: dict[str, spaces.Space[Any]] = {
        "offset": spaces.Discrete(3, start=-1),
        "doubles": spaces.Box(np.array([0.1, -2]), np.array([0.3, 2]), dtype=np.float64),
        "choices": spaces.MultiDiscrete([2, 3], start=[5, -1]),
        "flags": spaces.MultiBinary(3),
        "counts": spaces.Box(np.array([-2, 0]), np.array([2, 7]), dtype=np.int32),
        "nested": spaces.Dict(
            {
                "gear": spaces.Discrete(3, start=1),
                "pair": spaces.Tuple([spaces.Box(-1, 1, (2,)), spaces.Discrete(2)]),
                "speed": spaces.Box(0, 9, ()),
            }
        ),
        "either": spaces.OneOf([spaces.Discrete(2), spaces.Box(0, 1, (1,))]),
        "graph": spaces.Graph(spaces.Discrete(2), None),
    }

    def __init__(self, space: str) -> None:
        self.observation_space = self.action_space = self.SPACES[space]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.observation_space.seed(seed)
        return self.observation_space.sample(), {}

    def step(self, action: Any) -> Result:
        if action not in self.action_space:
            raise ValueError(f"{action!r} is outside {self.action_space}")
        return action, 0, False, False, {}


class Camera(gymnasium.Env[Any, Any]):
    """Shows and draws a picture whose bytes count up row by row, pixel by pixel."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 7}
    PICTURE = np.arange(6 * 8 * 3, dtype=np.uint8).reshape(6, 8, 3)

    def __init__(self, layout: str, render_mode: str | None = None) -> None:
        self.render_mode = render_mode
        self.shown: Any = self.PICTURE if layout == "last" else self.PICTURE.transpose(2, 0, 1)
        self.observation_space = spaces.Box(0, 255, self.shown.shape, np.uint8)
        if layout == "dict":
            self.observation_space = spaces.Dict({"eye": self.observation_space, "word": spaces.Text(5)})
            self.shown = {"eye": self.shown, "word": "go"}
        self.action_space = spaces.Discrete(1)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return self.shown, {}

    def render(self) -> Any:
        return self.PICTURE if self.render_mode else None


class Walk(gymnasium.Env[Any, Any]):
    """Counts its steps, aloud. At the third it does what `trouble` says; with `once`, only if it can make that file."""

    def __init__(self, trouble: str = "", once: str = "", pay: float = 1, parts: bool = False) -> None:
        self.trouble, self.once, self.pay = trouble, once, pay
        self.observation_space = spaces.Box(0, 100, (1,))
        self.action_space = spaces.MultiDiscrete([1, 2]) if parts else spaces.Discrete(3)
        self.count = 0

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.count = 0
        return [0], {"action_mask": [1, 1, 0]}

    def step(self, action: Any) -> Result:
        self.count += 1
        print("step", self.count)
        os.write(1, b"from native code\n")
        if self.count == 3 and not os.path.exists(self.once):
            if self.once:
                open(self.once, "w").close()
            if self.trouble == "raise":
                raise KeyError("wheel")
            if self.trouble == "exit":
                os._exit(7)
            if self.trouble == "hang":
                time.sleep(600)
        info = {"action_mask": [1, 0, 1], "cost": {"fuel": np.float32(self.count / 2)}, "label": "text"}
        return [self.count], self.pay, False, False, info


gymnasium.register("Echo-v0", Echo, max_episode_steps=5)
gymnasium.register("Camera-v0", Camera)
gymnasium.register("Walk-v0", Walk, max_episode_steps=4, reward_threshold=3.5)
