"""What ranking needs to know of every memory, held in arrays and kept current from the feeds."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from mnemo_tui.core.model.selection import Selection
from mnemo_tui.models.packing import Floats, unpack
from mnemo_tui.services import embeddings
from mnemo_tui.services.context import Mnemo
from mnemo_tui.services.embeddings import Model
from mnemo_tui.store import meta, search_feed, selections
from mnemo_tui.store.database import Database

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_SESSION = 0
_BLOCK = 512
_EMBEDDED_AT_ONCE = 16
_MASKS_KEPT = 8


class MemoryIndex:
    """One row for each memory, in order of id. A forgotten memory's row stays, in no mask."""

    def __init__(self, model: Model | None) -> None:
        self.model = model
        self.ids = np.zeros(0, np.int64)
        self.sizes = np.zeros(0, np.float32)
        self.created = np.zeros(0, np.int64)
        self.sessions = np.zeros(0, np.intp)
        self.readable_share = np.zeros(0, np.float32)
        self._position: search_feed.Position | None = None
        self._norms = np.zeros(0, np.float32)
        self._embedded = np.zeros(0, np.bool_)
        self._width = model.embedder.width if model else 0
        # Blocks, so that growing copies no vector and each product stays in the CPU's cache.
        self._blocks: list[NDArray[np.int8]] = []
        self._session_numbers: dict[str | None, int] = {None: NO_SESSION}
        self._masks: dict[Selection, Mask] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def rows_of(self, ids: Sequence[int] | NDArray[np.int64]) -> Rows:
        """Give the rows of these memories, less any that arrived after the last refresh."""
        wanted = np.asarray(ids, np.int64)
        rows = np.searchsorted(self.ids, wanted)
        return rows[rows < len(self)]

    def mask(self, db: Database, selection: Selection) -> Mask:
        """The rows in a selection. Expiry moves with the clock, so it is left to the caller."""
        selection = replace(selection, unexpired_at=None)
        mask = self._masks.pop(selection, None)
        if mask is None:
            mask = np.zeros(len(self), np.bool_)
            mask[self.rows_of(selections.ids(db, selection))] = True
        self._masks = dict(list(self._masks.items())[1 - _MASKS_KEPT :]) | {selection: mask}
        return mask

    def products(self, *vectors: Floats) -> Floats:
        """For each vector, its product with every memory's unit vector."""
        widened = (block.astype(np.float32) for block in self._blocks)
        by_block = [np.array([block @ each for each in vectors], np.float32) for block in widened]
        products: Floats = np.hstack(by_block)[:, : len(self)] / self._norms
        return products

    def beside(self, rows: Rows, step: int) -> tuple[Rows, Mask]:
        """The rows so many steps on, and whether each is of the same session."""
        others = np.clip(rows + step, 0, len(self) - 1)
        sessions = self.sessions[rows]
        together = (self.sessions[others] == sessions) & (sessions != NO_SESSION)
        return others, together & (others == rows + step)

    def refresh(self, db: Database) -> None:
        with db.read():
            seen, now = self._position, search_feed.position(db)
            if seen == now:
                return
            changed = search_feed.changed_ids(db, seen) if seen else None
            entries = search_feed.entries(db, self.model.key if self.model else None, changed)
            while batch := list(islice(entries, 8 * _BLOCK)):
                self._take(batch)
            if seen is None or changed is None or search_feed.reshaped(db, seen):
                self._masks.clear()
            else:
                self._mend_masks(db, changed)
            self._position = now

    def embed_missing(self, mnemo: Mnemo, wanted: Mask, seconds: float) -> None:
        """Embed the memories that lack a vector, newest first, for as long as a search can wait.

        Keywords find the rest meanwhile.
        """
        deadline = time.monotonic() + seconds
        lacking = self.ids[wanted & ~self._embedded][::-1]
        while self.model and len(lacking) and time.monotonic() < deadline:
            batch, lacking = np.split(lacking, [_EMBEDDED_AT_ONCE])
            if made := embeddings.stored_vectors(mnemo, self.model, batch.tolist()):
                packed, readable_share, _ = zip(*made.values(), strict=True)
                self._set_vectors(self.rows_of(list(made)), packed, readable_share)

    def _take(self, entries: list[sqlite3.Row]) -> None:
        ids, sizes, created, sessions, readable_share, packed = zip(*entries, strict=True)
        self._grow(np.array(ids, np.int64))
        rows, numbers = self.rows_of(ids), self._session_numbers
        self.sizes[rows], self.created[rows] = sizes, created
        self.sessions[rows] = [numbers.setdefault(each, len(numbers)) for each in sessions]
        self._set_vectors(rows, packed, readable_share)

    def _grow(self, ids: NDArray[np.int64]) -> None:
        new = ids[ids > self.ids[-1]] if len(self) else ids
        if not len(new):
            return
        self.ids = np.concatenate([self.ids, new])
        for name in ("sizes", "created", "sessions", "readable_share", "_norms", "_embedded"):
            setattr(self, name, np.pad(getattr(self, name), (0, len(new))))
        while len(self._blocks) * _BLOCK < len(self):
            self._blocks.append(np.zeros((_BLOCK, self._width), np.int8))

    def _set_vectors(
        self, rows: Rows, packed: Sequence[bytes | None], readable_share: Sequence[float]
    ) -> None:
        blank = bytes(self._width)
        vectors = unpack([each or blank for each in packed], self._width)
        numbers, places = np.divmod(rows, _BLOCK)
        for number in set(numbers.tolist()):
            inside = numbers == number
            self._blocks[number][places[inside]] = vectors[inside]
        squares = np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32)
        self._norms[rows] = np.sqrt(squares).clip(1)
        self._embedded[rows] = [each is not None for each in packed]
        self.readable_share[rows] = readable_share

    def _mend_masks(self, db: Database, changed: list[int]) -> None:
        for selection, old in self._masks.items():
            mask = self._masks[selection] = np.pad(old, (0, len(self) - len(old)))
            mask[self.rows_of(changed)] = False
            mask[self.rows_of(selections.ids(db, replace(selection, ids=tuple(changed))))] = True


class _Shelf:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.index = MemoryIndex(None)
        self.generation: str | None = None


@contextmanager
def current(mnemo: Mnemo) -> Iterator[MemoryIndex]:
    """The process's index, brought up to date, and the caller's alone until the block ends."""
    model, shelf = embeddings.model(mnemo), mnemo.cached(_Shelf, _Shelf)
    with shelf.lock:
        generation = meta.get(mnemo.db, meta.GENERATION)
        if (shelf.index.model, shelf.generation) != (model, generation):
            shelf.index, shelf.generation = MemoryIndex(model), generation
        shelf.index.refresh(mnemo.db)
        yield shelf.index
