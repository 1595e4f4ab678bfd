"""Turning dataclasses that hold arrays into bytes for the cache. Pickle would let a planted cache run code."""

from typing import Any, TypeVar

import numpy as np
from msgspec import msgpack

T = TypeVar("T")


def pack(value: object) -> bytes:
    return msgpack.encode(value, enc_hook=lambda array: (array.dtype.str, array.shape, array.tobytes()))


def unpack(data: bytes, kind: type[T]) -> T:
    return msgpack.decode(data, type=kind, dec_hook=_array)


def _array(_: type, parts: Any) -> Any:
    dtype, shape, data = parts
    return np.frombuffer(data, dtype).reshape(shape)
