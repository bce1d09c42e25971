"""Gymnasium's two interfaces over a Bellman environment."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import seeding
from gymnasium.vector import VectorEnv, utils

from bellman_gym import _to_gymnasium
from bellman_gym._client import BellmanError, Client
from bellman_gym._wire import Array, Arrays

Settings = Mapping[str, object]
Plugins = Sequence[str | os.PathLike[str]]
Info = dict[str, Any]


class Step(NamedTuple):
    observation: Any
    reward: float
    terminated: bool
    truncated: bool
    info: Info


class Copies:
    """Copies of an environment, with Gymnasium's values. It applies the step limit, as Bellman's trainer would."""

    def __init__(self, name: str, settings: Settings | None, plugins: Plugins, render_mode: str | None) -> None:
        self.client = Client(name, settings or {}, plugins)
        self.description = self.client.description
        pace = self.description.get("steps_per_second")
        self.metadata: Info = {"render_modes": ["rgb_array"], "render_fps": pace} if pace else {"render_modes": []}
        if render_mode not in (None, *self.metadata["render_modes"]):
            self.client.close()
            raise BellmanError(f"{name} has the render modes {self.metadata['render_modes']}, not {render_mode}")
        observed = self.description["observations"]
        self.observation_space, self._read = _to_gymnasium.observations(observed)
        self.action_space, self._write = _to_gymnasium.actions(self.description["actions"], observed)
        self._lengths: dict[int, int] = {}

    def is_playing(self, copy: int) -> bool:
        return copy in self._lengths

    def reset(self, copies: Sequence[int], randoms: Sequence[np.random.Generator]) -> list[Step]:
        result = self.client.reset(copies, [int(random.integers(2**63)) for random in randoms])
        self._lengths.update(dict.fromkeys(copies, 0))
        return [
            Step(self._read(result["observations"][row]), 0.0, False, False, _mask(result, row))
            for row in range(len(copies))
        ]

    def step(self, copies: Sequence[int], actions: Sequence[Any]) -> list[Step]:
        if not all(map(self.is_playing, copies)):
            raise gymnasium.error.ResetNeeded("No episode is under way: call reset")
        result = self.client.step(copies, [self._write(action) for action in actions])
        return [self._finish(copy, result, row) for row, copy in enumerate(copies)]

    def _finish(self, copy: int, result: Arrays, row: int) -> Step:
        self._lengths[copy] += 1
        terminated = bool(result["terminated"][row, 0])
        truncated = bool(result["truncated"][row, 0]) or self._lengths[copy] == self.description.get("step_limit")
        info = _mask(result, row)
        for key, name in (("action_replaced", "replaced"), ("life_lost", "lives_lost")):
            if result[name][row, 0]:
                info[key] = True
        if "elapsed" in result and result["elapsed"][row, 0] != 1:
            info["elapsed"] = float(result["elapsed"][row, 0])
        if terminated or truncated:
            del self._lengths[copy]
            if result["measured"][row, 0]:
                info["metrics"] = self.client.metrics(copy)
        return Step(
            self._read(result["observations"][row]), float(result["rewards"][row, 0]), terminated, truncated, info
        )


def _mask(result: Arrays, row: int) -> Info:
    return {"action_mask": result["masks"][row].astype(np.int8)} if "masks" in result else {}


class BellmanEnv(gymnasium.Env[Any, Any]):
    """One copy of a Bellman environment. `make` says what the arguments are."""

    def __init__(
        self, name: str, settings: Settings | None = None, plugins: Plugins = (), render_mode: str | None = None
    ) -> None:
        self._copies = Copies(name, settings, plugins, render_mode)
        self._info: Info = {}
        self.observation_space = self._copies.observation_space
        self.action_space = self._copies.action_space
        self.metadata = self._copies.metadata
        self.render_mode = render_mode
        self.spec = EnvSpec(
            "Bellman-v0",
            "bellman_gym:BellmanEnv",
            reward_threshold=self._copies.description.get("pass_mark"),
            max_episode_steps=self._copies.description.get("step_limit"),
            kwargs={"name": name, "settings": settings, "plugins": plugins, "render_mode": render_mode},
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        first = self._copies.reset([0], [self.np_random])[0]
        self._info = first.info
        return first.observation, first.info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        observation, reward, terminated, truncated, self._info = self._copies.step([0], [action])[0]
        return observation, reward, terminated, truncated, self._info

    def action_masks(self) -> Array:
        """Which discrete actions are legal, as sb3-contrib asks."""
        if not isinstance(self.action_space, gymnasium.spaces.Discrete):
            raise BellmanError("Only discrete actions have masks")
        return np.asarray(self._info.get("action_mask", np.ones(self.action_space.n)), bool)

    def render(self) -> Any:
        return self._copies.client.render(0) if self.render_mode else None

    def close(self) -> None:
        self._copies.client.close()


class BellmanVectorEnv(VectorEnv[Any, Any, Any]):
    """Copies that step together in one JVM. A copy is reset by the step after its episode's last."""

    def __init__(
        self,
        name: str,
        num_envs: int,
        settings: Settings | None = None,
        plugins: Plugins = (),
        render_mode: str | None = None,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs must be at least 1, not {num_envs}")
        self._copies = Copies(name, settings, plugins, render_mode)
        self._randoms = [seeding.np_random()[0] for _ in range(num_envs)]
        self._started = False
        self.num_envs = num_envs
        self.single_observation_space = self._copies.observation_space
        self.single_action_space = self._copies.action_space
        self.observation_space = utils.batch_space(self.single_observation_space, num_envs)
        self.action_space = utils.batch_space(self.single_action_space, num_envs)
        self.metadata = {**self._copies.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self.render_mode = render_mode

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: a copy resets itself after its episode's last step")
        if seed is not None:
            seeds = seed if isinstance(seed, Sequence) else [int(seed) + copy for copy in range(self.num_envs)]
            pairs = zip(seeds, self._randoms, strict=True)
            self._randoms = [old if new is None else seeding.np_random(new)[0] for new, old in pairs]
        observations, _, _, _, infos = self._stack(self._copies.reset(range(self.num_envs), self._randoms))
        self._started = True
        return observations, infos

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, Info]:
        if not self._started:
            raise gymnasium.error.ResetNeeded("No episode is under way: call reset")
        each = dict(zip(range(self.num_envs), utils.iterate(self.action_space, actions), strict=True))
        playing = [copy for copy in each if self._copies.is_playing(copy)]
        ended = [copy for copy in each if not self._copies.is_playing(copy)]
        steps = self._copies.step(playing, [each[copy] for copy in playing]) if playing else []
        steps += self._copies.reset(ended, [self._randoms[copy] for copy in ended]) if ended else []
        by_copy = dict(zip(playing + ended, steps, strict=True))
        return self._stack([by_copy[copy] for copy in each])

    def render(self) -> Any:
        return tuple(map(self._copies.client.render, range(self.num_envs))) if self.render_mode else None

    def close_extras(self, **kwargs: Any) -> None:
        self._copies.client.close()

    def _stack(self, steps: list[Step]) -> tuple[Any, Array, Array, Array, Info]:
        observations, rewards, terminated, truncated, each = zip(*steps, strict=True)
        infos: Info = {}
        for copy, info in enumerate(each):
            infos = self._add_info(infos, info, copy)
        space = self.single_observation_space
        stacked = utils.concatenate(space, observations, utils.create_empty_array(space, self.num_envs))
        return stacked, np.array(rewards), np.array(terminated), np.array(truncated), infos


def make(
    name: str, settings: Settings | None = None, plugins: Plugins = (), render_mode: str | None = None
) -> BellmanEnv:
    """The environment that `rl list` shows as `name`, built in or a plugin's, with these keys under `env`."""
    return BellmanEnv(name, settings, plugins, render_mode)


def make_vec(
    name: str, num_envs: int, settings: Settings | None = None, plugins: Plugins = (), render_mode: str | None = None
) -> BellmanVectorEnv:
    """So many copies of it."""
    return BellmanVectorEnv(name, num_envs, settings, plugins, render_mode)
