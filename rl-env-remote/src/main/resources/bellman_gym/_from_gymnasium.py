"""Gymnasium's observation and action spaces as Bellman's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from bellman_gym import _fields
from bellman_gym._wire import Array

Json = dict[str, Any]


def observations(space: spaces.Space[Any]) -> tuple[Json, Callable[[Any, Array, int], None]]:
    """Bellman's space, and what writes an observation into a row of its column."""
    if isinstance(space, spaces.Discrete):
        start = int(space.start)

        def write_index(value: Any, column: Array, row: int) -> None:
            column[row, 0] = value - start

        return _discrete(space), write_index
    if isinstance(space, spaces.MultiBinary):
        return observations(spaces.Box(0, 1, space.shape, np.int8))
    if isinstance(space, spaces.Box):
        arrange = _fields.channels_last(space) or np.asarray
        low, high = arrange(space.low), arrange(space.high)
        size = low.size

        def write_array(value: Any, column: Array, row: int) -> None:
            array = arrange(value)
            if array.size != size:
                raise ValueError(f"the observation has the shape {np.shape(value)}, and its space {space.shape}")
            column[row] = array.ravel()

        return {"type": "bytes", "shape": list(low.shape)} if _fields.is_bytes(space) else _box(low, high), write_array
    json, root = _record("observation", space, acting=False)
    return json, lambda value, column, row: root.write(value, column[row])


def actions(space: spaces.Space[Any]) -> tuple[Json, Callable[[Array], Any]]:
    """Bellman's space, and what makes an action of a row."""
    if isinstance(space, spaces.Discrete):
        start = int(space.start)
        return _discrete(space), lambda row: start + row.item()
    if isinstance(space, spaces.Box) and not _fields.is_choice(space):
        return _box(space.low, space.high), lambda row: _fields.fit(row, space)
    json, root = _record("action", space, acting=True)
    return json, root.read


def _discrete(space: spaces.Discrete[Any]) -> Json:
    return {"type": "discrete", "count": int(space.n), "shape": []}


def _box(low: Array, high: Array) -> Json:
    def bounds(values: Array) -> list[str]:
        return [_fields.bound(value) for value in values.flat[: 1 if np.all(values == values.flat[0]) else None]]

    return {"type": "box", "shape": list(low.shape) or [1], "low": bounds(low), "high": bounds(high)}


def _record(name: str, space: spaces.Space[Any], acting: bool) -> tuple[Json, _fields.Field]:
    root = _fields.to_field(name, space, acting)
    fields = root.json["fields"] if root.json["type"] == "group" else [root.json]
    return {"type": "record", "fields": fields, "shape": [_fields.lay_out(root.slots)]}, root
