"""An environment that does nothing, so that all of a round's time is Bellman's."""

from typing import Any

import gymnasium
import numpy as np


class Empty(gymnasium.Env[Any, Any]):
    observation_space = gymnasium.spaces.Box(-1, 1, (6,))
    action_space = gymnasium.spaces.Discrete(3)
    observation = np.zeros(6, np.float32)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        return self.observation, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self.observation, 0.0, False, False, {}


gymnasium.register("Empty-v0", Empty)
