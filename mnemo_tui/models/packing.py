"""Vectors as they are stored. Only their direction is kept."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# The four levels that fit a normal distribution best, and the four values in each possible byte.
_BOUNDS, _LEVELS = (-0.98, 0.0, 0.98), np.array([-1.51, -0.45, 0.45, 1.51], np.float32)
_SHIFTS = np.array([0, 2, 4, 6])
_BYTE_VALUES = _LEVELS[np.arange(256)[:, None] >> _SHIFTS & 3]


def unit(vectors: NDArray[np.number]) -> Floats:
    """Scale a vector, or each row, to length 1. Zeros stay zeros."""
    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9)
    return floats


def pack(vector: Floats) -> bytes:
    """A byte a dimension, which moves a cosine by about 0.001."""
    scaled: Floats = vector * (127 / max(np.abs(vector).max(), 1e-9))
    return np.rint(scaled).astype(np.int8).tobytes()


def unpack(packed: Sequence[bytes], width: int) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), width)


def pack_coarsely(rows: Floats) -> bytes:
    """Unit rows at two bits a dimension, which moves a cosine by about 0.02."""
    levels = np.digitize(rows * rows.shape[1] ** 0.5, _BOUNDS).reshape(-1, len(_SHIFTS))
    return bytes((levels << _SHIFTS).sum(axis=1).astype(np.uint8))


def unpack_coarse(packed: bytes, width: int) -> Floats:
    return unit(_BYTE_VALUES.take(np.frombuffer(packed, np.uint8), axis=0).reshape(-1, width))
