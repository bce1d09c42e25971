"""A JVM that holds copies of a Bellman environment."""

import contextlib
import json
import os
import shutil
import struct
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bellman_gym import _wire
from bellman_gym._wire import Array, Arrays

SECONDS_TO_END = 10


class BellmanError(RuntimeError):
    """Bellman cannot start the environment, or the environment has failed."""


class Client:
    """Starts `rl serve`, which ends when this is closed or this process ends."""

    def __init__(self, name: str, settings: Mapping[str, object], plugins: Sequence[str | os.PathLike[str]]) -> None:
        named = os.environ.get("BELLMAN_RL") or "rl"
        rl = shutil.which(named)
        if rl is None:
            raise BellmanError(
                f"There is no command {named}. Set BELLMAN_RL to Bellman's bin/rl, or put that on the path."
            )
        command = [rl, "serve", *(f"--plugins={os.fspath(plugin)}" for plugin in plugins)]
        opening = json.dumps({"env": {**settings, "id": name}, "repair": True}, default=str).encode()
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._channel = _wire.Channel(self._process.stdout, self._process.stdin)
        self.close = weakref.finalize(self, _end, self._process, self._channel, os.getpid())
        try:
            any(line.endswith(_wire.GREETING) for line in self._process.stdout)
            self.description: dict[str, Any] = json.loads(self._exchange(_wire.frame(_wire.JSON, opening)))
        except BellmanError:
            self.close()
            raise
        self._requests = _wire.request_formats(self.description["actions"])
        self._results = _wire.BatchFormat(_wire.RESULT, self.description["columns"])

    def reset(self, copies: Sequence[int], seeds: Sequence[int]) -> Arrays:
        return self._play(_wire.RESET, copies, "seeds", seeds)

    def step(self, copies: Sequence[int], actions: Sequence[Array]) -> Arrays:
        return self._play(_wire.STEP, copies, "actions", actions)

    def metrics(self, copy: int) -> dict[str, float]:
        metrics: dict[str, float] = json.loads(self._ask("metrics", copy))
        return metrics

    def render(self, copy: int) -> Array:
        picture = self._ask("render", copy)
        return np.frombuffer(picture, np.uint8, offset=8).reshape(*struct.unpack_from("<ii", picture), 3).copy()

    def _play(self, kind: int, copies: Sequence[int], name: str, values: Sequence[Any]) -> Arrays:
        message, request = self._requests[kind].blank(len(copies))
        request["copies"][:, 0] = copies
        request[name][:] = np.reshape(values, request[name].shape)
        return self._results.read(self._exchange(message))

    def _ask(self, call: str, copy: int) -> bytes:
        return self._exchange(_wire.frame(_wire.JSON, json.dumps({"call": call, "copy": copy}).encode()))

    def _exchange(self, message: bytes | bytearray) -> bytes:
        if not self.close.alive:
            raise BellmanError("The environment is closed")
        try:
            self._channel.send(message)
            kind, content = self._channel.receive()
        except (EOFError, OSError):
            self.close()
            raise BellmanError(f"The environment's JVM ended with status {self._process.returncode}") from None
        except KeyboardInterrupt:
            # The answer that is still to come would be taken for the next one.
            self.close()
            raise
        if kind == _wire.FAILURE:
            raise BellmanError(json.loads(content)["message"])
        return content


def _end(process: "subprocess.Popen[bytes]", channel: _wire.Channel, owner: int) -> None:
    if os.getpid() != owner:
        return
    with contextlib.suppress(OSError):
        channel.send_json(_wire.JSON, {"call": "close"})
    try:
        process.communicate(timeout=SECONDS_TO_END)
    except (subprocess.TimeoutExpired, OSError):
        process.kill()
        process.wait()
