"""Holds copies of a Gymnasium environment, and answers a trainer's requests."""

from __future__ import annotations

import ast
import itertools
import json
import math
import numbers
import os
import struct
import traceback
from collections.abc import Iterator, Mapping
from typing import IO, Any

import gymnasium
import numpy as np
from gymnasium import spaces

from bellman_gym import _fields, _from_gymnasium, _wire
from bellman_gym._wire import Array, column

MASK = "action_mask"
MOST_SEED = 2**31 - 1
"""Many environments hand their seed to a library that takes no more."""


class Copy:
    """One environment, with the latest value of each key of its episode's infos."""

    def __init__(self, name: str, arguments: dict[str, Any]) -> None:
        self.env: gymnasium.Env[Any, Any] = gymnasium.make(name, **{"disable_env_checker": True, **arguments})
        self.spec = self.env.spec
        # Bellman applies the limit, which a setting may change.
        if isinstance(self.env, gymnasium.wrappers.TimeLimit):
            self.env = self.env.env
        self.info: dict[str, Any] = {}
        self.mask: Array = np.ones(0, bool)

    def find_mask(self, observation: Any, info: dict[str, Any]) -> Any:
        if MASK in info:
            return info[MASK]
        if isinstance(observation, dict) and MASK in observation:
            return observation[MASK]
        try:
            method = self.env.get_wrapper_attr("action_masks")
        except AttributeError:
            return None
        return method()


class Server:
    """The copies of one worker. Each is made when it is first reset."""

    def __init__(self, name: str, arguments: dict[str, Any]) -> None:
        self._name = name
        self._arguments = arguments
        self.current: int | None = None
        first = Copy(name, arguments)
        self._draws = "rgb_array" in first.env.metadata.get("render_modes", ())
        if self._draws and first.env.render_mode != "rgb_array":
            first.env.close()
            first = Copy(name, {**arguments, "render_mode": "rgb_array"})
        self._copies = {0: first}
        observations, self._write = _from_gymnasium.observations(first.env.observation_space)
        actions, self._read = _from_gymnasium.actions(first.env.action_space)
        self._choices = _choices(first.env.action_space)
        self._masked = first.find_mask(*first.env.reset(seed=0)) is not None
        if self._masked and not self._choices:
            raise _fields.UnsupportedSpaceError(f"an {MASK} needs Discrete, MultiDiscrete or MultiBinary actions")
        self._sends_masks = self._masked and actions["type"] == "discrete"
        columns = [
            column("measured", "uint8"),
            column("replaced", "uint8"),
            _wire.space_column("observations", observations),
            column("rewards", "float64"),
            column("terminated", "uint8"),
            column("truncated", "uint8"),
            *([column("masks", "uint8", self._choices[0])] if self._sends_masks else []),
        ]
        self._requests = _wire.request_formats(actions)
        self._results = _wire.BatchFormat(_wire.RESULT, columns)
        threshold = getattr(first.spec, "reward_threshold", None)
        self.description = {
            "observations": observations,
            "actions": actions,
            "masked": self._masked,
            "columns": columns,
            "step_limit": getattr(first.spec, "max_episode_steps", None),
            "pass_mark": float(threshold) if threshold is not None and math.isfinite(threshold) else None,
            "steps_per_second": round(first.env.metadata.get("render_fps") or 30) if self._draws else None,
        }

    def play(self, kind: int, content: bytes) -> bytearray:
        """Resets or steps the copies that a request names."""
        request = self._requests[kind].read(content)
        indexes = request["copies"].ravel().tolist()
        message, result = self._results.blank(len(indexes))
        observations, rewards, measured = result["observations"], result["rewards"], result["measured"]
        terminations, truncations = result["terminated"], result["truncated"]
        for row, index in enumerate(indexes):
            self.current = index
            if kind == _wire.STEP:
                copy = self._copies[index]
                observation, reward, terminated, truncated, info = copy.env.step(self._read(request["actions"][row]))
            else:
                if index not in self._copies:
                    self._copies[index] = Copy(self._name, self._arguments)
                copy = self._copies[index]
                observation, info = copy.env.reset(seed=int(request["seeds"][row, 0]) & MOST_SEED)
                reward, terminated, truncated, copy.info = 0.0, False, False, {}
            self._write(observation, observations, row)
            rewards[row] = reward
            terminations[row, 0] = bool(terminated)
            truncations[row, 0] = bool(truncated)
            copy.info.update(info)
            measured[row, 0] = bool(copy.info)
            if self._masked:
                copy.mask = self._mask(copy.find_mask(observation, info), terminated or truncated)
                if self._sends_masks:
                    result["masks"][row] = copy.mask
        return message

    def answer(self, question: dict[str, Any]) -> bytes:
        self.current = question["copy"]
        copy = self._copies[question["copy"]]
        if question["call"] == "render":
            picture = np.asarray(copy.env.render(), np.uint8)
            if picture.ndim != 3:
                raise ValueError("render did not return an RGB array")
            return _wire.frame(_wire.PICTURE, struct.pack("<ii", *picture.shape[:2]) + picture[..., :3].tobytes())
        if question["call"] == "legal":
            starts = itertools.accumulate(self._choices, initial=0)
            parts = question["action"][: None if question["parts"] < 0 else question["parts"]]
            value: object = all(copy.mask[start + int(part)] for start, part in zip(starts, parts, strict=False))
        else:
            value = dict(_numbers(copy.info, ""))
        return _wire.frame(_wire.JSON, json.dumps(value).encode())

    def close(self) -> None:
        for copy in self._copies.values():
            copy.env.close()

    def _mask(self, given: Any, ended: bool) -> Array:
        width = sum(self._choices)
        if given is None and ended:
            return np.ones(width, bool)
        mask = np.concatenate([np.ravel(part) for part in given]) if isinstance(given, tuple) else np.ravel(given)
        if given is None or mask.size != width:
            raise ValueError(f"{MASK} must have {width} elements at every step, and is {given}")
        return np.asarray(mask != 0)


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    channel = _wire.Channel(requests, answers)
    opening = json.loads(channel.receive()[1])
    try:
        server = Server(opening["id"], _arguments(opening["arguments"]))
    except Exception as error:
        message = f"Gymnasium cannot make '{opening['id']}': {_describe(error)}"
        channel.send_json(_wire.FAILURE, {"message": message, "bad_input": True})
        return
    try:
        channel.send_json(_wire.JSON, server.description)
        while (answer := _handle(server, *channel.receive())) is not None:
            channel.send(answer)
    except (EOFError, BrokenPipeError):
        pass
    server.close()


def _handle(server: Server, kind: int, content: bytes) -> bytes | bytearray | None:
    try:
        if kind != _wire.JSON:
            return server.play(kind, content)
        question = json.loads(content)
        return None if question["call"] == "close" else server.answer(question)
    except MemoryError:
        raise
    except Exception as error:
        return _wire.frame(_wire.FAILURE, json.dumps({"message": _describe(error), "copy": server.current}).encode())


def _describe(error: Exception) -> str:
    """What was raised, and where, unless that is in Gymnasium's registry or in this package."""
    text = " ".join(str(error).split())
    if isinstance(error, gymnasium.error.Error | _fields.UnsupportedSpaceError):
        return text
    last = traceback.extract_tb(error.__traceback__)[-1]
    own = "bellman_gym" in last.filename or last.filename.endswith("registration.py")
    return f"{type(error).__name__}: {text}" + ("" if own else f" ({os.path.basename(last.filename)}:{last.lineno})")


def _choices(space: spaces.Space[Any]) -> list[int]:
    """The number of values of each part of an action that a mask can cover."""
    if isinstance(space, spaces.Discrete):
        return [int(space.n)]
    if isinstance(space, spaces.MultiDiscrete):
        return [int(count) for count in space.nvec.flat]
    return [2] * math.prod(space.shape) if isinstance(space, spaces.MultiBinary) else []


def _numbers(info: Mapping[Any, Any], prefix: str) -> Iterator[tuple[str, float]]:
    for key, value in info.items():
        if isinstance(value, Mapping):
            yield from _numbers(value, f"{prefix}{key}.")
        elif isinstance(value, numbers.Real | np.bool_ | np.ndarray) and np.ndim(value) == 0:
            if np.asarray(value).dtype.kind in "fiub" and math.isfinite(value):
                yield f"{prefix}{key}", float(value)


def _arguments(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings, whose keys are dotted and whose scalars are all text, as Python values."""
    arguments: dict[str, Any] = {}
    for key, value in settings.items():
        *outer, last = key.split(".")
        group = arguments
        for name in outer:
            group = group.setdefault(name, {})
        group[last] = _typed(value)
    return arguments


def _typed(value: Any) -> Any:
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if isinstance(value, dict):
        return _arguments(value)
    for parse in (json.loads, ast.literal_eval) if isinstance(value, str) else ():
        try:
            return parse(value)
        except (ValueError, SyntaxError, TypeError):
            pass
    return value
