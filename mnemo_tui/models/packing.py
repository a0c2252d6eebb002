"""Vectors as they are stored. Only their direction is kept."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Eight levels, spaced as suits a normal distribution best.
_BITS = np.array([[4], [2], [1]], np.uint8)
_STEP, _MIDDLE = 0.586, 3.5


def unit(vectors: NDArray[np.number]) -> Floats:
    """Scale a vector, or each row, to length 1. Zeros stay zeros."""
    floats = vectors.astype(np.float32)
    floats /= np.maximum(np.linalg.norm(floats, axis=-1, keepdims=True), 1e-9)
    return floats


def pack(vector: Floats) -> bytes:
    """Pack a vector at a byte a dimension, which moves a cosine by about 0.001."""
    scaled: Floats = vector * (127 / max(np.abs(vector).max(), 1e-9))
    return np.rint(scaled).astype(np.int8).tobytes()


def unpack(packed: Sequence[bytes], width: int) -> NDArray[np.int8]:
    return np.frombuffer(b"".join(packed), np.int8).reshape(len(packed), width)


def pack_coarsely(rows: Floats) -> bytes:
    """Unit rows at three bits a dimension, which moves a cosine by about 0.01."""
    levels = np.rint(rows.ravel() * rows.shape[1] ** 0.5 / _STEP + _MIDDLE).clip(0, 7)
    return np.packbits(levels.astype(np.uint8) & _BITS).tobytes()


def unpack_coarse(packed: Sequence[bytes], width: int) -> tuple[Floats, NDArray[np.intp]]:
    """The unit rows of all, one below the other, and how many each one held."""
    row_bits = len(_BITS) * width
    counts = np.array([len(each) * 8 // row_bits for each in packed])
    planes = [
        np.unpackbits(np.frombuffer(each, np.uint8), count=count * row_bits).reshape(len(_BITS), -1)
        for each, count in zip(packed, counts, strict=True)
    ]
    levels = (np.hstack(planes) * _BITS).sum(axis=0, dtype=np.uint8)
    return unit(levels.reshape(-1, width) - np.float32(_MIDDLE)), counts
