"""The messages between a trainer and a worker: a length, a kind, and JSON or an Arrow record batch."""

import functools
import json
import struct
from collections.abc import Sequence
from typing import IO, Any, TypeAlias, TypedDict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

JSON, RESET, STEP, RESULT, FAILURE, PICTURE = range(6)
GREETING = b"\x01bellman worker 1\n"
HEADER = struct.Struct("<Ii")
MOST_BYTES = 256 << 20

Array: TypeAlias = NDArray[Any]
Arrays = dict[str, Array]


class Column(TypedDict):
    """A fixed-size list of numbers in each row."""

    name: str
    type: str
    width: int


def column(name: str, numbers: str, width: int = 1) -> Column:
    return {"name": name, "type": numbers, "width": width}


def space_column(name: str, space: dict[str, Any]) -> Column:
    """The column that holds values of a Bellman space."""
    numbers = {"discrete": "int32", "bytes": "uint8"}.get(space["type"], "float32")
    return column(name, numbers, int(np.prod(space["shape"])))


class Channel:
    """Messages over a pair of streams."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def send(self, message: bytes | bytearray) -> None:
        self._outgoing.write(message)
        self._outgoing.flush()

    def send_json(self, kind: int, value: object) -> None:
        self.send(frame(kind, json.dumps(value).encode()))

    def receive(self) -> tuple[int, bytes]:
        length, kind = HEADER.unpack(self._read(HEADER.size))
        return kind, self._read(_checked(length))

    def _read(self, length: int) -> bytes:
        content = self._incoming.read(length)
        if len(content) < length:
            raise EOFError
        return content


def frame(kind: int, content: bytes) -> bytes:
    return HEADER.pack(_checked(len(content)), kind) + content


def _checked(length: int) -> int:
    if length > MOST_BYTES:
        raise ValueError(f"a message of {length} bytes is over the limit of {MOST_BYTES >> 20} MiB")
    return length


class BatchFormat:
    """Record batches of one schema. Arrow lays one out once for each number of rows, and NumPy then works in place."""

    def __init__(self, kind: int, columns: Sequence[Column]) -> None:
        self._kind = kind
        self._columns = columns
        self._schema = pa.schema([(c["name"], pa.list_(pa.type_for_alias(c["type"]), c["width"])) for c in columns])
        self._received: dict[bytes, tuple[bytearray, Arrays]] = {}
        self.blank = functools.lru_cache(maxsize=32)(self._blank)

    def read(self, content: bytes) -> Arrays:
        """A received batch's columns, which a later batch overwrites."""
        metadata = content[: 8 + int.from_bytes(content[4:8], "little")]
        known = self._received.get(metadata)
        if known is None:
            if len(self._received) >= 32:
                self._received.clear()
            buffer = bytearray(content)
            known = self._received[metadata] = buffer, self._views(buffer, 0)
        known[0][:] = content
        return known[1]

    def _blank(self, rows: int) -> tuple[bytearray, Arrays]:
        """A whole message, and its columns to fill."""
        zeros = [
            pa.FixedSizeListArray.from_arrays(
                pa.Array.from_buffers(
                    pa.type_for_alias(c["type"]),
                    rows * c["width"],
                    [None, pa.py_buffer(np.zeros(rows * c["width"], c["type"]))],
                ),
                c["width"],
            )
            for c in self._columns
        ]
        batch = pa.RecordBatch.from_arrays(zeros, schema=self._schema)
        message = bytearray(frame(self._kind, batch.serialize().to_pybytes()))
        return message, self._views(message, HEADER.size)

    def _views(self, message: bytearray, start: int) -> Arrays:
        whole = pa.py_buffer(message)
        batch = pa.ipc.read_record_batch(whole.slice(start), self._schema)
        return {
            c["name"]: np.ndarray(
                (batch.num_rows, c["width"]), c["type"], message, lists.buffers()[2].address - whole.address
            )
            for c, lists in zip(self._columns, batch.columns, strict=True)
        }


def request_formats(actions: dict[str, Any]) -> dict[int, BatchFormat]:
    copies = column("copies", "int32")
    return {
        RESET: BatchFormat(RESET, [copies, column("seeds", "int64")]),
        STEP: BatchFormat(STEP, [copies, space_column("actions", actions)]),
    }
