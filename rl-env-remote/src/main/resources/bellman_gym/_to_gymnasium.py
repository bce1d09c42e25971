"""Bellman's observation and action spaces as Gymnasium's."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces

from bellman_gym._fields import CATEGORIES, COUNTS, IMAGES, ITEMS, NUMBERS, Slot, lay_out
from bellman_gym._wire import Array

Json = dict[str, Any]


@dataclass
class Leaf:
    """A field with no fields inside it, and where its values lie in a row."""

    path: str
    json: Json
    indexes: Array


def observations(space: Json) -> tuple[spaces.Space[Any], Callable[[Array], Any]]:
    """Gymnasium's space, and what makes an observation of a row. A record is a Dict with a key for each field."""
    if space["type"] == "discrete":
        return spaces.Discrete(space["count"]), lambda row: np.int64(row[0])
    if space["type"] != "record":
        box = _box(space) if space["type"] == "box" else spaces.Box(0, 255, tuple(space["shape"]), np.uint8)
        return box, lambda row: row.reshape(box.shape).copy()
    leaves = _leaves(space["fields"])[0]
    parts = {leaf.path: _observed(leaf) for leaf in leaves}

    def read(row: Array) -> dict[str, Any]:
        return {
            leaf.path: row[leaf.indexes].astype(parts[leaf.path].dtype).reshape(parts[leaf.path].shape)[()]
            for leaf in leaves
        }

    return spaces.Dict(parts), read


def actions(space: Json, observed: Json) -> tuple[spaces.Space[Any], Callable[[Any], Array]]:
    """Gymnasium's space, and what makes a row of an action. A record is a MultiDiscrete, a Box, or a Dict of both."""
    if space["type"] == "discrete":
        discrete = spaces.Discrete(space["count"])
        return discrete, lambda action: _chosen(action, np.array([space["count"]]))
    if space["type"] == "box":
        box = _box(space)
        return box, lambda action: _clipped(action, box)
    leaves, width = _leaves(space["fields"])
    lists = {path: field["max"] for path, field in _flatten("", observed.get("fields", [])) if field["type"] == "list"}
    real = [(index, leaf.json) for leaf in leaves if leaf.json["type"] == "real" for index in leaf.indexes.flat]
    whole = [(index, leaf.json) for leaf in leaves if leaf.json["type"] != "real" for index in leaf.indexes.flat]
    starts = np.array([float(field.get("min", 0)) for _, field in whole])
    counts = np.array([_count(field, lists) for _, field in whole], np.int64)
    low, high = (np.array([float(field[side]) for _, field in real], np.float32) for side in ("min", "max"))
    amounts = spaces.Box(low, high)

    def write(choices: Any, numbers: Any) -> Array:
        row = np.zeros(width, np.float32)
        row[[index for index, _ in whole]] = starts + _chosen(choices, counts)
        row[[index for index, _ in real]] = _clipped(numbers, amounts)
        return row

    if not real:
        return spaces.MultiDiscrete(counts), lambda action: write(action, [])
    if not whole:
        return amounts, lambda action: write([], action)
    both = spaces.Dict({"choices": spaces.MultiDiscrete(counts), "numbers": amounts})
    return both, lambda action: write(action["choices"], action["numbers"])


def _chosen(action: Any, counts: Array) -> Array:
    values = np.reshape(action, counts.shape)
    if np.any((values < 0) | (values >= counts) | (values % 1 != 0)):
        raise ValueError(f"The action {action} is outside its space")
    return values


def _clipped(action: Any, box: spaces.Box) -> Array:
    values: Array = np.clip(np.reshape(action, box.shape), box.low, box.high)
    if not np.all(np.isfinite(values)):
        raise ValueError(f"The action {action} is not finite")
    return values


def _count(field: Json, lists: dict[str, int]) -> int:
    if field["type"] == "whole":
        return int(float(field["max"]) - float(field["min"])) + 1
    return lists[field["list"]] if field["type"] == "pick" else len(field["labels"])


def _box(space: Json) -> spaces.Box:
    low, high = (np.resize(np.array(space[side], float).astype(np.float32), space["shape"]) for side in ("low", "high"))
    return spaces.Box(low, high)


def _observed(leaf: Leaf) -> spaces.Space[Any]:
    shape = leaf.indexes.shape
    if leaf.json["type"] == "category":
        count = len(leaf.json["labels"])
        return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)
    if leaf.json["type"] == "image":
        return spaces.Box(0, 255, shape, np.uint8)
    low, high = (0, leaf.json["max"]) if leaf.json["type"] == "list" else (-np.inf, np.inf)
    return spaces.Box(low, high, shape or (1,), np.float32)


def _flatten(outer: str, fields: list[Json]) -> Iterator[tuple[str, Json]]:
    for field in fields:
        path = ".".join(filter(None, (outer, field["name"])))
        yield from _flatten(path, field["fields"]) if field["type"] == "group" else [(path, field)]


def _leaves(fields: list[Json], outer: str = "") -> tuple[list[Leaf], int]:
    """The leaves as declared, and the row's width. A list gives its length, and an array for each leaf inside it."""
    sections = {"category": CATEGORIES, "image": IMAGES, "list": COUNTS}
    flat = list(_flatten(outer, fields))
    slots = {
        path: Slot(sections.get(field["type"], NUMBERS), math.prod(field.get("shape", []))) for path, field in flat
    }
    elements = {path: _leaves([field["element"]], path) for path, field in flat if field["type"] == "list"}
    items = {path: Slot(ITEMS, field["max"] * elements[path][1]) for path, field in flat if path in elements}
    width = lay_out([*slots.values(), *items.values()])
    leaves = []
    for path, field in flat:
        indexes = slots[path].of(np.arange(width)).reshape(field.get("shape", []))
        leaves.append(Leaf(f"{path}:length" if path in elements else path, field, indexes))
        if path in elements:
            rows = items[path].of(np.arange(width)).reshape(field["max"], -1)
            leaves += [Leaf(leaf.path, leaf.json, rows[:, leaf.indexes]) for leaf in elements[path][0]]
    return leaves, width
