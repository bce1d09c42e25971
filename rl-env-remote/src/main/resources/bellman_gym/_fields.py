"""Gymnasium's spaces as the fields of a Bellman record, whose values lie in one row of floats."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gymnasium import spaces

from bellman_gym._wire import Array

MOST_CHOICES = 4096

# The order of a row, as Java's RecordLayout has it.
NUMBERS, COUNTS, CATEGORIES, IMAGES, ITEMS = range(5)


class UnsupportedSpaceError(Exception):
    """A space that no Bellman space can hold."""


@dataclass
class Slot:
    """Some floats of a row."""

    section: int
    size: int
    start: int = 0

    def of(self, row: Array) -> Array:
        return row[self.start : self.start + self.size]


@dataclass
class Field:
    """A field as Bellman describes it, and how a Gymnasium value is written to a row and read from one."""

    json: dict[str, Any]
    write: Callable[[Any, Array], None]
    read: Callable[[Array], Any]
    slots: list[Slot] = field(default_factory=list)


def lay_out(slots: list[Slot]) -> int:
    """Places every slot, and returns the row's width."""
    width = 0
    for slot in sorted(slots, key=lambda slot: slot.section):
        slot.start = width
        width += slot.size
    return width


def channels_last(space: spaces.Box) -> Callable[[Any], Array] | None:
    """What makes a value [height, width, channels], if the box looks like an image in another order, or a stack."""
    shape = space.shape
    if len(shape) == 3 and shape[0] < min(shape[1:]) and shape[2] > 4:
        return lambda value: np.moveaxis(value, 0, -1)
    if len(shape) == 4 and space.dtype == np.uint8:
        last = (1, 2, 0, 3) if shape[3] <= shape[1] else (2, 3, 0, 1)
        size = (shape[last[0]], shape[last[1]], -1)
        return lambda value: np.transpose(value, last).reshape(size)
    return None


def is_bytes(space: spaces.Box) -> bool:
    return bool(space.dtype == np.uint8 and np.all(space.high == 255) and space.shape)


def is_choice(space: spaces.Box) -> bool:
    """Whether a box of actions holds so few whole numbers that each is a choice of its own."""
    width = space.high.astype(float) - space.low.astype(float)
    return bool(np.dtype(space.dtype).kind in "iub" and np.all(width < MOST_CHOICES))


def fit(values: Array, space: spaces.Box) -> Array:
    """Floats as a member of a box, whose own bounds may be finer than floats."""
    shaped = values.reshape(space.shape)
    if space.dtype == np.float32:
        return shaped.copy()
    rounded = shaped if np.dtype(space.dtype).kind == "f" else np.rint(shaped)
    return np.asarray(np.clip(rounded.astype(float), space.low, space.high), space.dtype)


def bound(value: float) -> str:
    """A bound as Java reads it."""
    return repr(float(value)) if abs(value) <= np.finfo(np.float32).max else "Infinity" if value > 0 else "-Infinity"


def to_field(name: str, space: spaces.Space[Any], acting: bool) -> Field:
    if isinstance(space, spaces.Discrete):
        return _choice(name, int(space.n), int(space.start))
    if isinstance(space, spaces.MultiDiscrete):
        pairs = enumerate(zip(space.nvec.flat, space.start.flat, strict=True))
        return _elements(name, [_choice(str(i), int(n), int(start)) for i, (n, start) in pairs], space)
    if isinstance(space, spaces.MultiBinary):
        if acting:
            return _elements(name, [_choice(str(i), 2, 0) for i in range(math.prod(space.shape))], space)
        return _box(name, spaces.Box(0, 1, space.shape, np.int8), acting)
    if isinstance(space, spaces.Box):
        return _box(name, space, acting)
    if isinstance(space, spaces.Dict):
        keys = list(space.spaces)
        parts = [to_field(str(key), space[key], acting) for key in keys]
        return _group(
            name, parts, lambda value: (value[key] for key in keys), lambda all: dict(zip(keys, all, strict=True))
        )
    if isinstance(space, spaces.Tuple):
        return _group(name, [to_field(str(i), part, acting) for i, part in enumerate(space.spaces)], iter, tuple)
    if isinstance(space, spaces.OneOf):
        return _one_of(name, [to_field(str(i), part, acting) for i, part in enumerate(space.spaces)])
    if isinstance(space, spaces.Text) and not acting:
        return _text(name, space)
    raise UnsupportedSpaceError(
        f"its {'actions' if acting else 'observations'} hold a {type(space).__name__} space, which Bellman cannot"
        " represent. Wrap the environment so that it has a Box, or a Dict of them, in its place"
    )


def _choice(name: str, count: int, start: int) -> Field:
    few = count <= MOST_CHOICES
    slot = Slot(CATEGORIES if few else NUMBERS, 1)

    def write(value: Any, row: Array) -> None:
        if not start <= value < start + count:
            raise ValueError(f"the observation's {name} is {value}, outside {start} to {start + count - 1}")
        row[slot.start] = value - start

    json = (
        {"name": name, "type": "category", "labels": [str(start + i) for i in range(count)]}
        if few
        else {"name": name, "type": "whole", "min": "0", "max": str(count - 1), "shape": []}
    )
    return Field(json, write, lambda row: start + int(row[slot.start]), [slot])


def _box(name: str, space: spaces.Box, acting: bool) -> Field:
    if acting and (np.ptp(space.low.astype(float).clip(-1e300)) or np.ptp(space.high.astype(float).clip(None, 1e300))):
        # A field has one range for all its numbers.
        pairs = enumerate(zip(space.low.flat, space.high.flat, strict=True))
        dtype: Any = space.dtype
        parts = [_box(str(i), spaces.Box(np.array(low), np.array(high), (), dtype), acting) for i, (low, high) in pairs]
        return _elements(name, parts, space)
    arrange = (None if acting else channels_last(space)) or np.asarray
    shape = list(arrange(space.low).shape)
    image = not acting and is_bytes(space) and len(shape) in (2, 3)
    slot = Slot(IMAGES if image else NUMBERS, math.prod(shape))

    def write(value: Any, row: Array) -> None:
        slot.of(row)[:] = arrange(value).reshape(slot.size)

    kind = "image" if image else "whole" if acting and is_choice(space) else "real"
    json = {"name": name, "type": kind, "min": bound(space.low.min()), "max": bound(space.high.max()), "shape": shape}
    return Field(json, write, lambda row: fit(slot.of(row), space), [slot])


def _group(
    name: str, parts: list[Field], split: Callable[[Any], Iterator[Any]], join: Callable[[list[Any]], Any]
) -> Field:
    def write(value: Any, row: Array) -> None:
        for part, inner in zip(parts, split(value), strict=True):
            part.write(inner, row)

    return Field(
        {"name": name, "type": "group", "fields": [part.json for part in parts]},
        write,
        lambda row: join([part.read(row) for part in parts]),
        [slot for part in parts for slot in part.slots],
    )


def _elements(name: str, parts: list[Field], space: spaces.Space[Any]) -> Field:
    """An array with a field for each element."""
    shape = space.shape or ()
    return _group(
        name, parts, lambda value: iter(np.ravel(value)), lambda all: np.array(all, space.dtype).reshape(shape)
    )


def _one_of(name: str, parts: list[Field]) -> Field:
    """Which of the parts counts, and then all of them. In an observation the others are zeros."""
    which = _choice("which", len(parts), 0)
    group = _group(name, [which, *parts], iter, lambda all: (all[0], all[1 + all[0]]))

    def write(value: Any, row: Array) -> None:
        for slot in group.slots:
            slot.of(row)[:] = 0
        which.write(value[0], row)
        parts[value[0]].write(value[1], row)

    return Field(group.json, write, group.read, group.slots)


def _text(name: str, space: spaces.Text) -> Field:
    letters = sorted(space.character_set)
    indexes = {letter: index for index, letter in enumerate(letters)}
    count, items = Slot(COUNTS, 1), Slot(ITEMS, space.max_length)

    def write(value: str, row: Array) -> None:
        row[count.start] = len(value)
        items.of(row)[:] = [indexes[letter] for letter in value] + [0] * (items.size - len(value))

    def read(row: Array) -> str:
        return "".join(letters[int(index)] for index in items.of(row)[: int(row[count.start])])

    element = {"name": "", "type": "category", "labels": letters}
    return Field(
        {"name": name, "type": "list", "max": space.max_length, "element": element}, write, read, [count, items]
    )
